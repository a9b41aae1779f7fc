#include "support/reference.hpp"

#include <span>
#include <stdexcept>

namespace furl::la::test {
namespace {

template <typename F>
Dense from_entries(Index rows, Index columns, F entry) {
  Dense a(rows, columns);
  for (Index j = 0; j < columns; ++j) {
    for (Index i = 0; i < rows; ++i) a(i, j) = entry(i, j);
  }
  return a;
}

void require_fit(bool fits) {
  if (!fits) throw std::logic_error("the test's matrices do not fit together");
}

}  // namespace

Dense with_other_triangle(Dense a, Uplo uplo, Number value) {
  for (Index j = 0; j < a.columns; ++j) {
    for (Index i = 0; i < a.rows; ++i) {
      if (!in_triangle(uplo, i, j)) a(i, j) = value;
    }
  }
  return a;
}

Dense adjoint(const Dense& a) {
  return from_entries(a.columns, a.rows, [&](Index i, Index j) { return std::conj(a(j, i)); });
}

Dense transpose(const Dense& a) {
  return from_entries(a.columns, a.rows, [&](Index i, Index j) { return a(j, i); });
}

Dense with_op(Op op, const Dense& a) {
  if (op == Op::none) return a;
  return op == Op::transpose ? transpose(a) : adjoint(a);
}

Dense identity(Index rows, Index columns) {
  return from_entries(rows, columns, [](Index i, Index j) { return i == j ? 1.0 : 0.0; });
}

Dense block_of(const Dense& a, Index row, Index column, Index rows, Index columns) {
  require_fit(row + rows <= a.rows && column + columns <= a.columns);
  return from_entries(rows, columns, [&](Index i, Index j) { return a(row + i, column + j); });
}

Dense triangle_of(const Dense& a, Uplo uplo, Diag diag) {
  return from_entries(a.rows, a.columns, [&](Index i, Index j) {
    if (i == j && diag == Diag::unit) return Number(1);
    return in_triangle(uplo, i, j) ? a(i, j) : Number(0);
  });
}

Dense minus_product(Dense c, const Dense& a, const Dense& b) {
  require_fit(a.columns == b.rows && c.rows == a.rows && c.columns == b.columns);
  for (Index j = 0; j < b.columns; ++j) {
    for (Index k = 0; k < a.columns; ++k) {
      const Number factor = b(k, j);
      if (factor == 0.0) continue;
      for (Index i = 0; i < a.rows; ++i) c(i, j) -= a(i, k) * factor;
    }
  }
  return c;
}

Dense operator*(const Dense& a, const Dense& b) {
  return -1.0 * minus_product(Dense(a.rows, b.columns), a, b);
}

Dense operator*(Number factor, Dense a) {
  for (Number& entry : a.entries) entry *= factor;
  return a;
}

Dense operator+(Dense a, const Dense& b) {
  require_fit(a.rows == b.rows && a.columns == b.columns);
  std::ranges::transform(a.entries, b.entries, a.entries.begin(), std::plus());
  return a;
}

Dense operator-(Dense a, const Dense& b) { return std::move(a) + -1.0 * b; }

double norm(const Dense& a) {
  double largest = 0;
  for (Index j = 0; j < a.columns; ++j) {
    double sum = 0;
    for (Index i = 0; i < a.rows; ++i) sum += std::abs(a(i, j));
    if (std::isnan(sum)) return sum;
    largest = std::max(largest, sum);
  }
  return largest;
}

Index total(Context& context, Index Statistics::*count) {
  Index sum = context.statistics().*count;
  context.all_reduce(std::span(&sum, 1), Reduction::sum);
  return sum;
}

std::vector<MatrixSpec> distributions(Index tile) {
  const int ranks = world().ranks();
  const auto scattered = [ranks](Index i, Index j) {
    return static_cast<int>((i * i + 3 * j + 1) % ranks);
  };
  std::vector<MatrixSpec> specs{{.tile_rows = tile, .grid{.super_rows = 3, .super_columns = 2}},
                                {.tile_rows = tile, .layout = Layout::lapack},
                                {.tile_rows = tile, .owner = scattered}};
  for (int rows = 1; rows <= ranks; ++rows) {
    if (ranks % rows == 0) specs.push_back({.tile_rows = tile, .grid{.rows = rows}});
  }
  return specs;
}

}  // namespace furl::la::test
