#include "loops/definitions.hpp"

#include <algorithm>
#include <span>

#include "analysis/expression.hpp"

namespace furl::compiler::loops {
namespace {

using infer::Sweep;

Expr plus(const Expr& formula, std::int64_t offset) {
  if (formula.kind == Expr::Kind::integer) return number(formula.value + offset);
  const bool adds = is_binary(formula, Operator::add);
  if ((adds || is_binary(formula, Operator::subtract)) &&
      formula.operands[1].kind == Expr::Kind::integer) {
    return plus(formula.operands[0], offset + (adds ? 1 : -1) * formula.operands[1].value);
  }
  if (offset == 0) return formula;
  return binary(formula, offset > 0 ? Operator::add : Operator::subtract, number(std::abs(offset)));
}

void empty_unless(Expr& range, const std::vector<Expr>& conditions) {
  const std::optional<Expr> all = chain(conditions, Operator::logical_and);
  if (!all) return;
  const bool counts_down = range.operands.size() == 3 && range.operands[2].value < 0;
  range.operands[1] = node(
      Expr::Kind::choice, {*all, range.operands[1], plus(range.operands[0], counts_down ? 1 : -1)});
}

/// Each condition empties the first range that comes after its variables.
std::vector<Expr> with_conditions(Sweep sweep, const Names& variables) {
  for (std::size_t i = 0; i < variables.size(); ++i) {
    if (sweep.values[i].kind != Expr::Kind::range) continue;
    const auto must_wait = [&](const Expr& condition) {
      return std::ranges::any_of(std::span(variables).subspan(i), [&](const std::string& name) {
        return mentions(condition, name);
      });
    };
    const auto due = std::ranges::stable_partition(sweep.conditions, must_wait);
    empty_unless(sweep.values[i], {due.begin(), due.end()});
    sweep.conditions.erase(due.begin(), due.end());
  }
  if (!sweep.conditions.empty() || variables.empty()) {
    sweep.values.push_back(node(Expr::Kind::range, {number(1), number(1)}));
    empty_unless(sweep.values.back(), sweep.conditions);
  }
  return sweep.values;
}

/// The end of a loop whose condition is like `i < N`.
std::optional<Expr> plain_end(const Nest::Level& loop) {
  const Expr& test = loop.condition;
  const bool is_strict = is_binary(test, loop.step > 0 ? Operator::less : Operator::greater);
  if (!is_strict &&
      !is_binary(test, loop.step > 0 ? Operator::less_equal : Operator::greater_equal)) {
    return std::nullopt;
  }
  if (test.operands[0].text != loop.variable || mentions(test.operands[1], loop.variable)) {
    return std::nullopt;
  }
  return plus(test.operands[1], !is_strict ? 0 : loop.step > 0 ? -1 : 1);
}

/// The last value of the last of `levels`, and the conditions under which it has any.
Sweep last_value(const Nest::Levels& levels, NestModel& model) {
  const Nest::Level& loop = levels.back();
  if (const std::optional<Expr> end = plain_end(loop)) return {{*end}, {}};
  const Nest::Levels outer(levels.begin(), levels.end() - 1);
  const Names variables = variables_of(outer);
  const isl::set points = model.points(levels, "inner");
  std::vector<Expr> prefix;
  for (const std::string& name : variables) prefix.push_back(name_in(Scope::local, name));
  const Names all = variables_of(levels);
  const isl::map values =
      model.values(points, all, prefix, "outer")
          .reverse()
          .apply_range(model.values(points, all, {name_in(Scope::local, loop.variable)}, "value"));
  return model.sweep(loop.step > 0 ? values.lexmax() : values.lexmin(),
                     model.points(outer, "outer"), variables, {loop.variable});
}

Sweep as_written(const Nest::Levels& levels, NestModel& model) {
  Sweep sweep;
  for (auto level = levels.begin(); level != levels.end(); ++level) {
    if (!level->is_loop()) {
      sweep.conditions.push_back(level->condition);
      continue;
    }
    const auto [last, conditions] = last_value({levels.begin(), level + 1}, model);
    sweep.values.push_back(node(Expr::Kind::range, {level->first, last[0]}));
    if (level->step != 1) sweep.values.back().operands.push_back(number(level->step));
    sweep.conditions.insert(sweep.conditions.end(), conditions.begin(), conditions.end());
  }
  return sweep;
}

/// Ranges without the values that lead to no task.
std::vector<Expr> tight_ranges(const Statement& statement, NestModel& model) {
  const isl::set sizes = model.points({}, "sizes");
  const isl::map all =
      isl::manage(isl_map_from_domain_and_range(sizes.copy(), statement.tasks.copy()));
  return with_conditions(model.sweep(all, sizes, {}, statement.variables), statement.variables);
}

int total_size(const std::vector<Expr>& ranges) { return size_of(node(Expr::Kind::range, ranges)); }

}  // namespace

// isl's ranges absorb conditions, but it may not find them, or make much of a simple loop.
std::vector<Expr> ranges_of(const Statement& statement, NestModel& model) {
  if (statement.call == nullptr) return tight_ranges(statement, model);
  const std::vector<Expr> written =
      with_conditions(as_written(statement.call->levels, model), statement.variables);
  const auto tight = model.if_easy([&] { return tight_ranges(statement, model); });
  return tight && total_size(*tight) <= total_size(written) ? *tight : written;
}

bool has_short_ranges(const Statement& statement, NestModel& model) {
  constexpr int most_nodes = 80;
  const auto tight = model.if_easy([&] { return tight_ranges(statement, model); });
  return tight && total_size(*tight) <= most_nodes;
}

}  // namespace furl::compiler::loops
