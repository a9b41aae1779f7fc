#include "proof/model.hpp"

#include "analysis/jdf_text.hpp"
#include "analysis/reductions.hpp"
#include "analysis/tree.hpp"

namespace furl::compiler {
namespace {

template <typename T>
T affine(const std::optional<T>& translation, const Expr& expr) {
  if (!translation) throw NotAffine{expr.location};
  return *translation;
}

// No size has a name that starts like this.
std::string variable(const std::string& prefix, std::size_t number) {
  return "#" + prefix + std::to_string(number);
}

}  // namespace

AffineScope Model::new_scope() const {
  AffineScope scope(context_, graph_.program, formula_text, AffineScope::Use::proofs);
  scope.bind("", std::nullopt);  // The C++ that is left in a plain graph is never free.
  return scope;
}

isl::multi_id Model::tuple(const std::string& name, const std::string& prefix,
                           std::size_t size) const {
  const auto id = [&](const std::string& text) {
    return isl::manage(isl_id_alloc(context_.get().get(), text.c_str(), nullptr));
  };
  isl::id_list ids(context_.get(), 0);
  for (std::size_t i = 0; i < size; ++i) ids = ids.add(id(variable(prefix, i)));
  const isl::space space =
      isl::space::unit(context_.get()).add_named_tuple(id(name), static_cast<unsigned>(size));
  return isl::multi_id(space, ids);
}

isl::set Model::where(const Expr& condition) {
  const std::string text = formula_text(condition);
  if (const auto found = conditions_.find(text); found != conditions_.end()) return found->second;
  return conditions_[text] = affine(new_scope().condition(condition), condition).coalesce();
}

isl::set Model::under(const isl::set& points, const std::vector<Expr>& conditions) {
  isl::set sizes = context_.universe();
  for (const Expr& condition : conditions) sizes = sizes.intersect(where(condition));
  return points.intersect_params(sizes);
}

isl::set Model::add_indices(const BracketIndices& indices, AffineScope& scope,
                            std::size_t& count) const {
  isl::set points = context_.universe();
  for (const BracketIndex& index : indices) {
    const isl::pw_aff value = context_.parameter(variable("index", count++));
    points = points.intersect(affine(scope.contains(index.values, value), index.values));
    scope.bind(index.name.text, value);
  }
  return points;
}

Counted<isl::set> Model::forget_indices(const isl::set& points, std::size_t count) const {
  if (count == 0) return {points.coalesce(), isl::set::empty(points.space())};
  const isl::set tuples = points.unbind_params(tuple("indices", "index", count));
  const isl::map earlier = isl::manage(isl_set_lex_lt_set(tuples.copy(), tuples.copy()));
  return {tuples.params().coalesce(), earlier.domain().params().coalesce()};
}

const Model::ClassModel& Model::class_model(int task_class) {
  if (const auto found = classes_.find(task_class); found != classes_.end()) return found->second;
  const TaskClass& definer = graph_.program.classes[task_class];
  AffineScope scope = new_scope();
  isl::set points = context_.universe();
  std::size_t indices = 0;
  for (const Definition& definition : definer.definitions) {
    if (definition.parameter < 0) {
      scope.bind(definition.name.text, scope.value(definition.values));
      continue;
    }
    AffineScope inner = scope;
    points = points.intersect(add_indices(definition.indices, inner, indices));
    const isl::pw_aff value = context_.parameter(variable("key", definition.parameter));
    points = points.intersect(affine(inner.contains(definition.values, value), definition.values));
    scope.bind(definition.name.text, value);
  }
  const auto [once, twice] = forget_indices(points, indices);
  const isl::multi_id key = tuple(definer.name.text, "key", definer.parameters.size());
  const ClassModel model{scope, once, key, {once.unbind_params(key), twice.unbind_params(key)}};
  return classes_.emplace(task_class, model).first->second;
}

isl::set Model::applies(const AffineScope& scope, const Dependency& input) const {
  if (always_applies(input)) return context_.universe();
  return affine(scope.condition(*input.guard), *input.guard);
}

const Counted<isl::map>& Model::targets(const Branch& branch) {
  const Endpoint& endpoint = *branch.endpoint;
  if (const auto found = targets_.find(&endpoint); found != targets_.end()) return found->second;
  const ClassModel& owner = class_model(branch.owner.task_class);
  AffineScope scope = owner.scope;
  isl::set points = owner.points;
  for (const Dependency* rival : branch.rivals()) points = points.subtract(applies(scope, *rival));
  std::size_t indices = 0;
  points = points.intersect(add_indices(branch.dependency->indices, scope, indices));
  if (const std::optional<Expr>& guard = branch.dependency->guard) {
    const isl::set holds = affine(scope.condition(*guard), *guard);
    points = branch.is_otherwise() ? points.subtract(holds) : points.intersect(holds);
  }
  points = points.intersect(add_indices(endpoint.indices, scope, indices));
  for (std::size_t i = 0; i < endpoint.arguments.size(); ++i) {
    const Expr& argument = endpoint.arguments[i];
    const isl::pw_aff value = context_.parameter(variable("target", i));
    points = points.intersect(affine(scope.contains(argument, value), argument));
  }
  const bool is_task = endpoint.kind == Endpoint::Kind::task;
  const isl::multi_id target =
      tuple(endpoint.name.text + (is_task ? "" : "[]"), "target", endpoint.arguments.size());
  const auto as_map = [&](const isl::set& set) {
    return set.unbind_params(target).unbind_params_insert_domain(owner.key);
  };
  const auto [once, twice] = forget_indices(points, indices);
  return targets_[&endpoint] = {as_map(once), as_map(twice)};
}

isl::map Model::no_edges(const Channel& channel) {
  const isl::set nobody = isl::set::empty(tasks(channel.from.task_class).once.space());
  return isl::manage(
      isl_map_from_domain_and_range(nobody.copy(), tasks(channel.to.task_class).once.copy()));
}

isl::map Model::edges(const Channel& channel) {
  isl::map edges = no_edges(channel);
  for (const Branch& input : channel.inputs) edges = edges.unite(targets(input).once.reverse());
  return edges.intersect_domain(tasks(channel.from.task_class).once).coalesce();
}

isl::set Model::without_input(FlowId flow) {
  const ClassModel& owner = class_model(flow.task_class);
  const Flow& taker = flow_at(graph_.program, flow);
  if (reduces(taker)) {
    isl::set lacking = owner.points.unbind_params(owner.key);
    for_each_endpoint(taker, [&](const Dependency& input, const Endpoint& source) {
      if (!input.is_input) return;
      lacking = lacking.subtract(targets({flow, &taker, &input, &source}).once.domain());
    });
    return lacking;
  }
  isl::set points = owner.points;
  for (const Dependency& dependency : taker.dependencies) {
    if (dependency.is_input) points = points.subtract(applies(owner.scope, dependency));
  }
  return points.unbind_params(owner.key);
}

std::vector<std::string> parameters_of(const isl::set& set) {
  std::vector<std::string> names;
  for (int i = 0; i < isl_set_dim(set.get(), isl_dim_param); ++i) {
    names.emplace_back(isl_set_get_dim_name(set.get(), isl_dim_param, i));
  }
  return names;
}

bool depends_on_product(const Model& model, const isl::set& points) {
  const std::vector<std::string> names = parameters_of(points);
  for (int i = 0; i < std::ssize(names); ++i) {
    if (model.graph().find_size(names[i]) >= 0) continue;
    if (isl_set_involves_dims(points.get(), isl_dim_param, i, 1) != isl_bool_false) return true;
  }
  return false;
}

}  // namespace furl::compiler
