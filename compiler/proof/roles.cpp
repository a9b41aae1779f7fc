#include "proof/roles.hpp"

#include <algorithm>
#include <array>

#include "analysis/expression.hpp"
#include "analysis/tree.hpp"
#include "proof/evaluate.hpp"

namespace furl::compiler {
namespace {

using Role = Size::Role;

/// Whether the file expects a certain value, although the caller may give another.
bool has_preset(const PlainGraph& graph, const Size& size) {
  if (!size.initial) return false;
  const Global& global = graph.program.globals[index_of(graph.program.globals, size.name)];
  return global.hidden || !sizes_in(graph, *size.initial).empty();
}

bool is_negative(const Expr& step) {
  if (is_binary(step, Operator::subtract)) return step.operands[0].kind == Expr::Kind::integer;
  return step.kind == Expr::Kind::negate || (step.kind == Expr::Kind::integer && step.value < 0);
}

void mark_extents(PlainGraph& graph, const TaskClass& task_class) {
  std::vector<const Expr*> bounds;
  for (const Definition& definition : task_class.definitions) {
    if (definition.values.kind == Expr::Kind::range) bounds.push_back(&definition.values);
    for (const BracketIndex& index : definition.indices) bounds.push_back(&index.values);
  }
  for (std::set<const Expr*> seen; !bounds.empty();) {
    const Expr& bound = *bounds.back();
    bounds.pop_back();
    if (!seen.insert(&bound).second) continue;
    const std::vector<Expr>& parts = bound.operands;
    if (is_size(bound)) {
      Size& size = graph.sizes[bound.value];
      if (size.role == Role::setting && !has_preset(graph, size)) size.role = Role::extent;
      if (size.formula) bounds.push_back(&*size.formula);
    } else if (bound.kind == Expr::Kind::name && bound.scope == Scope::local) {
      bounds.push_back(&task_class.definitions[bound.value].values);
    } else if (is_binary(bound, Operator::divide) && is_size(parts[0]) &&
               parts[1].kind == Expr::Kind::integer) {
      graph.sizes[parts[0].value].divisor = parts[1].value;
    }
    // A size that only chooses between bounds, as in `upper ? i : 0`, is no extent. Nor is one
    // that says where a range starts.
    const bool counts_down = parts.size() == 3 && is_negative(parts[2]);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (bound.kind == Expr::Kind::choice && i == 0) continue;
      if (bound.kind == Expr::Kind::range && i != (counts_down ? 0 : 1)) continue;
      bounds.push_back(&parts[i]);
    }
  }
}

void mark_strides(PlainGraph& graph, const TaskClass& task_class) {
  for (const Definition& definition : task_class.definitions) {
    const Expr& values = definition.values;
    if (values.kind != Expr::Kind::range || values.operands.size() < 3) continue;
    for_each_node(values.operands[2], [&](const Expr& part) {
      if (!is_size(part)) return;
      Size& size = graph.sizes[part.value];
      if (size.role != Role::setting || has_preset(graph, size)) return;
      size.role = Role::extent;
      size.is_stride = true;
    });
  }
}

/// A matrix's length, tile size and number of tiles cannot all be chosen, let alone be equal.
void tie_lengths(PlainGraph& graph) {
  for (Size& length : graph.sizes) {
    const bool is_length =
        std::ranges::any_of(std::array{".m", ".n", "->m", "->n", "->lm", "->ln"},
                            [&](const char* member) { return length.name.ends_with(member); });
    if (!is_length || graph.find_size(length.name + "t") < 0) continue;
    const int tile = graph.find_size(length.name + "b");
    length.role = tile < 0 ? Role::setting : Role::computed;
    if (tile >= 0) graph.sizes[tile].role = Role::setting;
  }
}

/// The values that the facts leave a size by itself, if they are few.
std::vector<std::int64_t> few_values(const PlainGraph& graph, int size) {
  constexpr std::int64_t most = 8;
  const auto is_allowed = [&](std::int64_t value) {
    Sizes sizes(graph.sizes.size());
    sizes[size] = value;
    return Evaluator(graph, sizes, 0).is_admitted();
  };
  std::set<std::int64_t> tried;
  for (const Expr& fact : graph.facts) {
    if (sizes_in(graph, fact) != SizeSet{size}) continue;
    for_each_node(fact, [&](const Expr& part) {
      if (part.kind != Expr::Kind::integer || std::abs(part.value) > 1'000'000) return;
      for (std::int64_t near = -most; near <= most; ++near) tried.insert(part.value + near);
    });
  }
  std::vector<std::int64_t> values;
  std::ranges::copy_if(tried, std::back_inserter(values), is_allowed);
  const bool is_bounded =
      !values.empty() && values.front() > *tried.begin() && values.back() < *tried.rbegin();
  return is_bounded && std::ssize(values) <= most ? values : std::vector<std::int64_t>();
}

}  // namespace

void assign_roles(PlainGraph& graph) {
  for (const TaskClass& task_class : graph.program.classes) mark_extents(graph, task_class);
  for (const TaskClass& task_class : graph.program.classes) mark_strides(graph, task_class);
  for (int i = 0; i < std::ssize(graph.sizes); ++i) {
    Size& size = graph.sizes[i];
    if (size.role == Role::setting || size.role == Role::extent)
      size.choices = few_values(graph, i);
    if (!size.choices.empty()) size.role = Role::flag;
  }
  tie_lengths(graph);
}

}  // namespace furl::compiler
