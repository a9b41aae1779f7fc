// Langou and others, "Exploiting the performance of 32 bit floating point arithmetic in obtaining
// 64 bit accuracy" (2006), as in LAPACK's dsgesv and dsposv.
#include <algorithm>
#include <vector>

#include <furl/la/blas.hpp>
#include <furl/la/cholesky.hpp>
#include <furl/la/lu.hpp>
#include <furl/la/mixed.hpp>

#include "algorithms/aligned.hpp"
#include "algorithms/arguments.hpp"
#include "algorithms/mixed/convergence.hpp"
#include "algorithms/mixed/precisions.hpp"

namespace furl::la {
namespace {

// The steps that depend on the kind of matrix. `factor` and `substitute` get the single copy.
struct General {
  Context& context;
  Pivots pivots{};

  static Structure structure() { return {}; }
  FactorStatus factor(auto& a) { return getrf(context, a, pivots); }
  void substitute(const auto& a, auto& b) { getrs(context, Op::none, a, pivots, b); }
  void subtract_product(const auto& a, const auto& x, auto& r) {
    gemm(context, Op::none, Op::none, -1, a, x, 1, r);
  }
  FactorStatus solve(auto& a, auto& b) { return gesv(context, a, b); }
};

struct PositiveDefinite {
  Context& context;
  Uplo uplo;

  [[nodiscard]] Structure structure() const { return {part_of(uplo), Symmetry::hermitian}; }
  FactorStatus factor(auto& a) { return potrf(context, uplo, a); }
  void substitute(const auto& a, auto& b) { potrs(context, uplo, a, b); }
  void subtract_product(const auto& a, const auto& x, auto& r) {
    hemm(context, Side::left, uplo, -1, a, x, 1, r);
  }
  FactorStatus solve(auto& a, auto& b) { return posv(context, uplo, a, b); }
};

// In tiles, so that the triangle that is never written takes no memory.
template <Scalar U, Scalar T>
TiledMatrix<U> workspace_like(const TiledMatrix<T>& a) {
  MatrixSpec spec = a.spec();
  spec.layout = Layout::tile;
  return {a.context(), spec};
}

// Each column gets a scale of its own, since it shrinks as it converges, and at its own pace.
template <Scalar T>
void demote_columns(const TiledMatrix<T>& r, const std::vector<double>& sizes,
                    TiledMatrix<Single<T>>& single) {
  pair_columns(r, single, [&](Index j, std::span<const double> from, std::span<float> to) {
    const int exponent = exponent_of(sizes[j]);
    std::ranges::transform(from, to.begin(), [=](double entry) {
      return static_cast<float>(std::ldexp(entry, -exponent));
    });
  });
}

template <Scalar T>
void add_correction(const TiledMatrix<Single<T>>& correction, const std::vector<double>& sizes,
                    const Demoted& a, const Convergence& convergence, TiledMatrix<T>& x) {
  pair_columns(correction, x, [&](Index j, std::span<const float> from, std::span<double> to) {
    if (convergence.has_converged(j)) return;
    const int exponent = exponent_of(sizes[j]) - a.exponent;
    std::ranges::transform(from, to, to.begin(), [=](double change, double entry) {
      return entry + std::ldexp(change, exponent);
    });
  });
}

// The first solution is a correction of zero. `a` is left as it is.
template <Scalar T, typename Method>
RefinementStatus refine(Method& method, const TiledMatrix<T>& a, const TiledMatrix<T>& b,
                        TiledMatrix<T>& x) {
  Context& context = a.context();
  std::vector<double> sizes = column_maxima(b);
  if (!std::ranges::all_of(sizes, [](double size) { return std::isfinite(size); })) {
    return {{}, 0, Fallback::overflow};
  }
  auto factors = workspace_like<Single<T>>(a);
  const std::optional<Demoted> demoted = demote(method.structure(), a, factors);
  if (!demoted) return {{}, 0, Fallback::overflow};
  if (!method.factor(factors).ok()) return {{}, 0, Fallback::factorisation_failed};

  auto r = workspace_like<T>(x);
  auto correction = workspace_like<Single<T>>(x);
  Convergence convergence(a.n, b.n, demoted->norm);
  laset(context, Part::all, 0, 0, x);
  lacpy(context, Part::all, b, r);
  for (;;) {
    demote_columns(r, sizes, correction);
    method.substitute(factors, correction);
    add_correction(correction, sizes, *demoted, convergence, x);
    lacpy(context, Part::all, b, r);
    method.subtract_product(a, x, r);
    sizes = column_maxima(r);
    convergence.record(sizes, column_maxima(x));
    if (convergence.has_converged()) return {{}, convergence.corrections(), Fallback::none};
    if (convergence.has_stalled()) return {{}, convergence.corrections(), Fallback::stalled};
  }
}

template <Scalar T, typename Method>
RefinementStatus solve_mixed(const Call& call, Method method, TiledMatrix<T>& a,
                             const TiledMatrix<T>& b, TiledMatrix<T>& x) {
  Context& context = method.context;
  check_arguments(context, call, {{"b", b}}, {{"a", a}, {"x", x}}, [&](const Require& require) {
    require.system({"a", a}, {"b", b});
    require.same(rows({"a", a}), rows({"x", x}));
    require.same(columns({"b", b}), columns({"x", x}));
  });
  const auto solve = [&](TiledMatrix<T>& matrix, TiledMatrix<T>& solution) {
    RefinementStatus status = refine(method, matrix, b, solution);
    if (status.fallback == Fallback::none) return status;
    lacpy(context, Part::all, b, solution);
    status.info = method.solve(matrix, solution).info;
    return status;
  };
  return on_aligned(solve, a, x);
}

}  // namespace

template <DoubleScalar T>
RefinementStatus gesv_mixed(Context& context, TiledMatrix<T>& a, const TiledMatrix<T>& b,
                            TiledMatrix<T>& x) {
  return solve_mixed({"gesv_mixed"}, General{context}, a, b, x);
}

template <DoubleScalar T>
RefinementStatus posv_mixed(Context& context, Uplo uplo, TiledMatrix<T>& a, const TiledMatrix<T>& b,
                            TiledMatrix<T>& x) {
  return solve_mixed({"posv_mixed", {{"uplo", uplo}}}, PositiveDefinite{context, uplo}, a, b, x);
}

#define FURL_INSTANTIATE(T)                                                                       \
  template RefinementStatus gesv_mixed<T>(Context&, TiledMatrix<T>&, const TiledMatrix<T>&,       \
                                          TiledMatrix<T>&);                                       \
  template RefinementStatus posv_mixed<T>(Context&, Uplo, TiledMatrix<T>&, const TiledMatrix<T>&, \
                                          TiledMatrix<T>&);
FURL_INSTANTIATE(double)
FURL_INSTANTIATE(std::complex<double>)

}  // namespace furl::la
