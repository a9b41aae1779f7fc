// Which dependencies each kind of flow may have.
#include <fmt/core.h>

#include "analysis/cpp_type.hpp"
#include "analysis/declarations.hpp"
#include "analysis/passes.hpp"
#include "analysis/reductions.hpp"
#include "analysis/tree.hpp"

namespace furl::compiler {
namespace {

using Kind = Endpoint::Kind;

void check_name(const Flow& flow, const TaskClass& task_class, const Program& program,
                Diagnostics& diagnostics) {
  const Name& name = flow.name;
  const Flow& first = task_class.flows[index_of(task_class.flows, name.text)];
  if (&first != &flow) {
    report_duplicate("flow", name, first.name, diagnostics);
  } else if (index_of(task_class.definitions, name.text) >= 0) {
    diagnostics.error(name.location, fmt::format("flow '{}' has the name of a local", name.text));
  } else if (index_of(program.globals, name.text) >= 0) {
    diagnostics.error(name.location, fmt::format("flow '{}' has the name of a global", name.text));
  }
  check_not_template_parameter("flow", name, program, diagnostics);
}

/// Why `endpoint` cannot be at the end of this dependency, or null.
const char* endpoint_fault(const Flow& flow, const Dependency& dependency,
                           const Endpoint& endpoint) {
  const Access access = flow.access;
  const Kind kind = endpoint.kind;
  if (access == Access::control) {
    return kind == Kind::task ? nullptr : "a CTL flow carries no data, so it can only name tasks";
  }
  if (!dependency.is_input) {
    if (kind == Kind::new_data) return "NEW can only be an input";
    if (kind == Kind::null) return "NULL can only be an input; to send nothing, use a guard";
    return nullptr;
  }
  if (reduces(flow)) return nullptr;  // See check_reductions().
  if (access == Access::write && kind != Kind::new_data) {
    return "the input of a WRITE flow can only be NEW; to receive data, make the flow RW";
  }
  if (access == Access::read && kind == Kind::new_data && !dependency.guard) {
    return "a READ flow would only read uninitialised data from NEW; make it WRITE or RW";
  }
  if (!dependency.indices.empty() || !endpoint.indices.empty()) {
    return "a data input has one source, so it takes no bracket indices; only CTL and "
           "'reduce' can gather";
  }
  return nullptr;
}

void check_writable(const Flow& flow, const Dependency& dependency, const Endpoint& endpoint,
                    const Program& program, Diagnostics& diagnostics) {
  if (endpoint.kind != Kind::collection || endpoint.target < 0) return;
  const CppType type = classify(program.globals[endpoint.target].type);
  if (type.kind != CppType::Kind::furl_collection || !type.is_const) return;
  if (dependency.is_input && (flow.access != Access::read_write || reduces(flow))) return;
  diagnostics.error(endpoint.location,
                    fmt::format("'{}' is const, so {}", endpoint.name.text,
                                dependency.is_input ? "an RW flow cannot take its tiles"
                                                    : "nothing can be written back to it"));
}

void check_size(const Dependency& dependency, Diagnostics& diagnostics) {
  const Property* rows = find_property(dependency.properties, "rows");
  const Property* count = find_property(dependency.properties, "count");
  const Property* columns = find_property(dependency.properties, "columns");
  if (!has_endpoint(dependency, Kind::new_data)) {
    if (const Property* size = rows != nullptr ? rows : columns) {
      diagnostics.error(size->name.location, "only NEW takes a size: other data brings its own");
    }
    return;
  }
  if (rows != nullptr && count != nullptr) {
    diagnostics.error(count->name.location, "'count' is another word for 'rows': give only one");
  } else if (columns != nullptr && rows == nullptr && count == nullptr) {
    diagnostics.error(columns->name.location, "'columns' needs 'rows' too");
  }
  for (const Property* size : {rows, count, columns}) {
    if (size == nullptr || size->value.kind != Expr::Kind::integer) continue;
    if (size->value.value < 0) diagnostics.error(size->value.location, "a size cannot be negative");
  }
}

void check_properties(const Dependency& dependency, Diagnostics& diagnostics) {
  const Properties& properties = dependency.properties;
  warn_of_misspelt(
      properties,
      {"rows", "columns", "warning", "type", "type_remote", "type_data", "layout", "layout_remote",
       "layout_data", "count", "count_remote", "count_data", "displ", "displ_remote", "displ_data"},
      diagnostics);
  for (const Property& property : properties) {
    const Name& name = property.name;
    if (name.text == "arena_index" || name.text == "nb_elt") {
      diagnostics.error(name.location, fmt::format("'{}' is retired; use '{}'", name.text,
                                                   name.text == "nb_elt" ? "count" : "type"));
    } else if (name.text == "in_place") {
      diagnostics.error(name.location, "'in_place' goes after the flow's name: RW X [in_place]");
    } else if (name.text == "reduce") {
      diagnostics.error(name.location, "'reduce' goes after the flow's name: RW X [reduce = ...]");
    } else if (name.text == "type_data" && find_property(properties, "type_remote") != nullptr) {
      diagnostics.error(name.location, "a dependency cannot have both type_data and type_remote");
    }
  }
  check_size(dependency, diagnostics);
}

void check_inputs(const Flow& flow, Diagnostics& diagnostics) {
  if (flow.access == Access::control) return;
  if (flow.access != Access::write && !has_input(flow)) {
    diagnostics.error(
        flow.name.location,
        fmt::format("flow '{}' has no input; a flow that makes its data is WRITE", flow.name.text));
  }
  if (reduces(flow)) return;
  const Dependency* last = nullptr;
  for (const Dependency& dependency : flow.dependencies) {
    if (!dependency.is_input) continue;
    if (last != nullptr) {
      diagnostics.warning(dependency.location,
                          fmt::format("this input is never used: the one on line {} always applies",
                                      last->location.line));
    } else if (always_applies(dependency)) {
      last = &dependency;
    }
  }
}

void check_dependency(const Flow& flow, const Dependency& dependency, const Program& program,
                      Diagnostics& diagnostics) {
  for (const Endpoint* endpoint : endpoints_of(dependency)) {
    if (const char* fault = endpoint_fault(flow, dependency, *endpoint)) {
      diagnostics.error(endpoint->location, fault);
    } else {
      check_writable(flow, dependency, *endpoint, program, diagnostics);
    }
  }
  check_properties(dependency, diagnostics);
}

}  // namespace

void check_flows(const Program& program, Diagnostics& diagnostics) {
  for (const TaskClass& task_class : program.classes) {
    for (const Flow& flow : task_class.flows) {
      check_name(flow, task_class, program, diagnostics);
      check_inputs(flow, diagnostics);
      for (const Dependency& dependency : flow.dependencies) {
        check_dependency(flow, dependency, program, diagnostics);
      }
    }
  }
}

}  // namespace furl::compiler
