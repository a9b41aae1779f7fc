// p?getrf, p?getrs and p?gesv.
#include <algorithm>

#include <furl/la/lu.hpp>

#include "drop_in/letters.hpp"
#include "scalapack/factors.hpp"

namespace furl::scalapack {
namespace {

// ipiv goes by the local rows, in every column of the grid, and counts from the whole matrix's top.
void store_pivots(const la::Pivots& pivots, const Axis& rows, int first_row, int* ipiv) {
  for (Index i = 0; i < std::ssize(pivots); ++i) {
    if (rows.owner(i) == rows.mine)
      ipiv[rows.local(i)] = static_cast<int>(pivots[i]) + first_row - 1;
  }
}

la::Pivots gather_pivots(const Processes& processes, const Window& a, int first_row, Int ipiv) {
  la::Pivots pivots(a.rows.size);
  for (Index i = 0; a.columns.mine == a.columns.first_owner && i < a.rows.size; ++i) {
    if (a.rows.owner(i) == a.rows.mine) pivots[i] = Index{ipiv[a.rows.local(i)]} - first_row + 1;
  }
  processes.reduce(pivots, MPI_SUM);
  for (Index i = 0; i < a.rows.size; ++i) {
    if (pivots[i] <= i || pivots[i] > a.rows.size) throw Error("ipiv is not as p?getrf leaves it");
  }
  return pivots;
}

template <Scalar T>
Outcome getrf(const Entry& entry, Int m, Int n, T* a, Int ia, Int ja, Int desc_a, int* ipiv,
              int* info) {
  Call<T> call(entry, Judge::Level::scalapack, desc_a);
  const Window window = window_to_factor<T>(call, {a, ia, ja, desc_a}, *m, *n);
  return call.serve(la::Family::lu, window, std::min(*m, *n), [&] {
    TiledMatrix<T>& matrix = call.update(window);
    la::Pivots pivots;
    *info = info_of(la::getrf(call.begin(), matrix, pivots));
    store_pivots(pivots, window.rows, *ia, ipiv);
  });
}

template <Scalar T>
Outcome getrs(const Entry& entry, Letter trans, Int n, Int count, const T* a, Int ia, Int ja,
              Int desc_a, Int ipiv, T* b, Int ib, Int jb, Int desc_b, int* info) {
  Call<T> call(entry, Judge::Level::scalapack, desc_a);
  const la::Op op = call.option(drop_in::op_named(*trans));
  const Window window = window_to_factor<const T>(call, {a, ia, ja, desc_a}, *n, *n);
  const Window sides = window_of_sides<T>(call, window, {b, ib, jb, desc_b}, *n, *count);
  return call.serve(la::Family::lu, window, std::min(*n, *count), [&] {
    const la::Pivots pivots = gather_pivots(call.processes(), window, *ia, ipiv);
    const TiledMatrix<T>& factors = call.read(window);
    TiledMatrix<T>& x = call.update(sides);
    la::getrs(call.begin(), op, factors, pivots, x);
    *info = 0;
  });
}

template <Scalar T>
Outcome gesv(const Entry& entry, Int n, Int count, T* a, Int ia, Int ja, Int desc_a, int* ipiv,
             T* b, Int ib, Int jb, Int desc_b, int* info) {
  Call<T> call(entry, Judge::Level::scalapack, desc_a);
  const Window window = window_to_factor<T>(call, {a, ia, ja, desc_a}, *n, *n);
  const Window sides = window_of_sides<T>(call, window, {b, ib, jb, desc_b}, *n, *count);
  return call.serve(la::Family::lu, window, *n, [&] {
    TiledMatrix<T>& matrix = call.update(window);
    TiledMatrix<T>& x = call.update(sides);
    la::Pivots pivots;
    *info = info_of(la::gesv(call.begin(), matrix, pivots, x));
    store_pivots(pivots, window.rows, *ia, ipiv);
  });
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses)
#define FURL_GETRF(NAME, T)                                                                \
  FURL_EXPORT NAME(Int m, Int n, T* a, Int ia, Int ja, Int desc_a, int* ipiv, int* info) { \
    FURL_INTERCEPT(getrf<T>, m, n, a, ia, ja, desc_a, ipiv, info);                         \
  }

#define FURL_GETRS(NAME, T)                                                                      \
  FURL_EXPORT NAME(Letter trans, Int n, Int count, const T* a, Int ia, Int ja, Int desc_a,       \
                   Int ipiv, T* b, Int ib, Int jb, Int desc_b, int* info) {                      \
    FURL_INTERCEPT(getrs<T>, trans, n, count, a, ia, ja, desc_a, ipiv, b, ib, jb, desc_b, info); \
  }

#define FURL_GESV(NAME, T)                                                                      \
  FURL_EXPORT NAME(Int n, Int count, T* a, Int ia, Int ja, Int desc_a, int* ipiv, T* b, Int ib, \
                   Int jb, Int desc_b, int* info) {                                             \
    FURL_INTERCEPT(gesv<T>, n, count, a, ia, ja, desc_a, ipiv, b, ib, jb, desc_b, info);        \
  }

FURL_IN_EACH_PRECISION(FURL_GETRF, p, getrf)
FURL_IN_EACH_PRECISION(FURL_GETRS, p, getrs)
FURL_IN_EACH_PRECISION(FURL_GESV, p, gesv)
// NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)

}  // namespace furl::scalapack
