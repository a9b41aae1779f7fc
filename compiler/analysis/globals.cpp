// Globals, and which of them are collections.
#include <algorithm>

#include <fmt/core.h>

#include "analysis/cpp_type.hpp"
#include "analysis/declarations.hpp"
#include "analysis/passes.hpp"
#include "analysis/tree.hpp"

namespace furl::compiler {
namespace {

using Uses = std::vector<Endpoint*>;

Uses collection_uses(Program& program) {
  Uses uses;
  for (TaskClass& task_class : program.classes) {
    uses.push_back(&task_class.affinity);
    for (Flow& flow : task_class.flows) {
      for_each_endpoint(flow, [&](const Dependency&, Endpoint& endpoint) {
        if (endpoint.kind == Endpoint::Kind::collection) uses.push_back(&endpoint);
      });
    }
  }
  return uses;
}

void read_declaration(Global& global, Diagnostics& diagnostics) {
  warn_of_misspelt(global.properties, {"type", "hidden", "default", "aligned", "size"},
                   diagnostics);
  global.type = read_type(global.properties, diagnostics).value_or("");
  global.hidden = read_switch(global.properties, "hidden", diagnostics).value_or(false);
  if (const Property* initial = find_property(global.properties, "default")) {
    if (global.initial) {
      diagnostics.error(initial->name.location,
                        fmt::format("'{}' already has a value after '='", global.name.text));
    }
    global.initial = initial->value;
  }

  const CppType type = classify(global.type);
  if (type.kind == CppType::Kind::furl_collection && !type.is_reference && type.pointers == 0) {
    diagnostics.error(
        find_property(global.properties, "type")->value.location,
        fmt::format("a collection cannot be passed by value; write \"{}&\"", global.type));
  }
  if (global.type.ends_with(']')) {
    diagnostics.error(find_property(global.properties, "type")->value.location,
                      "an array cannot be copied into a graph; use std::array or a pointer");
  }
  if (type.is_reference && global.initial && global.initial->kind != Expr::Kind::name) {
    diagnostics.error(
        global.initial->location,
        "the default of a reference must be a name, or it would refer to a temporary");
  }
  if (global.hidden && type.is_reference && !global.initial) {
    diagnostics.error(global.name.location,
                      fmt::format("'{}' is a hidden reference, so it needs a default; a pointer "
                                  "could be set later",
                                  global.name.text));
  }
}

/// PaRSEC's files rely on undeclared collections, but beside Furl's types one is probably a slip.
void warn_if_unintended(const Name& name, const Program& program, Diagnostics& diagnostics) {
  const bool typed = std::any_of(program.globals.begin(), program.globals.end(), [](auto& global) {
    return classify(global.type).kind == CppType::Kind::furl_collection;
  });
  const std::string guess = did_you_mean(name.text, names_of(program.globals));
  if (!typed && guess.empty()) return;
  diagnostics.warning(name.location,
                      fmt::format("collection '{}' is not declared, so it becomes a leading, "
                                  "untyped argument of the graph{}",
                                  name.text, guess));
}

void declare_missing(Program& program, const Uses& uses, Diagnostics& diagnostics) {
  std::vector<Global> missing;
  for (const Endpoint* use : uses) {
    const Name& name = use->name;
    if (index_of(program.globals, name.text) >= 0 || index_of(missing, name.text) >= 0) continue;
    if (index_of(program.classes, name.text) >= 0) {
      diagnostics.error(name.location,
                        fmt::format("'{0}' is a task class, not a collection; a dependency on a "
                                    "task names one of its flows first, as in 'X {0}(...)'",
                                    name.text));
      continue;
    }
    warn_if_unintended(name, program, diagnostics);
    missing.emplace_back().name = name;
  }
  program.globals.insert(program.globals.begin(), missing.begin(), missing.end());
}

std::string count_indices(std::size_t count) {
  return fmt::format("{} {}", count, count == 1 ? "index" : "indices");
}

void resolve_use(Endpoint& use, Program& program, Diagnostics& diagnostics) {
  const int target = index_of(program.globals, use.name.text);
  if (target < 0) return;
  Global& global = program.globals[target];
  const CppType type = classify(global.type);
  if (type.is_number() || is_scalar_parameter(type.base, program)) {
    diagnostics.error(use.name.location, fmt::format("'{}' has type '{}', which is no collection",
                                                     use.name.text, global.type));
    return;
  }

  use.target = target;
  if (global.dimensions == 0) {
    global.dimensions =
        type.dimensions > 0 ? type.dimensions : static_cast<int>(use.arguments.size());
    global.untyped = program.is_c || global.type.empty() || type.kind == CppType::Kind::parsec;
  }
  if (static_cast<int>(use.arguments.size()) == global.dimensions) return;
  diagnostics.error(use.location,
                    fmt::format("'{}' {} {}, but has {} here", use.name.text,
                                type.dimensions > 0 ? "takes" : "is first used with",
                                count_indices(global.dimensions), use.arguments.size()));
}

}  // namespace

void resolve_globals(Program& program, Diagnostics& diagnostics) {
  for (Global& global : program.globals) {
    const Global& first = program.globals[index_of(program.globals, global.name.text)];
    if (&first != &global) report_duplicate("global", global.name, first.name, diagnostics);
    read_declaration(global, diagnostics);
  }

  const Uses uses = collection_uses(program);
  declare_missing(program, uses, diagnostics);
  for (Endpoint* use : uses) resolve_use(*use, program, diagnostics);

  for (Global& global : program.globals) {
    check_not_template_parameter("global", global.name, program, diagnostics);
    if (!global.type.empty()) continue;
    const char* const integer = program.is_c ? "int" : "furl::Index";
    global.type = global.untyped ? "parsec_data_collection_t*" : integer;
  }
}

}  // namespace furl::compiler
