#include "proof/exact_evidence.hpp"

#include <isl/ilp.h>

#include <algorithm>

#include "analysis/expression.hpp"
#include "analysis/isl/from_isl.hpp"
#include "proof/explain.hpp"

namespace furl::compiler {
namespace {

// For looking at two tasks, whose ranges may be long when the sizes have to be large.
constexpr std::int64_t steps_to_confirm = 2'000'000;
constexpr int longest_remedy = 30;  // nodes

// isl's least and greatest values of a union are NaN if one of its parts turns out to be empty.
isl::set without_empty_parts(const isl::set& set) {
  isl::set rest = isl::set::empty(set.space());
  set.foreach_basic_set([&](const isl::basic_set& part) {
    if (!part.is_empty())
      rest = isl::manage(isl_set_union(rest.release(), isl::set(part).release()));
  });
  return rest;
}

/// Fixes a dimension at its least value that is not negative, or else at its greatest.
std::int64_t fix_near_zero(isl::set& set, int position) {
  const isl::set natural = without_empty_parts(
      isl::manage(isl_set_lower_bound_si(set.copy(), isl_dim_set, position, 0)));
  const isl::val value = natural.is_empty() ? without_empty_parts(set).dim_max_val(position)
                                            : natural.dim_min_val(position);
  if (!value.is_int() || value.abs().gt(1L << 61)) throw Unconfirmed{};
  set = isl::manage(isl_set_fix_val((natural.is_empty() ? set : natural).copy(), isl_dim_set,
                                    position, value.copy()));
  return value.num_si();
}

}  // namespace

Point smallest_point(const Model& model, const isl::set& points) {
  const isl::pw_aff bound = model.context().parameter("#bound");
  isl::set set = points.intersect_params(bound.ge_set(model.context().constant(0)));
  for (const std::string& name : parameters_of(points)) {
    const isl::pw_aff size = model.context().parameter(name);
    set = set.intersect_params(size.le_set(bound).intersect(size.ge_set(bound.neg())));
  }
  const std::vector<std::string> names = parameters_of(set);
  const auto count = static_cast<unsigned>(names.size());
  if (isl_set_is_params(set.get()) == isl_bool_true)
    set = isl::manage(isl_set_from_params(set.copy()));
  set = isl::manage(isl_set_move_dims(set.copy(), isl_dim_set, 0, isl_dim_param, 0, count));
  fix_near_zero(set, static_cast<int>(std::ranges::find(names, "#bound") - names.begin()));

  Point point{Sizes(model.graph().sizes.size()), {}};
  for (int i = 0; i < static_cast<int>(set.tuple_dim()); ++i) {
    const std::int64_t value = fix_near_zero(set, i);
    if (i >= std::ssize(names)) {
      point.coordinates.push_back(value);
    } else if (const int size = model.graph().find_size(names[i]); size >= 0) {
      point.sizes[size] = value;
    }
  }
  return point;
}

ExactEvidence::ExactEvidence(Model& model, const Claim& claim, const isl::set& faults,
                             const isl::set& known)
    : model_(model),
      claim_(claim),
      faults_(faults.intersect_params(known)),
      faulty_sizes_(faults.params().coalesce().intersect(known)),
      known_(known) {
  const isl::set subjects = claim.channel != nullptr ? model.edges(*claim.channel).domain()
                                                     : model.tasks(claim.flow.task_class).once;
  exercised_ = subjects.params().coalesce().intersect(known);
}

bool ExactEvidence::occurs(const Conditions& conditions) {
  return !faulty_sizes_.is_disjoint(model_.under(model_.context().universe(), conditions));
}

bool ExactEvidence::works(const Conditions& conditions) {
  return !model_.under(exercised_, conditions).is_subset(faulty_sizes_);
}

Witness ExactEvidence::smallest_of(const isl::set& faults) {
  const auto [sizes, keys] = smallest_point(model_, faults);
  const PlainGraph& graph = model_.graph();
  const FlowId first = claim_.channel != nullptr ? claim_.channel->from : claim_.flow;
  const auto middle = keys.begin() + std::ssize(graph.program.classes[first.task_class].parameters);
  Evaluator formulas(graph, sizes, steps_to_confirm);
  const std::optional<Fault> fault =
      fault_at(formulas, claim_, {keys.begin(), middle}, {middle, keys.end()});
  if (!fault || !formulas.is_admitted()) throw Unconfirmed{};
  return {formulas.sizes(), *fault};
}

Witness ExactEvidence::witness(const Conditions& conditions) {
  return smallest_of(model_.under(faults_, conditions));
}

std::optional<Witness> ExactEvidence::unavoidable(const Conditions& conditions) {
  if (!occurs(conditions)) return std::nullopt;
  const isl::set faulty = model_.under(faulty_sizes_, conditions);
  isl::set avoidable = model_.under(known_, conditions).subtract(faulty);
  for (const std::string& name : parameters_of(avoidable)) {
    const int size = model_.graph().find_size(name);
    if (size >= 0 && model_.graph().sizes[size].is_arbitrary()) continue;
    avoidable = avoidable.project_out_param(
        isl::manage(isl_id_alloc(avoidable.ctx().get(), name.c_str(), nullptr)));
  }
  const isl::set rest = faults_.intersect_params(faulty.subtract(avoidable.coalesce()));
  return rest.is_empty() ? std::nullopt : std::optional(smallest_of(rest));
}

std::optional<Expr> ExactEvidence::remedy(const Conditions& conditions) {
  const isl::set allowed = model_.under(known_, conditions).coalesce();
  const isl::set sound = allowed.subtract(faulty_sizes_).coalesce();
  if (sound.is_empty()) return std::nullopt;
  Expr condition = draft_condition(sound, allowed);
  bool is_usable = size_of(condition) <= longest_remedy;
  for_each_node(condition, [&](Expr& part) {
    if (part.kind != Expr::Kind::name) return;
    const int size = model_.graph().find_size(part.text);
    is_usable = is_usable && size >= 0;
    if (size >= 0) part = model_.graph().size(size);
  });
  Conditions with_remedy = conditions;
  with_remedy.push_back(condition);
  return is_usable && !occurs(with_remedy) ? std::optional(condition) : std::nullopt;
}

}  // namespace furl::compiler
