// The LU factorisation, and solving and inverting with it. types.hpp has the rules for all
// arguments. `a` has square tiles.
#pragma once

#include <span>
#include <vector>

#include <furl/la/types.hpp>

namespace furl::la {

/// LAPACK's ipiv, whole on every rank: row `i + 1` was exchanged with row `pivots[i]`, both counted
/// from 1.
using Pivots = std::vector<Index>;

/// A = P L U with partial pivoting, for any shape. `pivots` gets min(m, n) entries. `info` names
/// the first diagonal entry of U that is exactly zero; the factorisation is complete even so.
template <Scalar T>
[[nodiscard]] FactorStatus getrf(Context& context, TiledMatrix<T>& a, Pivots& pivots);

/// A = L U, which is stable only for such matrices as the diagonally dominant. After a zero pivot,
/// the rows and columns from `info` on are unspecified.
template <Scalar T>
[[nodiscard]] FactorStatus getrf_nopiv(Context& context, TiledMatrix<T>& a);

/// Overwrites `b` with the solution of op(A) X = B, given what getrf left. For getrf_nopiv's
/// factors, `pivots` is empty.
template <Scalar T>
void getrs(Context& context, Op op, const TiledMatrix<T>& a, std::span<const Index> pivots,
           TiledMatrix<T>& b);

/// getrf and then, if that succeeded, getrs. Otherwise `b` is unchanged.
template <Scalar T>
[[nodiscard]] FactorStatus gesv(Context& context, TiledMatrix<T>& a, TiledMatrix<T>& b);
template <Scalar T>
[[nodiscard]] FactorStatus gesv(Context& context, TiledMatrix<T>& a, Pivots& pivots,
                                TiledMatrix<T>& b);

/// Overwrites what getrf left with the inverse of A. If U has a zero on its diagonal, `info` names
/// the first and `a` is unchanged.
template <Scalar T>
[[nodiscard]] FactorStatus getri(Context& context, TiledMatrix<T>& a,
                                 std::span<const Index> pivots);

enum class Direction { forward, backward };

/// Exchanges the rows of `a` as `pivots` says, from the first on, or to undo that from the last.
/// As in getrf's, no pivot lies above its own row.
template <Scalar T>
void laswp(Context& context, Direction direction, std::span<const Index> pivots, TiledMatrix<T>& a);

}  // namespace furl::la
