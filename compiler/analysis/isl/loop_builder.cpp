#include "analysis/isl/loop_builder.hpp"

#include <isl/ast.h>
#include <isl/ast_build.h>
#include <isl/stride_info.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <numeric>

namespace furl::compiler {
namespace {

using Kind = ScanNode::Kind;
using Nodes = std::vector<ScanNode>;

// A loop that we make ourselves, around those that isl makes.
struct Level {
  std::string variable;
  int dimension = -1;  // Of the collection, if it runs over one.
};

class LoopBuilder {
 public:
  LoopBuilder(const IslContext& context, const ScanProblem& problem, const ScanSpelling& spelling)
      : context_(context),
        problem_(problem),
        spelling_(spelling),
        points_(problem.points),
        indices_(problem.affinity.size()) {}

  LocalScan build() {
    choose_levels();
    points_ = points_.coalesce();
    return {nest(0, context_.universe()), checks_owner()};
  }

 private:
  [[nodiscard]] isl::id id(const std::string& name) const {
    return isl::manage(isl_id_alloc(context_.get().get(), name.c_str(), nullptr));
  }

  [[nodiscard]] bool checks_owner() const {
    return problem_.are_all_tasks && std::ranges::count(indices_, "") == 0;
  }

  // The places of the variables that `value` depends on.
  [[nodiscard]] std::vector<int> variables_in(const AffineScope::Value& value) const {
    std::vector<int> places;
    for (int i = 0; value && i < std::ssize(problem_.variables); ++i) {
      const isl::id variable = id(problem_.variables[i]);
      if (isl_pw_aff_involves_param_id(value->get(), variable.get()) == isl_bool_true) {
        places.push_back(i);
      }
    }
    return places;
  }

  std::string add_level(const std::string& hint, const isl::pw_aff& value, int dimension = -1) {
    const Level& level = levels_.emplace_back(Level{spelling_.variable(hint), dimension});
    points_ = points_.intersect(context_.parameter(level.variable).eq_set(value));
    return level.variable;
  }

  void choose_levels() {
    const auto& affinity = problem_.affinity;
    std::vector<int> order(affinity.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int d) { return variables_in(affinity[d].index); });
    int ordered = 0;
    for (const int dimension : order) {
      const auto& [index, period] = affinity[dimension];
      if (!index) continue;
      if (const std::vector<int> used = variables_in(index); problem_.keep_order && !used.empty()) {
        for (; ordered < used.front(); ++ordered) {
          const std::string& variable = problem_.variables[ordered];
          add_level(variable + "_outer", context_.parameter(variable));
        }
        ordered = std::max(ordered, used.front() + 1);
        if (period) add_level("period", *period);
      }
      const char* const hint = affinity.size() != 2 ? "place" : dimension == 0 ? "row" : "column";
      indices_[dimension] = add_level(hint, *index, dimension);
    }
  }

  [[nodiscard]] std::string text(const isl::ast_expr& expr) const {
    isl_printer* printer = isl_printer_to_str(context_.get().get());
    printer = isl_printer_set_output_format(printer, ISL_FORMAT_C);
    for (const auto& [op, name] :
         {std::pair(isl_ast_expr_op_min, "::lesser"), std::pair(isl_ast_expr_op_max, "::greater"),
          std::pair(isl_ast_expr_op_fdiv_q, "::floor_divide")}) {
      printer =
          isl_ast_expr_op_type_set_print_name(printer, op, (spelling_.helpers + name).c_str());
    }
    printer = isl_printer_print_ast_expr(printer, expr.get());
    const std::unique_ptr<char, decltype(&std::free)> printed(isl_printer_get_str(printer),
                                                              std::free);
    isl_printer_free(printer);
    if (!printed) isl::exception::throw_last_error(context_.get());
    return printed.get();
  }

  [[nodiscard]] isl::set as_dimensions(const isl::set& set,
                                       const std::vector<std::string>& names) const {
    isl::id_list ids(context_.get(), 0);
    for (const std::string& name : names) ids = ids.add(id(name));
    const auto count = static_cast<unsigned>(names.size());
    const isl::space space = isl::space::unit(context_.get()).add_named_tuple("point", count);
    return set.unbind_params(isl::multi_id(space, ids));
  }

  // The values that a level takes, given those of the levels around it.
  [[nodiscard]] isl::set values_of(std::size_t depth) const {
    isl::set values = points_;
    for (const std::string& name : problem_.variables) values = values.project_out_param(id(name));
    for (std::size_t inner = depth + 1; inner < levels_.size(); ++inner) {
      values = values.project_out_param(id(levels_[inner].variable));
    }
    return as_dimensions(values.coalesce(), {levels_[depth].variable});
  }

