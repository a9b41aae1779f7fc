#include <furl/la/blas.hpp>
#include <furl/la/cholesky.hpp>

#include "algorithms/aligned.hpp"
#include "algorithms/arguments.hpp"
#include "algorithms/cholesky/diagonal.hpp"
#include "diagonal.jdf.hpp"
#include "kernels/scalars.hpp"
#include "potrf.jdf.hpp"

namespace furl::la {
namespace {

void check_system(const Require& require, const Argument& a, const Argument& b) {
  require.square(a);
  require.same(rows(a), rows(b));
}

template <Scalar T>
FactorStatus factor(Context& context, Uplo uplo, TiledMatrix<T>& a) {
  Breakdown breakdown;
  context.run(PotrfGraph<T>(View(a).transposed_if(uplo == Uplo::upper), breakdown));
  return breakdown.status(context);
}

template <Scalar T>
void substitute(Context& context, Uplo uplo, const TiledMatrix<T>& a, TiledMatrix<T>& b) {
  const bool is_lower = uplo == Uplo::lower;
  trsm(context, Side::left, uplo, is_lower ? Op::none : Op::adjoint, Diag::non_unit, 1, a, b);
  trsm(context, Side::left, uplo, is_lower ? Op::adjoint : Op::none, Diag::non_unit, 1, a, b);
}

}  // namespace

template <Scalar T>
Index first_zero_on_diagonal(Context& context, const TiledMatrix<T>& a) {
  Breakdown zeros;
  context.run(DiagonalGraph<T>(a, zeros));
  return zeros.status(context).info;
}

template <Scalar T>
FactorStatus potrf(Context& context, Uplo uplo, TiledMatrix<T>& a) {
  check_arguments(context, "potrf", {}, {{"a", a}}, [&](const Require& require) {
    require.square({"a", a});
  });
  return on_aligned([&](auto& aligned) { return factor(context, uplo, aligned); }, a);
}

template <Scalar T>
void potrs(Context& context, Uplo uplo, const TiledMatrix<T>& a, TiledMatrix<T>& b) {
  check_arguments(context, "potrs", {{"a", a}}, {{"b", b}}, [&](const Require& require) {
    check_system(require, {"a", a}, {"b", b});
  });
  on_aligned([&](auto&... aligned) { substitute(context, uplo, aligned...); }, a, b);
}

template <Scalar T>
FactorStatus posv(Context& context, Uplo uplo, TiledMatrix<T>& a, TiledMatrix<T>& b) {
  check_arguments(context, "posv", {}, {{"a", a}, {"b", b}}, [&](const Require& require) {
    check_system(require, {"a", a}, {"b", b});
  });
  const auto solve = [&](TiledMatrix<T>& aligned_a, TiledMatrix<T>& aligned_b) {
    const FactorStatus status = factor(context, uplo, aligned_a);
    if (status.ok()) substitute(context, uplo, aligned_a, aligned_b);
    return status;
  };
  return on_aligned(solve, a, b);
}

#define FURL_INSTANTIATE(T)                                                    \
  template Index first_zero_on_diagonal(Context&, const TiledMatrix<T>&);      \
  template FactorStatus potrf(Context&, Uplo, TiledMatrix<T>&);                \
  template void potrs(Context&, Uplo, const TiledMatrix<T>&, TiledMatrix<T>&); \
  template FactorStatus posv(Context&, Uplo, TiledMatrix<T>&, TiledMatrix<T>&);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la
