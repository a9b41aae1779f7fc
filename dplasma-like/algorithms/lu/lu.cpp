#include <fmt/core.h>

#include <algorithm>

#include <furl/la/blas.hpp>
#include <furl/la/cholesky.hpp>
#include <furl/la/lu.hpp>

#include "algorithms/aligned.hpp"
#include "algorithms/arguments.hpp"
#include "algorithms/lu/exchanges.hpp"
#include "getrf.jdf.hpp"
#include "getrf_nopiv.jdf.hpp"
#include "kernels/scalars.hpp"

namespace furl::la {
namespace {

void check_pivot_count(const Require& require, std::span<const Index> pivots, Index order) {
  require.that(
      pivots.empty() || std::ssize(pivots) == order,
      fmt::format("pivots must have {} entries, as a has rows, but has {}", order, pivots.size()));
}

template <Scalar T>
FactorStatus factor(Context& context, TiledMatrix<T>& a, Pivots& pivots) {
  pivots.assign(std::min(a.m, a.n), 0);
  Breakdown breakdown;
  context.run(GetrfGraph<T>(a, pivots.data(), breakdown, View(a).period()));
  context.all_reduce(pivots, Reduction::sum);
  for (Index i = 0; i < std::ssize(pivots); ++i) pivots[i] += i / a.mb * a.mb + 1;
  lu::exchange_behind(context, pivots, a);
  return breakdown.status(context);
}

template <Scalar T>
void solve(Context& context, Op op, const TiledMatrix<T>& a, std::span<const Index> pivots,
           TiledMatrix<T>& b) {
  if (op == Op::none) {
    lu::exchange<T>(context, Direction::forward, pivots, b);
    trsm(context, Side::left, Uplo::lower, op, Diag::unit, 1, a, b);
    trsm(context, Side::left, Uplo::upper, op, Diag::non_unit, 1, a, b);
  } else {
    trsm(context, Side::left, Uplo::upper, op, Diag::non_unit, 1, a, b);
    trsm(context, Side::left, Uplo::lower, op, Diag::unit, 1, a, b);
    lu::exchange<T>(context, Direction::backward, pivots, b);
  }
}

// One block column of X L = U^-1, given those to its right. X takes the place of both L and U^-1,
// so that part of L is first moved to `spare`.
template <Scalar T>
void invert_columns(Context& context, TiledMatrix<T>& a, Index first, Index width,
                    TiledMatrix<T>& spare) {
  const Index end = first + width;
  auto l = spare.submatrix(first, 0, a.n - first, width);
  lacpy(context, Part::lower, a.submatrix(first, first, a.n - first, width), l);
  auto under_diagonal = a.submatrix(first + 1, first, a.n - first - 1, width);
  laset(context, Part::lower, 0, 0, under_diagonal);
  auto x = a.submatrix(0, first, a.n, width);
  if (end < a.n) {
    gemm(context, Op::none, Op::none, -1, a.submatrix(0, end, a.n, a.n - end),
         l.submatrix(width, 0, a.n - end, width), 1, x);
  }
  trsm(context, Side::right, Uplo::lower, Op::none, Diag::unit, 1, l.submatrix(0, 0, width, width),
       x);
}

template <Scalar T>
FactorStatus invert(Context& context, TiledMatrix<T>& a, std::span<const Index> pivots) {
  // A wider block column would take more memory, and a narrower one would give fewer tasks at once.
  const Index width = std::min(a.n, a.nb * std::max<Index>(a.nt / 16, 1));
  MatrixSpec spec = a.spec();
  spec.columns = width;
  TiledMatrix<T> spare(context, spec);
  const FactorStatus status = trtri(context, Uplo::upper, Diag::non_unit, a);
  if (!status.ok() || a.n == 0) return status;
  for (Index first = (a.n - 1) / width * width; first >= 0; first -= width) {
    invert_columns(context, a, first, std::min(width, a.n - first), spare);
  }
  lu::exchange(context, Direction::backward, pivots, View<T>(a).transposed_if(true));
  return status;
}

}  // namespace

template <Scalar T>
FactorStatus getrf(Context& context, TiledMatrix<T>& a, Pivots& pivots) {
  check_arguments(context, {"getrf"}, {}, {{"a", a}}, [&](const Require& require) {
    require.square_tiles({"a", a});
  });
  return on_aligned([&](auto& whole) { return factor(context, whole, pivots); }, a);
}

template <Scalar T>
FactorStatus getrf_nopiv(Context& context, TiledMatrix<T>& a) {
  check_arguments(context, {"getrf_nopiv"}, {}, {{"a", a}}, [&](const Require& require) {
    require.square_tiles({"a", a});
  });
  Breakdown breakdown;
  on_aligned([&](auto& whole) { context.run(GetrfNopivGraph<T>(whole, breakdown)); }, a);
  return breakdown.status(context);
}

template <Scalar T>
void getrs(Context& context, Op op, const TiledMatrix<T>& a, std::span<const Index> pivots,
           TiledMatrix<T>& b) {
  const Call call{"getrs", {{"op", op}, {"pivots", std::as_bytes(pivots)}}};
  check_arguments(context, call, {{"a", a}}, {{"b", b}}, [&](const Require& require) {
    require.system({"a", a}, {"b", b});
    check_pivot_count(require, pivots, a.m);
    lu::check_pivots(require, pivots, a.m);
  });
  on_aligned([&](auto& factors, auto& x) { solve(context, op, factors, pivots, x); }, a, b);
}

template <Scalar T>
FactorStatus gesv(Context& context, TiledMatrix<T>& a, Pivots& pivots, TiledMatrix<T>& b) {
  check_arguments(context, {"gesv"}, {}, {{"a", a}, {"b", b}}, [&](const Require& require) {
    require.system({"a", a}, {"b", b});
  });
  const auto both = [&](TiledMatrix<T>& factors, TiledMatrix<T>& x) {
    const FactorStatus status = factor(context, factors, pivots);
    if (status.ok()) solve(context, Op::none, factors, pivots, x);
    return status;
  };
  return on_aligned(both, a, b);
}

template <Scalar T>
FactorStatus gesv(Context& context, TiledMatrix<T>& a, TiledMatrix<T>& b) {
  Pivots pivots;
  return gesv(context, a, pivots, b);
}

template <Scalar T>
FactorStatus getri(Context& context, TiledMatrix<T>& a, std::span<const Index> pivots) {
  const Call call{"getri", {{"pivots", std::as_bytes(pivots)}}};
  check_arguments(context, call, {}, {{"a", a}}, [&](const Require& require) {
    require.square({"a", a});
    check_pivot_count(require, pivots, a.m);
    lu::check_pivots(require, pivots, a.m);
  });
  return on_aligned([&](auto& whole) { return invert(context, whole, pivots); }, a);
}

#define FURL_INSTANTIATE(T)                                                        \
  template FactorStatus getrf(Context&, TiledMatrix<T>&, Pivots&);                 \
  template FactorStatus getrf_nopiv(Context&, TiledMatrix<T>&);                    \
  template void getrs(Context&, Op, const TiledMatrix<T>&, std::span<const Index>, \
                      TiledMatrix<T>&);                                            \
  template FactorStatus gesv(Context&, TiledMatrix<T>&, Pivots&, TiledMatrix<T>&); \
  template FactorStatus gesv(Context&, TiledMatrix<T>&, TiledMatrix<T>&);          \
  template FactorStatus getri(Context&, TiledMatrix<T>&, std::span<const Index>);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la
