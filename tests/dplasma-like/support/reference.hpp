// Plain loops on whole matrices, against which the library is checked. They use no BLAS.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <random>
#include <tuple>
#include <vector>

#include <furl/furl.hpp>
#include <furl/la/types.hpp>

namespace furl::la::test {

using Scalars = std::tuple<float, double, std::complex<float>, std::complex<double>>;
using Number = std::complex<double>;

constexpr double residual_limit = 30;
constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

/// All the ranks that the test was started on. Every one runs the same tests in the same order.
inline Context& world() {
  static Context context({.threads = 2});
  return context;
}

struct Dense {
  Dense(Index row_count, Index column_count)
      : rows(row_count), columns(column_count), entries(rows * columns) {}

  template <Scalar T>
  explicit Dense(const TiledMatrix<T>& matrix) : rows(matrix.m), columns(matrix.n) {
    for (const T& entry : matrix.gather()) entries.emplace_back(entry);
  }

  Number& operator()(Index i, Index j) { return entries[i + j * rows]; }
  Number operator()(Index i, Index j) const { return entries[i + j * rows]; }
  bool operator==(const Dense& other) const = default;

  Index rows;
  Index columns;
  std::vector<Number> entries;
};

template <Scalar T>
T as(Number value) {
  // Volatile, or GCC 12's vectoriser drops the rounding when the parts are widened again.
  const volatile auto real = static_cast<Real<T>>(value.real());
  const volatile auto imaginary = static_cast<Real<T>>(value.imag());
  if constexpr (std::same_as<T, Real<T>>) {
    return real;
  } else {
    return {real, imaginary};
  }
}

template <Scalar T>
void assign(TiledMatrix<T>& matrix, const Dense& values) {
  matrix.fill([&](Index i, Index j) { return as<T>(values(i, j)); });
}

template <Scalar T>
TiledMatrix<T> distribute(const Dense& values, MatrixSpec spec, Context& context = world()) {
  spec.rows = values.rows;
  spec.columns = values.columns;
  TiledMatrix<T> matrix(context, spec);
  assign(matrix, values);
  return matrix;
}

/// Entries that T holds exactly.
template <Scalar T>
Dense random_matrix(Index rows, Index columns) {
  std::mt19937 engine(rows + 1000 * columns);
  std::uniform_real_distribution<double> uniform(-1, 1);
  Dense a(rows, columns);
  for (Number& entry : a.entries) entry = as<T>({uniform(engine), uniform(engine)});
  return a;
}

template <Scalar T>
Dense positive_definite(Index n) {
  Dense a = random_matrix<T>(n, n);
  for (Index j = 0; j < n; ++j) {
    a(j, j) = std::ceil(3 * std::sqrt(n));
    for (Index i = 0; i < j; ++i) a(i, j) = std::conj(a(j, i));
  }
  return a;
}

inline bool in_triangle(Uplo uplo, Index i, Index j) {
  return uplo == Uplo::lower ? i >= j : i <= j;
}

Dense with_other_triangle(Dense a, Uplo uplo, Number value);

Dense adjoint(const Dense& a);

/// c - a b.
Dense minus_product(Dense c, const Dense& a, const Dense& b);

Dense transpose(const Dense& a);
Dense with_op(Op op, const Dense& a);
Dense identity(Index rows, Index columns);
Dense block_of(const Dense& a, Index row, Index column, Index rows, Index columns);
/// The trapezoid, with zeros in the other.
Dense triangle_of(const Dense& a, Uplo uplo, Diag diag = Diag::non_unit);

Dense operator*(const Dense& a, const Dense& b);
Dense operator*(Number factor, Dense a);
Dense operator+(Dense a, const Dense& b);
Dense operator-(Dense a, const Dense& b);

/// The 1-norm, or NaN if there is any.
double norm(const Dense& a);

/// One of the context's statistics, summed over its ranks.
Index total(Context& context, Index Statistics::*count);

/// Ways to deal out tiles of that size, for world(): every grid, super-tiles, LAPACK's layout and
/// an owner function.
std::vector<MatrixSpec> distributions(Index tile);

template <Scalar T>
double in_epsilons(double error, double scale) {
  return error == 0 ? 0 : error / scale / std::numeric_limits<Real<T>>::epsilon();
}

/// |A - L L^H| / (|A| eps): LAPACK's measure, without its allowance for the order.
template <Scalar T>
double factor_residual(const Dense& a, Uplo uplo, const Dense& factored) {
  const Dense triangle = with_other_triangle(factored, uplo, 0);
  const Dense l = uplo == Uplo::lower ? triangle : adjoint(triangle);
  return in_epsilons<T>(norm(minus_product(a, l, adjoint(l))), norm(a));
}

/// |B - A X| / (|A| |X| eps).
template <Scalar T>
double solve_residual(const Dense& a, const Dense& x, const Dense& b) {
  return in_epsilons<T>(norm(minus_product(b, a, x)), norm(a) * norm(x));
}

}  // namespace furl::la::test
