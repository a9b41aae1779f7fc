#include "checks.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include <furl/la/blas.hpp>

namespace furl::la::tool {
namespace {

constexpr Index probe_columns = 4;
constexpr Index most_solutions = 8;

Wide root(Index count) { return std::sqrt(static_cast<Wide>(count)); }

double in_epsilons(Wide error, Wide scale, const Matrix& like) {
  // NaN would print its sign.
  return error == 0 ? 0 : std::abs(static_cast<double>(error / scale / like.epsilon()));
}

// For random probes V, the mean square of the columns of E V is the square of E's Frobenius norm.
Wide distance(const Sketch& x, const Sketch& y) {
  const Sketch error = x - y;
  Wide all = 0;
  for (Index j = 0; j < error.columns; ++j) {
    all = std::hypot(all, error.column_norm(Norm::frobenius, j));
  }
  return all / root(error.columns);
}

double mismatch(const Sketch& x, const Sketch& y, const Matrix& like) {
  return in_epsilons(distance(x, y), worse(x.bound, y.bound), like);
}

// Right-hand sides are checked one by one if they are few, and else in a few weighted sums. The
// weights keep large columns from hiding small ones.
struct Sums {
  explicit Sums(const View& b) : weights(b.columns(), std::min(b.columns(), most_solutions)) {
    const std::vector<Wide> norms = column_norms(Norm::one, b);
    const Sketch random = probes(weights.rows);
    for (Index k = 0; k < weights.rows; ++k) {
      weights(k, k % weights.columns) = random(k, 0) / (norms[k] > 0 ? norms[k] : 1);
    }
  }

  // What the sums' norms would be without cancellation.
  [[nodiscard]] std::vector<Wide> bounds(Norm norm, const View& x) const {
    const std::vector<Wide> norms = column_norms(norm, x);
    std::vector<Wide> sums(weights.columns);
    for (Index k = 0; k < weights.rows; ++k) {
      sums[k % weights.columns] += norms[k] * std::abs(weights(k, k % weights.columns));
    }
    return sums;
  }

