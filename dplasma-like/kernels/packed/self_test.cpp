// Small integers make every sum exact in any order, so the results must equal those of plain loops.
#include <vector>

#include "kernels/packed/routines.hpp"
#include "kernels/scalars.hpp"

namespace furl::la::packed {
namespace {

template <Scalar T>
struct Sample {
  Sample(Index rows, Index columns, Index seed) : entries(rows * columns), shape{rows, columns} {
    for (Index i = 0; i < std::ssize(entries); ++i) {
      entries[i] = from_parts<T>(static_cast<double>((i * i + seed) % 7 - 3),
                                 static_cast<double>((i + seed) % 5 - 2));
    }
  }

  Tile<T> tile() { return {entries.data(), shape.first, shape.second, shape.first}; }

  std::vector<T> entries;
  std::pair<Index, Index> shape;
};

template <Scalar T>
T entry(Op op, Tile<const T> a, Index i, Index j) {
  return op == Op::none ? a(i, j) : conjugate(a(j, i));
}

// c += op(a) op(b).
template <Scalar T>
void add_product(Op op, ConstTile<T> a, ConstTile<T> b, Tile<T> c) {
  for (Index j = 0; j < c.columns; ++j) {
    for (Index p = 0; p < (op == Op::none ? b.rows : b.columns); ++p) {
      for (Index i = 0; i < c.rows; ++i) c(i, j) += entry(op, a, i, p) * entry(op, b, p, j);
    }
  }
}

template <Scalar T>
bool multiplies(const Kernels<T>& kernels, Op op, Index rows, T beta) {
  const Index columns = kernels->patch_columns + 1;
  const Index depth = std::max(kernels->lanes, fetch_period) + 1;
  Sample<T> a = op == Op::none ? Sample<T>(rows, depth, 1) : Sample<T>(depth, rows, 1);
  Sample<T> b = op == Op::none ? Sample<T>(depth, columns, 2) : Sample<T>(columns, depth, 2);
  Sample<T> c(rows, columns, 3);
  Sample<T> expected = c;
  for (T& value : expected.entries) value *= beta;
  add_product<T>(op, a.tile(), b.tile(), expected.tile());
  gemm<T>(kernels, op, op, 1, a.tile(), b.tile(), beta, c.tile());
  return c.entries == expected.entries;
}

template <Scalar T>
bool solves(const Kernels<T>& kernels, Uplo uplo) {
  const Index order = kernels->patch_columns + 1;
  Sample<T> l(order, order, 1);
  for (Index j = 0; j < order; ++j) {
    for (Index i = 0; i <= j; ++i)
      (uplo == Uplo::lower ? l.tile()(i, j) : l.tile()(j, i)) = i == j ? 2 : 0;
  }
  Sample<T> x(order, kernels->band_rows, 2);
  Sample<T> b = x;
  std::ranges::fill(b.entries, T{});
  add_product<T>(Op::none, l.tile(), x.tile(), b.tile());
  trsm<T>(kernels, Side::left, uplo, Op::none, Diag::non_unit, l.tile(), b.tile());
  return b.entries == x.entries;
}

// Each changes `a`, `x` or `y` for the next.
template <Scalar T>
bool works_on_columns(const Kernels<T>& kernels) {
  const Index rows = kernels->band_rows + 1;
  constexpr Index columns = 5;
  Sample<T> a(rows, columns, 1);
  Sample<T> x(columns, 1, 2);
  Sample<T> y(rows, 1, 3);
  Sample<T> expected_a = a;
  Sample<T> expected_x = x;
  Sample<T> expected_y = y;
  const Tile<T> row_of_x{x.entries.data(), 1, columns, 1};
  add_product<T>(Op::none, y.tile(), row_of_x, expected_a.tile());
  kernels->add_multiples(y.entries.data(), x.entries.data(), a.tile());
  add_product<T>(Op::none, a.tile(), x.tile(), expected_y.tile());
  kernels->add_combination(a.tile(), x.entries.data(), y.entries.data());
  for (Index j = 0; j < columns; ++j) {
    expected_x.entries[j] = 0;
    for (Index i = 0; i < rows; ++i)
      expected_x.entries[j] += conjugate(a.tile()(i, j)) * y.entries[i];
  }
  kernels->dots(a.tile(), y.entries.data(), x.entries.data());
  Sample<T> addend = a;
  for (T& value : expected_a.entries) value += value;
  kernels->add(addend.tile(), a.tile());
  return a.entries == expected_a.entries && x.entries == expected_x.entries &&
         y.entries == expected_y.entries;
}

}  // namespace

template <Scalar T>
bool passes_self_test(const Kernels<T>& kernels) {
  for (Index rows = kernels->lanes; rows <= kernels->band_rows; rows += kernels->lanes) {
    for (const int beta : {0, 1, 2}) {
      if (!multiplies<T>(kernels, beta == 1 ? Op::adjoint : Op::none, rows,
                         static_cast<Real<T>>(beta)))
        return false;
    }
  }
  return solves(kernels, Uplo::lower) && solves(kernels, Uplo::upper) && works_on_columns(kernels);
}

#define FURL_INSTANTIATE(T) template bool passes_self_test(const Kernels<T>&);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la::packed