  Nodes nest(std::size_t depth, const isl::set& known) {
    if (points_.intersect(known).is_empty()) return {};
    if (depth == levels_.size()) {
      if (!checks_owner()) return inner_loops(known);
      return {{.kind = Kind::if_local, .values = indices_, .body = inner_loops(known)}};
    }
    const Level& level = levels_[depth];
    const isl::set values = values_of(depth).intersect_params(known);
    const isl::pw_aff first = isl::manage(isl_set_dim_min(values.copy(), 0)).coalesce();
    const isl::pw_aff last = isl::manage(isl_set_dim_max(values.copy(), 0)).coalesce();
    const isl::set exist = first.domain().coalesce();
    const isl::ast_build where_exist = isl::ast_build::from_context(exist);
    const isl::pw_aff variable = context_.parameter(level.variable);

    ScanNode loop{.kind = level.dimension < 0 ? Kind::loop : Kind::local_loop,
                  .variable = level.variable,
                  .first = text(where_exist.expr_from(first.gist(exist))),
                  .last = text(where_exist.expr_from(last.gist(exist))),
                  .dimension = level.dimension};
    if (level.dimension < 0) loop.step = std::to_string(values.stride(0).num_si());
    loop.body = nest(depth + 1, variable.ge_set(first).intersect(variable.le_set(last)).coalesce());
    if (known.is_subset(exist)) return {loop};
    const isl::ast_expr condition = isl::manage(
        isl_ast_build_expr_from_set(align(known, exist).get(), exist.gist(known).release()));
    return {{.kind = Kind::branch, .condition = text(condition), .body = {loop}}};
  }

  // A build that knows `known` and has the parameters of `other`.
  static isl::ast_build align(const isl::set& known, const isl::set& other) {
    return isl::ast_build::from_context(
        isl::manage(isl_set_align_params(known.copy(), other.space().release())));
  }

  Nodes inner_loops(const isl::set& known) {
    const isl::set points = as_dimensions(points_.intersect(known), problem_.variables);
    isl::id_list iterators(context_.get(), 0);
    for (const std::string& name : problem_.variables) iterators = iterators.add(id(name));
    const isl::ast_build build = isl::manage(
        isl_ast_build_set_iterators(align(known, points).release(), iterators.release()));
    const isl::map order =
        isl::manage(isl_map_reset_tuple_id(points.identity().release(), isl_dim_out));
    return convert(build.node_from_schedule_map(order));
  }

  [[nodiscard]] Nodes convert(const isl::ast_node& node) const {
    if (node.isa<isl::ast_node_block>()) {
      Nodes nodes;
      node.as<isl::ast_node_block>().children().foreach ([&](const isl::ast_node& child) {
        std::ranges::move(convert(child), std::back_inserter(nodes));
      });
      return nodes;
    }
    if (node.isa<isl::ast_node_for>()) return {convert_loop(node.as<isl::ast_node_for>())};
    if (node.isa<isl::ast_node_if>()) {
      const auto branch = node.as<isl::ast_node_if>();
      return {{.kind = Kind::branch,
               .condition = text(branch.cond()),
               .body = convert(branch.then_node()),
               .otherwise = branch.has_else_node() ? convert(branch.else_node()) : Nodes{}}};
    }
    const auto call = node.as<isl::ast_node_user>().expr().as<isl::ast_expr_op>();
    ScanNode point;
    for (int i = 1; i < static_cast<int>(call.n_arg()); ++i)
      point.values.push_back(text(call.arg(i)));
    return {point};
  }

  // By default isl gives a loop one upper bound, with < or <=.
  [[nodiscard]] ScanNode convert_loop(const isl::ast_node_for& loop) const {
    const auto test = loop.cond().as<isl::ast_expr_op>();
    const std::string bound = text(test.arg(1));
    return {.kind = Kind::loop,
            .variable = text(loop.iterator()),
            .first = text(loop.init()),
            .last = test.isa<isl::ast_expr_op_lt>() ? "(" + bound + ") - 1" : bound,
            .step = text(loop.inc()),
            .body = convert(loop.body())};
  }

  const IslContext& context_;
  const ScanProblem& problem_;
  const ScanSpelling& spelling_;
  isl::set points_;
  std::vector<Level> levels_;
  std::vector<std::string> indices_;  // The level of each dimension, or "" if it is not affine.
};

}  // namespace

LocalScan build_loops(const IslContext& context, const ScanProblem& problem,
                      const ScanSpelling& spelling) {
  return LoopBuilder(context, problem, spelling).build();
}

}  // namespace furl::compiler
