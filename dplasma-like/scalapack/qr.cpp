// p?geqrf and p?gels. Furl needs no workspace of the caller's, but a call that has too little must
// fail as it would without us. The real library's query says so, and checks all else as well.
#include <algorithm>

#include <furl/la/qr.hpp>

#include "drop_in/letters.hpp"
#include "scalapack/call.hpp"

namespace furl::scalapack {
namespace {

constexpr int query = -1;

template <Scalar T>
Outcome geqrf(const Entry& entry, Int m, Int n, T* a, Int ia, Int ja, Int desc_a, T* tau, T* work,
              Int work_size, int* info) {
  Call<T> call(entry, Judge::Level::scalapack, desc_a);
  const int order = std::min(*m, *n);
  if (*work_size == query || call.is_small_step(order)) return Outcome::ignored;
  T needed{};
  entry.forward(m, n, a, ia, ja, desc_a, tau, &needed, &query, info);
  if (*info != 0) return Outcome::rejected;
  call.require(*work_size >= std::real(needed));
  const Window window = call.template window<T>({a, ia, ja, desc_a}, *m, *n);
  return call.serve(la::Family::qr, window, order, [&] {
    TiledMatrix<T>& matrix = call.update(window);
    std::vector<T> factors;
    la::geqrf(call.begin(), matrix, factors);
    for (Index j = 0; j < order; ++j) {
      if (window.columns.owner(j) == window.columns.mine) tau[window.columns.local(j)] = factors[j];
    }
    *work = needed;
  });
}

template <Scalar T>
Outcome gels(const Entry& entry, Letter trans, Int m, Int n, Int count, T* a, Int ia, Int ja,
             Int desc_a, T* b, Int ib, Int jb, Int desc_b, T* work, Int work_size, int* info) {
  Call<T> call(entry, Judge::Level::scalapack, desc_a);
  const int order = std::min(*m, *n);
  if (*work_size == query || call.is_small_step(order)) return Outcome::ignored;
  T needed{};
  entry.forward(trans, m, n, count, a, ia, ja, desc_a, b, ib, jb, desc_b, &needed, &query, info);
  if (*info != 0) return Outcome::rejected;
  call.require(*work_size >= std::real(needed));
  const la::Op op = call.option(drop_in::op_named(*trans));
  const Window window = call.template window<T>({a, ia, ja, desc_a}, *m, *n);
  const Window sides = call.template window<T>({b, ib, jb, desc_b}, std::max(*m, *n), *count);
  // ScaLAPACK has no info for a matrix that lacks full rank. What it does then is left to it.
  call.use_copies();
  return call.serve(la::Family::qr, window, order, [&] {
    TiledMatrix<T>& matrix = call.update(window);
    TiledMatrix<T>& x = call.update(sides);
    if (!la::gels(call.begin(), op, matrix, x).ok()) throw Error("its matrix lacks full rank");
    *work = needed;
  });
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses)
#define FURL_GEQRF(NAME, T)                                                                        \
  FURL_EXPORT NAME(Int m, Int n, T* a, Int ia, Int ja, Int desc_a, T* tau, T* work, Int work_size, \
                   int* info) {                                                                    \
    FURL_INTERCEPT(geqrf<T>, m, n, a, ia, ja, desc_a, tau, work, work_size, info);                 \
  }

#define FURL_GELS(NAME, T)                                                                        \
  FURL_EXPORT NAME(Letter trans, Int m, Int n, Int count, T* a, Int ia, Int ja, Int desc_a, T* b, \
                   Int ib, Int jb, Int desc_b, T* work, Int work_size, int* info) {               \
    FURL_INTERCEPT(gels<T>, trans, m, n, count, a, ia, ja, desc_a, b, ib, jb, desc_b, work,       \
                   work_size, info);                                                              \
  }

FURL_IN_EACH_PRECISION(FURL_GEQRF, p, geqrf)
FURL_IN_EACH_PRECISION(FURL_GELS, p, gels)
// NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)

}  // namespace furl::scalapack
