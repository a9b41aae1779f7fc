#include "infer/edge_model.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/expression.hpp"
#include "analysis/jdf_text.hpp"
#include "analysis/reductions.hpp"

namespace furl::compiler::infer {
namespace {

// Unlike a loop nest, an output has no slower form to fall back on, so it gets more. The count is
// meant to run out first, after under a second, because it is the same on every machine.
constexpr unsigned long operation_budget = 1'000'000;
constexpr double seconds_budget = 2;

isl::set exactly_among(const AffineScope& scope, const Expr& values, const isl::pw_aff& variable) {
  const AffineScope::Set among = scope.contains(values, variable);
  if (!among) throw NotInvertible{values.location, "this formula is not affine"};
  return *among;
}

Estimate negated(const Estimate& holds) {
  return {holds.possibly.complement(), holds.surely.complement(), holds.doubt};
}

Estimate both(const Estimate& first, const Estimate& second) {
  return {first.surely.intersect(second.surely).coalesce(),
          first.possibly.intersect(second.possibly).coalesce(),
          first.doubt.line != 0 ? first.doubt : second.doubt};
}

}  // namespace

EdgeModel::EdgeModel(const Program& program, const TaskClass& sender)
    : context_(seconds_budget), program_(program), sender_scope_(new_scope()) {
  context_.allow(operation_budget);
  senders_ = define(sender, sender_scope_, Scope::local, sender_parameters_);
  for (Symbol& symbol : symbols_) symbol.may_trap = false;
}

AffineScope EdgeModel::new_scope() {
  return {context_, program_, [this](const Expr& size) {
            std::string id = formula_text(size);
            if (std::ranges::count(symbols_, id, &Symbol::id) == 0) {
              symbols_.push_back({id, size, sender_scope_.may_trap(size)});
            }
            return id;
          }};
}

AffineScope EdgeModel::draft_scope() {
  AffineScope scope = new_scope();
  for (const Symbol& symbol : symbols_) scope.bind(symbol.id, context_.parameter(symbol.id));
  return scope;
}

std::string EdgeModel::add_variable(const Name& name, Scope scope) {
  symbols_.push_back({fmt::format("#{:04}", symbols_.size()), name_in(scope, name.text)});
  return symbols_.back().id;
}

// Binds the locals of a class, and gives at least its tasks.
isl::set EdgeModel::define(const TaskClass& task_class, AffineScope& scope, Scope kind,
                           std::vector<Unknown>& parameters) {
  isl::set tasks = context_.universe();
  for (const Definition& definition : task_class.definitions) {
    const Name& name = definition.name;
    if (definition.parameter < 0) {
      const bool is_single =
          definition.indices.empty() && definition.values.kind != Expr::Kind::range;
      scope.bind(name.text, is_single ? scope.value(definition.values) : std::nullopt);
      continue;
    }
    parameters.push_back({add_variable(name, kind), name, definition.parameter});
    const isl::pw_aff variable = context_.parameter(parameters.back().id);
    tasks = tasks.intersect(values_of(definition, scope, variable)).coalesce();
    scope.bind(name.text, variable);
  }
  return tasks;
}

isl::set EdgeModel::values_of(const Definition& definition, AffineScope scope,
                              const isl::pw_aff& variable) {
  isl::set values = context_.universe();
  std::vector<std::string> ids;
  for (const BracketIndex& index : definition.indices) {
    const isl::pw_aff each =
        context_.parameter(ids.emplace_back(add_variable(index.name, Scope::index)));
    values = values.intersect(possibly_among(scope, index.values, each));
    scope.bind(index.name.text, each);
  }
  values = values.intersect(possibly_among(scope, definition.values, variable));
  for (const std::string& id : ids) values = values.project_out_param(id_of(context_, id));
  return values;
}

isl::set EdgeModel::possibly_among(const AffineScope& scope, const Expr& values,
                                   const isl::pw_aff& variable) const {
  if (const AffineScope::Set among = scope.contains(values, variable)) return *among;
  isl::set within = context_.universe();
  if (values.kind != Expr::Kind::range) return within;
  const Expr step = values.operands.size() == 3 ? values.operands[2] : number(1);
  if (step.kind != Expr::Kind::integer) return within;
  const int low = step.value > 0 ? 0 : 1;
  if (const auto bound = scope.value(values.operands[low])) within = variable.ge_set(*bound);
  if (const auto bound = scope.value(values.operands[1 - low])) within = variable.le_set(*bound);
  return within;
}

Estimate EdgeModel::estimate(const AffineScope& scope, const Expr& condition) const {
  if (const AffineScope::Set holds = scope.condition(condition)) return {*holds, *holds};
  const auto unknown = [&](const Expr& part) {
    return Estimate{context_.universe().complement(), context_.universe(), part.location};
  };
  if (condition.kind == Expr::Kind::logical_not) {
    return negated(estimate(scope, condition.operands[0]));
  }
  const bool is_and = is_binary(condition, Operator::logical_and);
  if (!is_and && !is_binary(condition, Operator::logical_or)) return unknown(condition);
  const Estimate left = estimate(scope, condition.operands[0]);
  // The left operand may be what keeps the right one from trapping.
  const Expr& second = condition.operands[1];
  const Estimate right = scope.may_trap(second) ? unknown(second) : estimate(scope, second);
  return is_and ? both(left, right) : negated(both(negated(left), negated(right)));
}

// A flow takes the first input whose guard holds, unless it gathers all of them.
Estimate EdgeModel::chosen(const AffineScope& scope, const Awaiting& awaiting) const {
  const isl::set always = context_.universe();
  Estimate reached{always, always};
  for (const Dependency& earlier : awaiting.flow->dependencies) {
    if (&earlier == awaiting.input || gathers(*awaiting.flow)) break;
    if (!earlier.is_input) continue;
    if (!earlier.guard || earlier.otherwise) return negated({always, always});
    reached = both(reached, negated(estimate(scope, *earlier.guard)));
  }
  if (!awaiting.input->guard) return reached;
  const Estimate holds = estimate(scope, *awaiting.input->guard);
  return both(reached, awaiting.source == &awaiting.input->endpoint ? holds : negated(holds));
}

void EdgeModel::add_indices(const BracketIndices& indices, AffineScope& scope, Edges& edges) {
  for (const BracketIndex& index : indices) {
    edges.unknowns.push_back({add_variable(index.name, Scope::index), index.name});
    const isl::pw_aff variable = context_.parameter(edges.unknowns.back().id);
    edges.points = edges.points.intersect(exactly_among(scope, index.values, variable));
    scope.bind(index.name.text, variable);
  }
}

Edges EdgeModel::edges_of(const Awaiting& awaiting) {
  Edges edges{senders_, {}};
  AffineScope scope = new_scope();
  edges.points =
      senders_.intersect(define(*awaiting.receiver, scope, Scope::index, edges.unknowns));
  add_indices(awaiting.input->indices, scope, edges);
  const Estimate applies = chosen(scope, awaiting);
  edges.points = edges.points.intersect(applies.possibly);
  if (edges.points.is_empty()) return edges;

  add_indices(awaiting.source->indices, scope, edges);
  for (const Unknown& parameter : sender_parameters_) {
    const Expr& argument = awaiting.source->arguments[parameter.parameter];
    edges.points =
        edges.points.intersect(exactly_among(scope, argument, context_.parameter(parameter.id)));
  }
  edges.points = edges.points.intersect(senders()).coalesce();
  if (applies.doubt.line != 0 && !edges.points.is_subset(applies.surely)) {
    throw NotInvertible{applies.doubt, "this condition is not affine"};
  }
  return edges;
}

isl::set EdgeModel::senders() {
  const std::size_t seen = symbols_.size();
  isl::set assumed = context_.universe();
  for (const Assumption& assumption : program_.assumptions) {
    assumed = assumed.intersect(estimate(new_scope(), assumption.condition).possibly);
  }
  // Given `B.mt == A.nt`, isl might otherwise write a size that neither class mentions.
  for (; symbols_.size() > seen; symbols_.pop_back()) {
    assumed = assumed.project_out_param(id_of(context_, symbols_.back().id));
  }
  return senders_.intersect(assumed).coalesce();
}

}  // namespace furl::compiler::infer
