#include "infer/invert.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/c_text.hpp"
#include "analysis/expression.hpp"
#include "analysis/tree.hpp"
#include "infer/cover.hpp"
#include "syntax/token_list.hpp"

namespace furl::compiler::infer {
namespace {

/// Whether C++ has `name` other than as a member.
bool uses_name(std::string_view cpp, std::string_view name) {
  const std::string code = only_code(cpp);
  return std::ranges::any_of(places_of(code, name), [&](std::size_t at) {
    const std::string_view before = std::string_view(code).substr(0, at);
    return !before.ends_with('.') && !before.ends_with("->") && !before.ends_with("::");
  });
}

/// Whether a local or an index called `name` would change the meaning of a size.
bool hides_part_of(const std::string& name, const Expr& size) {
  bool hides = false;
  for_each_node(size, [&](const Expr& part) {
    hides |= is_cpp(part) ? uses_name(part.text, name)
                          : part.scope == Scope::global && part.text == name;
  });
  return hides;
}

/// Turns a Sweep into an output in the sender's scope.
class OutputWriter {
 public:
  OutputWriter(const Program& program, const Awaiting& awaiting, const EdgeModel& model)
      : program_(program), awaiting_(awaiting), sender_(program.classes[awaiting.source->target]) {
    for (const Symbol& symbol : model.symbols()) meanings_[symbol.id] = symbol.meaning;
  }

  Dependency write(const Sweep& sweep, const std::vector<Unknown>& unknowns) {
    Dependency output = blank_output(program_, awaiting_);
    output.guard = chain(sweep.conditions, Operator::logical_and);
    BracketIndices& inner = output.endpoint.indices;
    for (std::size_t i = 0; i < unknowns.size(); ++i) {
      const auto& [id, name, parameter] = unknowns[i];
      const auto needs_it = [&id = id](const Expr& formula) { return mentions(formula, id); };
      const bool is_filtered = std::ranges::any_of(sweep.conditions, needs_it);
      Expr argument = sweep.values[i];
      // An index that nothing mentions still repeats the edge, as often as it is awaited.
      if (argument.kind == Expr::Kind::range &&
          (parameter < 0 || is_filtered || std::ranges::any_of(sweep.values, needs_it))) {
        inner.push_back({{new_index(id, name.text), name.location}, argument});
        argument = name_in(Scope::local, id);
        if (is_filtered || !output.guard) {
          output.indices.insert(output.indices.end(), inner.begin(), inner.end());
          inner.clear();
        }
      }
      if (parameter >= 0) output.endpoint.arguments[parameter] = argument;
    }
    for_each_formula(output, [&](Expr& formula) { resolve(formula); });
    for (const BracketIndex& index : output.indices) check_in_brackets(index.values);
    for (const BracketIndex& index : inner) check_in_brackets(index.values);
    return output;
  }

 private:
  [[nodiscard]] bool is_taken(const std::string& name) const {
    return index_of(sender_.definitions, name) >= 0 || index_of(program_.globals, name) >= 0 ||
           std::ranges::count(program_.template_parameters, name) > 0 || switch_value(name) ||
           std::ranges::count(indices_, name) > 0 ||
           std::ranges::any_of(
               meanings_, [&](const auto& entry) { return hides_part_of(name, entry.second); });
  }

  std::string new_index(const std::string& id, std::string name) {
    while (is_taken(name)) name.insert(0, "to_");
    meanings_[id] = name_in(Scope::index, name);
    return indices_.emplace_back(name);
  }

  void resolve(Expr& formula) const {
    for_each_node(formula, [&](Expr& part) {
      part.location = awaiting_.source->location;
      if (part.kind != Expr::Kind::name) return;
      const bool is_size = !is_variable(part.text);
      part = meanings_.at(part.text);
      if (is_size) return check_visible(part);
      part.location = awaiting_.source->location;
    });
    for_each_node(formula, [&](Expr& part) {
      part.depth = 1;
      // Each operand may need parentheses, which the parser counts as a level.
      for (const Expr& operand : part.operands)
        part.depth = std::max(part.depth, operand.depth + 2);
    });
    if (formula.depth > max_expression_depth) throw TooIntricate{};
  }

  void check_visible(const Expr& size) const {
    for (const Definition& local : sender_.definitions) {
      if (!hides_part_of(local.name.text, size)) continue;
      throw NotInvertible{local.name.location,
                          fmt::format("the output needs the '{}' that this local hides, unless you "
                                      "rename the local",
                                      local.name.text)};
    }
  }

  void check_in_brackets(const Expr& values) const {
    for_each_node(values, [&](const Expr& part) {
      if (part.kind != Expr::Kind::name || !switch_value(part.text)) return;
      throw NotInvertible{part.location, fmt::format("the output needs '{}' in brackets, where "
                                                     "that word is a number, unless you rename it",
                                                     part.text)};
    });
  }

  const Program& program_;
  const Awaiting& awaiting_;
  const TaskClass& sender_;
  std::map<std::string, Expr> meanings_;
  std::vector<std::string> indices_;
};

}  // namespace

std::vector<Dependency> invert(const Program& program, const Awaiting& awaiting) {
  EdgeModel model(program, program.classes[awaiting.source->target]);
  const Edges edges = model.edges_of(awaiting);
  std::vector<Dependency> outputs;
  if (edges.points.is_empty()) return outputs;
  const isl::set senders = model.senders();
  const Vocabulary names{model.context(), model.symbols(), model.draft_scope()};
  for (const Sweep& sweep : cover(names, edges, senders)) {
    outputs.push_back(OutputWriter(program, awaiting, model).write(sweep, edges.unknowns));
  }
  return outputs;
}

}  // namespace furl::compiler::infer
