// isl writes `-k + N >= 2` where people write `k < N-1`, so its expressions are sorted again here.
#include "analysis/isl/from_isl.hpp"

#include <isl/ast.h>
#include <isl/ast_build.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "analysis/expression.hpp"
#include "analysis/jdf_text.hpp"

namespace furl::compiler {
namespace {

struct Term {
  std::int64_t factor;
  Expr operand;
};

struct Sum {
  std::vector<Term> terms;
  std::int64_t constant = 0;
};

/// The innermost variable of a formula, or "" if it has only sizes.
std::string innermost(const Expr& expr) {
  std::string last;
  for_each_node(expr, [&](const Expr& part) {
    if (is_variable(part.text)) last = std::max(last, part.text);
  });
  return last;
}

Sum plus(Sum sum, std::int64_t factor, const Sum& other) {
  sum.constant += factor * other.constant;
  for (const Term& term : other.terms) {
    const auto same =
        std::ranges::find(sum.terms, formula_text(term.operand),
                          [](const Term& mine) { return formula_text(mine.operand); });
    if (same == sum.terms.end()) {
      sum.terms.push_back({factor * term.factor, term.operand});
    } else {
      same->factor += factor * term.factor;
    }
  }
  std::erase_if(sum.terms, [](const Term& term) { return term.factor == 0; });
  return sum;
}

/// What is added comes first, because PaRSEC has no unary minus on names.
Expr written(Sum sum) {
  std::ranges::stable_sort(sum.terms, {}, [](const Term& term) {
    return std::pair(term.factor < 0, innermost(term.operand).empty());
  });
  std::optional<Expr> whole;
  if (sum.terms.empty() || sum.terms[0].factor < 0) whole = number(std::exchange(sum.constant, 0));
  const auto append = [&](std::int64_t sign, Expr part) {
    const Operator op = sign < 0 ? Operator::subtract : Operator::add;
    whole = whole ? binary(std::move(*whole), op, std::move(part)) : std::move(part);
  };
  for (const auto& [factor, operand] : sum.terms) {
    const std::int64_t size = std::abs(factor);
    append(factor, size == 1 ? operand : binary(number(size), Operator::multiply, operand));
  }
  if (sum.constant != 0) append(sum.constant, number(std::abs(sum.constant)));
  return *whole;
}

/// `sum >= 0` or `sum == 0`, as a statement about the innermost variable.
Expr comparison(Sum sum, bool is_equality) {
  if (sum.terms.empty()) return number(sum.constant == 0 || (!is_equality && sum.constant > 0));
  const Term subject = *std::ranges::max_element(
      sum.terms, {}, [](const Term& term) { return innermost(term.operand); });
  const bool is_upper_bound = subject.factor < 0;
  if (is_upper_bound) sum = plus({}, -1, sum);
  Sum left;
  for (const Term& term : sum.terms) {
    const bool is_like_subject =
        innermost(term.operand).empty() == innermost(subject.operand).empty();
    if (term.factor > 0 && is_like_subject) left.terms.push_back(term);
  }
  Sum right = plus(left, -1, sum);
  Operator op = is_upper_bound ? Operator::less_equal : Operator::greater_equal;
  if (is_equality) {
    op = Operator::equal;
  } else if (is_upper_bound ? right.constant < 0 : right.constant > 0) {
    op = is_upper_bound ? Operator::less : Operator::greater;
    right.constant += is_upper_bound ? 1 : -1;
  }
  return binary(written(left), op, written(right));
}

/// JDF's `/` rounds towards zero, but its `>>` rounds down.
Expr floor_quotient(const Sum& dividend, std::int64_t divisor) {
  if (const auto bits = static_cast<std::uint64_t>(divisor); std::has_single_bit(bits)) {
    return binary(written(dividend), Operator::shift_right, number(std::countr_zero(bits)));
  }
  const Expr lowered = written(plus(dividend, 1, {{}, 1 - divisor}));
  return binary(node(Expr::Kind::choice, {comparison(dividend, false), written(dividend), lowered}),
                Operator::divide, number(divisor));
}

Expr extreme(const std::vector<Sum>& values, std::int64_t sign) {
  Sum best = values[0];
  for (std::size_t i = 1; i < values.size(); ++i) {
    const Expr keeps = comparison(plus(plus({}, sign, best), -sign, values[i]), false);
    best = {{{1, node(Expr::Kind::choice, {keeps, written(best), written(values[i])})}}};
  }
  return written(best);
}

Expr nonlinear(isl_ast_expr_op_type type, const std::vector<Sum>& parts) {
  const auto both = [&](Operator op) { return binary(written(parts[0]), op, written(parts[1])); };
  const auto excess = [&](int larger, std::int64_t by) {
    return plus(plus(parts[larger], -1, parts[1 - larger]), -1, {{}, by});
  };
  switch (type) {
    case isl_ast_expr_op_and:
    case isl_ast_expr_op_and_then:
      return both(Operator::logical_and);
    case isl_ast_expr_op_or:
    case isl_ast_expr_op_or_else:
      return both(Operator::logical_or);
    case isl_ast_expr_op_max:
      return extreme(parts, 1);
    case isl_ast_expr_op_min:
      return extreme(parts, -1);
    case isl_ast_expr_op_div:
    case isl_ast_expr_op_pdiv_q:
      return both(Operator::divide);
    case isl_ast_expr_op_fdiv_q:
      return floor_quotient(parts[0], parts[1].constant);
    case isl_ast_expr_op_pdiv_r:
    case isl_ast_expr_op_zdiv_r:
      return both(Operator::remainder);
    case isl_ast_expr_op_cond:
    case isl_ast_expr_op_select:
      return node(Expr::Kind::choice, {written(parts[0]), written(parts[1]), written(parts[2])});
    case isl_ast_expr_op_eq:
      return comparison(excess(0, 0), true);
    case isl_ast_expr_op_ge:
      return comparison(excess(0, 0), false);
    case isl_ast_expr_op_gt:
      return comparison(excess(0, 1), false);
    case isl_ast_expr_op_le:
      return comparison(excess(1, 0), false);
    case isl_ast_expr_op_lt:
      return comparison(excess(1, 1), false);
    default:
      throw TooIntricate{};
  }
}

Sum convert(const isl::ast_expr& expr) {
  if (expr.isa<isl::ast_expr_int>()) {
    const isl::val value = expr.as<isl::ast_expr_int>().val();
    // The product of a coefficient and a size must stay far from overflow.
    if (value.abs().gt(isl::val(value.ctx(), 1L << 40))) throw TooIntricate{};
    return {{}, value.num_si()};
  }
  if (expr.isa<isl::ast_expr_id>()) {
    return {{{1, name_in(Scope::local, expr.as<isl::ast_expr_id>().id().name())}}};
  }
  const auto operation = expr.as<isl::ast_expr_op>();
  std::vector<Sum> parts;
  for (int i = 0; i < static_cast<int>(operation.n_arg()); ++i) {
    parts.push_back(convert(operation.arg(i)));
  }
  const isl_ast_expr_op_type type = isl_ast_expr_op_get_type(expr.get());
  if (type == isl_ast_expr_op_minus) return plus({}, -1, parts[0]);
  if (type == isl_ast_expr_op_add) return plus(parts[0], 1, parts[1]);
  if (type == isl_ast_expr_op_sub) return plus(parts[0], -1, parts[1]);
  if (type != isl_ast_expr_op_mul) return {{{1, nonlinear(type, parts)}}};
  const int constant = parts[0].terms.empty() ? 0 : 1;
  return plus({}, parts[constant].constant, parts[1 - constant]);
}

isl::set aligned(const isl::set& set, const isl::space& space) {
  return isl::manage(isl_set_align_params(set.copy(), space.copy()));
}

}  // namespace

Expr draft_value(const isl::pw_aff& value) {
  const isl::ast_build build = isl::ast_build::from_context(value.domain().coalesce());
  return written(convert(build.expr_from(value)));
}

Expr draft_condition(const isl::set& set, const isl::set& known) {
  const isl::set context = aligned(known, set.space());
  const isl::set rest = aligned(set.gist(known).coalesce(), context.space());
  const isl::ast_build build = isl::ast_build::from_context(context);
  return written(convert(build.expr_from(rest)));
}

}  // namespace furl::compiler
