// p?potrf, p?potri, p?potrs and p?posv.
#include <furl/la/cholesky.hpp>

#include "drop_in/letters.hpp"
#include "scalapack/factors.hpp"

namespace furl::scalapack {
namespace {

/// `Routine` is la::potrf or la::potri.
template <Scalar T, auto Routine>
Outcome on_triangle(const Entry& entry, Letter uplo_letter, Int n, T* a, Int ia, Int ja, Int desc_a,
                    int* info) {
  Call<T> call(entry, Judge::Level::scalapack, desc_a);
  const la::Uplo uplo = call.option(drop_in::uplo_named(*uplo_letter));
  const Window triangle = window_to_factor<T>(call, {a, ia, ja, desc_a}, *n, *n);
  return call.serve(la::Family::cholesky, triangle, *n, [&] {
    TiledMatrix<T>& matrix = call.update(triangle, part_of(uplo));
    *info = info_of(Routine(call.begin(), uplo, matrix));
  });
}

/// With a const `A` it is potrs, and otherwise posv.
template <Scalar T, typename A>
Outcome solve(const Entry& entry, Letter uplo_letter, Int n, Int count, A* a, Int ia, Int ja,
              Int desc_a, T* b, Int ib, Int jb, Int desc_b, int* info) {
  Call<T> call(entry, Judge::Level::scalapack, desc_a);
  const la::Uplo uplo = call.option(drop_in::uplo_named(*uplo_letter));
  const Window triangle = window_to_factor<A>(call, {a, ia, ja, desc_a}, *n, *n);
  const Window sides = window_of_sides<T>(call, triangle, {b, ib, jb, desc_b}, *n, *count);
  return call.serve(la::Family::cholesky, triangle, std::is_const_v<A> ? std::min(*n, *count) : *n,
                    [&] {
                      TiledMatrix<T>& x = call.update(sides);
                      if constexpr (std::is_const_v<A>) {
                        const TiledMatrix<T>& factor = call.read(triangle, part_of(uplo));
                        la::potrs(call.begin(), uplo, factor, x);
                        *info = 0;
                      } else {
                        TiledMatrix<T>& matrix = call.update(triangle, part_of(uplo));
                        *info = info_of(la::posv(call.begin(), uplo, matrix, x));
                      }
                    });
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses)
#define FURL_ON_TRIANGLE(NAME, T, ROUTINE)                                              \
  FURL_EXPORT NAME(Letter uplo, Int n, T* a, Int ia, Int ja, Int desc_a, int* info) {   \
    FURL_INTERCEPT((on_triangle<T, la::ROUTINE<T>>), uplo, n, a, ia, ja, desc_a, info); \
  }
#define FURL_POTRF(NAME, T) FURL_ON_TRIANGLE(NAME, T, potrf)
#define FURL_POTRI(NAME, T) FURL_ON_TRIANGLE(NAME, T, potri)

#define FURL_SOLVE(NAME, T, A)                                                                    \
  FURL_EXPORT NAME(Letter uplo, Int n, Int count, A* a, Int ia, Int ja, Int desc_a, T* b, Int ib, \
                   Int jb, Int desc_b, int* info) {                                               \
    FURL_INTERCEPT((solve<T, A>), uplo, n, count, a, ia, ja, desc_a, b, ib, jb, desc_b, info);    \
  }
#define FURL_POTRS(NAME, T) FURL_SOLVE(NAME, T, const T)
#define FURL_POSV(NAME, T) FURL_SOLVE(NAME, T, T)

FURL_IN_EACH_PRECISION(FURL_POTRF, p, potrf)
FURL_IN_EACH_PRECISION(FURL_POTRI, p, potri)
FURL_IN_EACH_PRECISION(FURL_POTRS, p, potrs)
FURL_IN_EACH_PRECISION(FURL_POSV, p, posv)
// NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)

}  // namespace furl::scalapack
