// ?potrf, ?posv, ?getrf, ?gesv and ?geqrf. Every error is left to the real library.
#include <algorithm>

#include <furl/la/cholesky.hpp>
#include <furl/la/lu.hpp>
#include <furl/la/qr.hpp>

#include "drop_in/letters.hpp"
#include "lapack/service.hpp"

namespace furl::lapack {

using drop_in::Int;
using drop_in::Letter;

namespace {

using drop_in::Entry;
using drop_in::Outcome;
using la::Family;

bool is_matrix(int rows, int columns, int ld) {
  return rows >= 0 && columns >= 0 && ld >= std::max(rows, 1);
}

void store(const la::Pivots& pivots, int* ipiv) {
  std::ranges::transform(pivots, ipiv, [](Index pivot) { return static_cast<int>(pivot); });
}

template <Scalar T>
Outcome potrf(const Entry& entry, Letter letter, Int n, T* a, Int lda, int* info) {
  const auto uplo = drop_in::uplo_named(*letter);
  if (const auto outcome = turn_away(uplo && is_matrix(*n, *n, *lda), *n)) return *outcome;
  return Service::run(entry, [&](Service& service) {
    TiledMatrix<T> matrix = service.matrix(Family::cholesky, a, *n, *n, *lda);
    *info = static_cast<int>(la::potrf(service.begin(), uplo.value(), matrix).info);
  });
}

template <Scalar T>
Outcome posv(const Entry& entry, Letter letter, Int n, Int count, T* a, Int lda, T* b, Int ldb,
             int* info) {
  const auto uplo = drop_in::uplo_named(*letter);
  const bool is_right = uplo && is_matrix(*n, *n, *lda) && is_matrix(*n, *count, *ldb);
  if (const auto outcome = turn_away(is_right, *n)) return *outcome;
  return Service::run(entry, [&](Service& service) {
    TiledMatrix<T> matrix = service.matrix(Family::cholesky, a, *n, *n, *lda);
    TiledMatrix<T> sides = service.matrix(Family::cholesky, b, *n, *count, *ldb);
    *info = static_cast<int>(la::posv(service.begin(), uplo.value(), matrix, sides).info);
  });
}

template <Scalar T>
Outcome getrf(const Entry& entry, Int m, Int n, T* a, Int lda, int* ipiv, int* info) {
  if (const auto outcome = turn_away(is_matrix(*m, *n, *lda), std::min(*m, *n))) return *outcome;
  return Service::run(entry, [&](Service& service) {
    TiledMatrix<T> matrix = service.matrix(Family::lu, a, *m, *n, *lda);
    la::Pivots pivots;
    *info = static_cast<int>(la::getrf(service.begin(), matrix, pivots).info);
    store(pivots, ipiv);
  });
}

template <Scalar T>
Outcome gesv(const Entry& entry, Int n, Int count, T* a, Int lda, int* ipiv, T* b, Int ldb,
             int* info) {
  const bool is_right = is_matrix(*n, *n, *lda) && is_matrix(*n, *count, *ldb);
  if (const auto outcome = turn_away(is_right, *n)) return *outcome;
  return Service::run(entry, [&](Service& service) {
    TiledMatrix<T> matrix = service.matrix(Family::lu, a, *n, *n, *lda);
    TiledMatrix<T> sides = service.matrix(Family::lu, b, *n, *count, *ldb);
    la::Pivots pivots;
    *info = static_cast<int>(la::gesv(service.begin(), matrix, pivots, sides).info);
    store(pivots, ipiv);
  });
}

template <Scalar T>
Outcome geqrf(const Entry& entry, Int m, Int n, T* a, Int lda, T* tau, T* work, Int work_size,
              int* info) {
  constexpr int query = -1;
  if (*work_size == query) return Outcome::ignored;
  const bool is_right = is_matrix(*m, *n, *lda) && *work_size >= std::max(*n, 1);
  if (const auto outcome = turn_away(is_right, std::min(*m, *n))) return *outcome;
  return Service::run(entry, [&](Service& service) {
    TiledMatrix<T> matrix = service.matrix(Family::qr, a, *m, *n, *lda);
    std::vector<T> factors;
    la::geqrf(service.begin(), matrix, factors);
    std::ranges::copy(factors, tau);
    // Callers expect the best size of workspace there.
    entry.forward(m, n, a, lda, tau, work, &query, info);
  });
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses)
#define FURL_POTRF(NAME, T)                                        \
  FURL_EXPORT NAME(Letter uplo, Int n, T* a, Int lda, int* info) { \
    FURL_INTERCEPT(potrf<T>, uplo, n, a, lda, info);               \
  }

#define FURL_POSV(NAME, T)                                                                   \
  FURL_EXPORT NAME(Letter uplo, Int n, Int count, T* a, Int lda, T* b, Int ldb, int* info) { \
    FURL_INTERCEPT(posv<T>, uplo, n, count, a, lda, b, ldb, info);                           \
  }

#define FURL_GETRF(NAME, T)                                             \
  FURL_EXPORT NAME(Int m, Int n, T* a, Int lda, int* ipiv, int* info) { \
    FURL_INTERCEPT(getrf<T>, m, n, a, lda, ipiv, info);                 \
  }

#define FURL_GESV(NAME, T)                                                                 \
  FURL_EXPORT NAME(Int n, Int count, T* a, Int lda, int* ipiv, T* b, Int ldb, int* info) { \
    FURL_INTERCEPT(gesv<T>, n, count, a, lda, ipiv, b, ldb, info);                         \
  }

#define FURL_GEQRF(NAME, T)                                                                  \
  FURL_EXPORT NAME(Int m, Int n, T* a, Int lda, T* tau, T* work, Int work_size, int* info) { \
    FURL_INTERCEPT(geqrf<T>, m, n, a, lda, tau, work, work_size, info);                      \
  }

FURL_IN_EACH_PRECISION(FURL_POTRF, , potrf)
FURL_IN_EACH_PRECISION(FURL_POSV, , posv)
FURL_IN_EACH_PRECISION(FURL_GETRF, , getrf)
FURL_IN_EACH_PRECISION(FURL_GESV, , gesv)
FURL_IN_EACH_PRECISION(FURL_GEQRF, , geqrf)
// NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)

}  // namespace furl::lapack
