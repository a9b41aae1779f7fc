// Solvers that factor in single precision and refine the solution to double, for `double` and
// `std::complex<double>`. types.hpp has the rules for all arguments.
#pragma once

#include <furl/la/types.hpp>

namespace furl::la {

template <typename T>
concept DoubleScalar = Scalar<T> && std::same_as<Real<T>, double>;

/// Why a system was solved in double precision after all.
enum class Fallback {
  none,
  overflow,              ///< `a` overflows single precision, or `a` or `b` is not finite.
  factorisation_failed,  ///< In single precision.
  stalled,               ///< The refinement did not converge.
};

/// `info` is that of the factorisation in double precision, if there was one.
struct RefinementStatus : FactorStatus {
  int iterations = 0;  ///< Corrections that were made, also before a fallback.
  Fallback fallback = Fallback::none;
};

/// Sets `x` to the solution of A X = B. `a` is unchanged, unless a fallback left its factors there.
/// If `info` is not 0, `x` holds no solution.
template <DoubleScalar T>
[[nodiscard]] RefinementStatus gesv_mixed(Context& context, TiledMatrix<T>& a,
                                          const TiledMatrix<T>& b, TiledMatrix<T>& x);

/// The same for a Hermitian positive definite A.
template <DoubleScalar T>
[[nodiscard]] RefinementStatus posv_mixed(Context& context, Uplo uplo, TiledMatrix<T>& a,
                                          const TiledMatrix<T>& b, TiledMatrix<T>& x);

}  // namespace furl::la
