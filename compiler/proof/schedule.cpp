#include "proof/schedule.hpp"

#include <isl/schedule.h>

#include <algorithm>

#include "analysis/expression.hpp"
#include "analysis/isl/from_isl.hpp"
#include "analysis/tree.hpp"
#include "proof/model.hpp"

namespace furl::compiler {
namespace {

constexpr unsigned long most_operations = 600'000;

// The first two dimensions of a time make one number. Any further ones only break ties.
constexpr long weight_of_first = 1L << 24;

isl::union_map all_edges(Model& model) {
  const PlainGraph& graph = model.graph();
  SizeSet sizes;
  for (int size = 0; size < std::ssize(graph.sizes); ++size) sizes.insert(size);
  const isl::set known = model.known(sizes);
  isl::union_map edges = isl::union_map::empty(known.ctx());
  for (const Channel& channel : channels_of(graph.program)) {
    edges = edges.unite(model.edges(channel).intersect_params(known));
  }
  return edges.coalesce();
}

// With the task's parameters as isl's, named "#0", "#1" and so on.
isl::pw_aff as_one_number(const isl::map& times) {
  const isl::pw_multi_aff time = times.as_pw_multi_aff();
  isl::pw_aff number = time.at(0);
  if (times.range_tuple_dim() > 1) number = number.scale(weight_of_first).add(time.at(1));
  isl::id_list key(times.ctx(), 0);
  for (unsigned i = 0; i < times.domain_tuple_dim(); ++i) {
    const std::string name = "#" + std::to_string(i);
    key = key.add(isl::manage(isl_id_alloc(times.ctx().get(), name.c_str(), nullptr)));
  }
  return number.bind_domain(isl::multi_id(times.domain().space(), key));
}

void resolve_names(Expr& draft, const TaskClass& task_class, const Program& program) {
  for_each_node(draft, [&](Expr& part) {
    if (part.kind != Expr::Kind::name) return;
    if (is_variable(part.text)) {
      part.text = task_class.parameters.at(std::stoul(part.text.substr(1))).text;
      return;
    }
    // Only a global, or a member of one, is sure to mean the same outside the formula it came from.
    const std::size_t end = std::min(part.text.find_first_of(".-"), part.text.size());
    const bool is_plain = part.text.find_first_of(" (*") == std::string::npos;
    part.members = part.text.substr(end);
    part.text.resize(end);
    part.scope = Scope::global;
    part.location = task_class.name.location;
    if (!is_plain || index_of(program.globals, part.text) < 0) throw TooIntricate{};
    if (index_of(task_class.definitions, part.text) >= 0) throw TooIntricate{};
  });
}

// For each class, or none.
std::vector<Expr> find_times(const PlainGraph& graph, const Program& program) try {
  const IslContext context;
  context.allow(most_operations);
  Model model(graph, context);
  const isl::union_map edges = all_edges(model);
  const std::optional<isl::union_map> times =
      edges.is_empty() ? std::nullopt : propose_times(edges);
  if (!times) return {};
  std::vector<Expr> formulas(program.classes.size(), number(0));
  times->foreach_map([&](const isl::map& of_class) {
    const int index = index_of(program.classes, of_class.domain_tuple_id().name());
    formulas.at(index) = draft_value(as_one_number(of_class));
    resolve_names(formulas[index], program.classes[index], program);
  });
  return formulas;
} catch (const NotAffine&) {
  return {};
} catch (const isl::exception&) {
  return {};
} catch (const TooIntricate&) {
  return {};
}

}  // namespace

std::optional<isl::union_map> propose_times(const isl::union_map& edges) {
  isl_ctx* const context = edges.ctx().get();
  isl_options_set_schedule_algorithm(context, ISL_SCHEDULE_ALGORITHM_FEAUTRIER);
  isl_schedule_constraints* const constraints = isl_schedule_constraints_set_validity(
      isl_schedule_constraints_on_domain(edges.domain().unite(edges.range()).universe().release()),
      edges.copy());
  isl_schedule* const schedule = isl_schedule_constraints_compute_schedule(constraints);
  if (schedule == nullptr) return std::nullopt;
  return isl::manage(schedule).map();
}

void derive_times(const PlainGraph& graph, Program& program) {
  const auto has_priority = [](const TaskClass& each) { return each.priority.has_value(); };
  if (std::ranges::any_of(program.classes, has_priority)) return;
  std::vector<Expr> times = find_times(graph, program);
  for (std::size_t i = 0; i < times.size(); ++i) {
    program.classes[i].affine_time = std::move(times[i]);
  }
}

}  // namespace furl::compiler
