#include <furl/la/blas.hpp>
#include <furl/la/cholesky.hpp>

#include "algorithms/aligned.hpp"
#include "algorithms/arguments.hpp"
#include "algorithms/cholesky/diagonal.hpp"
#include "diagonal.jdf.hpp"
#include "inverse.jdf.hpp"
#include "kernels/scalars.hpp"
#include "potrf.jdf.hpp"

namespace furl::la {
namespace {

void check_square(Context& context, const Call& call, const Argument& a) {
  check_arguments(context, call, {}, {a}, [&](const Require& require) { require.square(a); });
}

// The graphs know only the lower triangle.
template <Scalar T>
View<T> as_lower(Uplo uplo, const TiledMatrix<T>& a) {
  return View(a).transposed_if(uplo == Uplo::upper);
}

template <Scalar T>
FactorStatus factor(Context& context, Uplo uplo, TiledMatrix<T>& a) {
  Breakdown breakdown;
  context.run(PotrfGraph<T>(as_lower(uplo, a), breakdown));
  return breakdown.status(context);
}

template <Scalar T>
void substitute(Context& context, Uplo uplo, const TiledMatrix<T>& a, TiledMatrix<T>& b) {
  const bool is_lower = uplo == Uplo::lower;
  trsm(context, Side::left, uplo, is_lower ? Op::none : Op::adjoint, Diag::non_unit, 1, a, b);
  trsm(context, Side::left, uplo, is_lower ? Op::adjoint : Op::none, Diag::non_unit, 1, a, b);
}

// Of inverse.jdf.
struct Stages {
  bool inverts = false;
  bool squares = false;
};

template <Scalar T>
FactorStatus run_stages(Context& context, Stages stages, Uplo uplo, Diag diag, TiledMatrix<T>& a) {
  if (stages.inverts && diag == Diag::non_unit) {
    if (const Index zero = first_zero_on_diagonal(context, a); zero != 0) return {zero};
  }
  const auto run = [&](TiledMatrix<T>& aligned) {
    context.run(
        InverseGraph<T>(as_lower(uplo, aligned), {uplo, diag}, stages.inverts, stages.squares));
  };
  on_aligned(run, a);
  return {};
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
  check_square(context, {"potrf", {{"uplo", uplo}}}, {"a", a});
  return on_aligned([&](auto& aligned) { return factor(context, uplo, aligned); }, a);
}

template <Scalar T>
void potrs(Context& context, Uplo uplo, const TiledMatrix<T>& a, TiledMatrix<T>& b) {
  const Call call{"potrs", {{"uplo", uplo}}};
  check_arguments(context, call, {{"a", a}}, {{"b", b}}, [&](const Require& require) {
    require.system({"a", a}, {"b", b});
  });
  on_aligned([&](auto&... aligned) { substitute(context, uplo, aligned...); }, a, b);
}

template <Scalar T>
FactorStatus posv(Context& context, Uplo uplo, TiledMatrix<T>& a, TiledMatrix<T>& b) {
  const Call call{"posv", {{"uplo", uplo}}};
  check_arguments(context, call, {}, {{"a", a}, {"b", b}}, [&](const Require& require) {
    require.system({"a", a}, {"b", b});
  });
  const auto solve = [&](TiledMatrix<T>& aligned_a, TiledMatrix<T>& aligned_b) {
    const FactorStatus status = factor(context, uplo, aligned_a);
    if (status.ok()) substitute(context, uplo, aligned_a, aligned_b);
    return status;
  };
  return on_aligned(solve, a, b);
}

template <Scalar T>
FactorStatus trtri(Context& context, Uplo uplo, Diag diag, TiledMatrix<T>& a) {
  check_square(context, {"trtri", {{"uplo", uplo}, {"diag", diag}}}, {"a", a});
  return run_stages(context, {.inverts = true}, uplo, diag, a);
}

template <Scalar T>
void lauum(Context& context, Uplo uplo, TiledMatrix<T>& a) {
  check_square(context, {"lauum", {{"uplo", uplo}}}, {"a", a});
  run_stages(context, {.squares = true}, uplo, Diag::non_unit, a);
}

template <Scalar T>
FactorStatus potri(Context& context, Uplo uplo, TiledMatrix<T>& a) {
  check_square(context, {"potri", {{"uplo", uplo}}}, {"a", a});
  return run_stages(context, {.inverts = true, .squares = true}, uplo, Diag::non_unit, a);
}

#define FURL_INSTANTIATE(T)                                                    \
  template Index first_zero_on_diagonal(Context&, const TiledMatrix<T>&);      \
  template FactorStatus potrf(Context&, Uplo, TiledMatrix<T>&);                \
  template void potrs(Context&, Uplo, const TiledMatrix<T>&, TiledMatrix<T>&); \
  template FactorStatus trtri(Context&, Uplo, Diag, TiledMatrix<T>&);          \
  template void lauum(Context&, Uplo, TiledMatrix<T>&);                        \
  template FactorStatus potri(Context&, Uplo, TiledMatrix<T>&);                \
  template FactorStatus posv(Context&, Uplo, TiledMatrix<T>&, TiledMatrix<T>&);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la