  Sketch weights;
};

double worst_column(Norm norm, const Sketch& errors, const std::function<Wide(Index)>& scale,
                    const Matrix& like) {
  double worst = 0;
  for (Index j = 0; j < errors.columns; ++j) {
    worst = worse(worst, in_epsilons(errors.column_norm(norm, j), scale(j), like));
  }
  return worst;
}

// The L of A = L Q for a wide view of what gels has factored, divided by its norm.
View unit_triangle(const View& a) {
  const Part part = a.transposed ? Part::upper : Part::lower;
  View l(a.matrix.submatrix(0, 0, a.rows(), a.rows()).copy(part), part);
  l.matrix.scale(part, static_cast<double>(1 / norm_of(Norm::frobenius, l)));
  return a.transposed ? adjoint(l) : l;
}

Sketch divide(const View& l, const Sketch& x) {
  const Op op = l.transposed ? Op::adjoint : Op::none;
  const auto solve = [&](auto& triangle, auto& b) {
    trsm(b.context(), Side::left, uplo_of(l.part), op, Diag::non_unit, 1, triangle, b);
  };
  return through(x, l, [&](const Matrix& b) { typed(solve, l, b); });
}

// A solution has the least norm if it is A^H y for some y. The corrected seminormal equations find
// one, and need not be trusted: a wrong y can only fail the check.
double outside_row_space(const View& a, Wide norm, const View& l, const Sketch& x,
                         const std::vector<Wide>& x_norms) {
  Sketch y(a.rows(), x.columns);
  Sketch rest = x;
  for (int step = 0; step < 2; ++step) {
    Sketch correction = divide(adjoint(l), divide(l, a * rest));
    for (auto& entry : correction.entries) entry /= norm * norm;
    y = std::move(y) + correction;
    rest = x - adjoint(a) * y;
  }
  const auto scale = [&](Index j) {
    return root(a.columns() / a.rows()) * (norm * y.column_norm(Norm::frobenius, j) + x_norms[j]);
  };
  return worst_column(Norm::frobenius, rest, scale, a);
}

}  // namespace

Sketch probes(Index rows) {
  Sketch v(rows, probe_columns);
  std::mt19937 random;
  for (auto& entry : v.entries) {
    // Few bits, so that every precision holds them. Signs alone would often miss an exchange.
    const auto bits = random();
    entry = (bits % 2 == 0 ? 1 : -1) * (0.5L + static_cast<Wide>(bits / 2 % 256) / 256);
  }
  return v;
}

// On random matrices the backward error of partial pivoting grows like the order, which is why HPL
// divides by that. LAPACK's tests, which do not, stop at small orders.
double lu_growth(Index order) { return std::max(1.0, static_cast<double>(order) / 1000); }

Sketch swap_rows(Direction direction, std::span<const Index> pivots, Sketch x) {
  for (Index step = 0; step < std::ssize(pivots); ++step) {
    const Index row = direction == Direction::forward ? step : std::ssize(pivots) - 1 - step;
    for (Index j = 0; j < x.columns; ++j) {
      if (pivots[row] > row && pivots[row] <= x.rows) {
        std::swap(x(row, j), x(pivots[row] - 1, j));
      } else {
        x(row, j) = std::numeric_limits<Wide>::quiet_NaN();
      }
    }
  }
  return x;
}

Check satisfies(const View& x, const Formula& product, const Formula& expected) {
  const Sketch v = probes(x.columns());
  return [=, before = expected(v)] { return mismatch(product(v), before, x); };
}

Check becomes(const View& result, const Formula& expected) {
  const Formula itself = [=](const Sketch& v) { return result * v; };
  return satisfies(result, itself, expected);
}

Check is_factored(const View& a, const Formula& product, double growth) {
  const Sketch v = probes(a.columns());
  const Wide allowance = growth * root(std::max(a.rows(), a.columns()));
  return [=, before = a * v] {
    return in_epsilons(distance(product(v), before), before.bound * allowance, a);
  };
}

// A stable inversion makes only one of the two residuals small, and which depends on the method.
Check is_inverted(const View& a, const View& inverse, double growth) {
  const Sketch v = probes(a.columns());
  return [=, left = a * v, right = adjoint(a) * v] {
    const double first = mismatch(inverse * left, v, a);
    return std::min(first, mismatch(adjoint(inverse) * right, v, a)) / growth;
  };
}

Check is_solved(const View& a, const Restore& restore, const View& b, const View& x,
                double growth) {
  const Sums sums(b);
  return [=, wanted = b * sums.weights] {
    restore();
    const Wide norm = norm_of(Norm::one, a) * growth;
    const std::vector<Wide> x_norms = sums.bounds(Norm::one, x);
    const auto scale = [&](Index j) { return norm * x_norms[j]; };
    return worst_column(Norm::one, wanted - a * (x * sums.weights), scale, a);
  };
}

Check is_least_squares(const View& a, const Restore& restore, const View& b, const View& x) {
  const auto [least, most] = std::minmax({a.rows(), a.columns()});
  if (least == 0) return becomes(x, [=](const Sketch& v) { return 0.0 * (x * v); });
  // A Frobenius norm brings the root of the shorter side; this makes it that of the longer.
  const Wide allowance = root(most / least);
  const Sums sums(b);
  return [=, wanted = b * sums.weights, b_norms = sums.bounds(Norm::frobenius, b)] {
    const auto l = a.rows() < a.columns() ? std::optional(unit_triangle(a)) : std::nullopt;
    restore();
    const Wide norm = norm_of(Norm::frobenius, a);
    const std::vector<Wide> x_norms = sums.bounds(Norm::frobenius, x);
    const Sketch solution = x * sums.weights;
    // LAPACK gives zeros for a matrix of zeros, which solves nothing.
    if (norm == 0) return in_epsilons(norm_of(Norm::frobenius, x), 1, a);
    const Sketch r = wanted - a * solution;
    const bool tall = a.rows() > a.columns();
    const auto scale = [&](Index j) {
      return allowance * (tall ? norm : 1) * (norm * x_norms[j] + b_norms[j]);
    };
    const double residual = worst_column(Norm::frobenius, tall ? adjoint(a) * r : r, scale, a);
    return l ? worse(residual, outside_row_space(a, norm, *l, solution, x_norms)) : residual;
  };
}

Check is_orthonormal(Index rows, Index columns, const Formula& gram, const Matrix& like) {
  return [=] {
    const Sketch v = probes(columns);
    return in_epsilons(distance(gram(v), v), root(rows) * root(columns), like);
  };
}

// D Q from = D to, and (D Q) (D Q)^H = D D^H. Neither needs Q.
Check is_rotated(const View& d, const Sketch& from, const Sketch& to) {
  const Sketch v = probes(d.rows());
  const auto allowance = static_cast<double>(root(1 + d.columns() / (d.rows() + 1)));
  return [=, image = d * to, gram = d * (adjoint(d) * v)] {
    const double first = mismatch(d * from, image, d);
    return worse(first, mismatch(d * (adjoint(d) * v), gram, d) / allowance);
  };
}

Check both(const Check& first, const Check& second) {
  return [=] {
    const double residual = first();
    return worse(residual, second());
  };
}

double norm_residual(Norm norm, const View& a, double found) {
  const Wide expected = norm_of(norm, a);
  const Wide largest = is_single(a.matrix.precision()) ? std::numeric_limits<float>::max()
                                                       : std::numeric_limits<double>::max();
  if (expected > largest && found > largest) return 0;
  const Wide allowance = norm == Norm::max ? 1 : root(std::max(a.rows(), a.columns()));
  return in_epsilons(std::abs(found - expected), expected * allowance, a);
}

double laset_residual(const View& a, Number off_diagonal, Number diagonal) {
  double worst = 0;
  a.matrix.read(a.part, [&](const Block& block) {
    block.for_each([&](Index row, Index column, Number entry) {
      const Number expected = row == column ? diagonal : off_diagonal;
      if (entry == expected || !contains(a.part, row, column)) return;
      worst = worse(worst, in_epsilons(std::abs(entry - expected), std::abs(expected), a));
    });
  });
  return static_cast<double>(worst_over_ranks(a.matrix.context(), worst));
}

}  // namespace furl::la::tool
