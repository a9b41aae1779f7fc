// The checks behind -x. Each is made before a routine runs, when it takes what it needs of the
// entries that will be overwritten, and is called afterwards. Both steps are collective, and take
// time in proportion to the entries. docs/furl-la.md has the formulas.
#pragma once

#include <functional>
#include <span>

#include <furl/la/lu.hpp>

#include "view.hpp"

namespace furl::la::tool {

/// That of LAPACK's test suite.
constexpr double residual_limit = 30;

/// NaN does not.
inline bool passes(double residual) { return residual < residual_limit; }

/// Gives the scaled residual.
using Check = std::function<double()>;
/// Gives M V for some matrix M, from V.
using Formula = std::function<Sketch(const Sketch&)>;
/// Puts the first value of a matrix back in the place of its factors.
using Restore = std::function<void()>;

/// How much more the errors of an LU factorisation of that order may be than a Cholesky's.
double lu_growth(Index order);

/// Exchanges rows as laswp does.
Sketch swap_rows(Direction direction, std::span<const Index> pivots, Sketch x);

/// `result` will be what `expected` gives now.
Check becomes(const View& result, const Formula& expected);
/// `product` will give what `expected` gives now, and both have the columns of `x`.
Check satisfies(const View& x, const Formula& product, const Formula& expected);
/// `product` will give what `a` is now.
Check is_factored(const View& a, const Formula& product, double growth = 1);
/// `inverse` will be that of what `a` is now, from the left or from the right.
Check is_inverted(const View& a, const View& inverse, double growth = 1);

/// `x` will solve A X = B, where B is what `b` is now.
Check is_solved(const View& a, const Restore& restore, const View& b, const View& x,
                double growth = 1);
/// The same in the sense of gels, which leaves a triangular factor in the corner of `a`.
Check is_least_squares(const View& a, const Restore& restore, const View& b, const View& x);

/// Q will have orthonormal columns, if it has that size and `gram` gives Q^H Q.
Check is_orthonormal(Index rows, Index columns, const Formula& gram, const Matrix& like);
/// `d` will be multiplied from the right by a unitary matrix that takes `from` to `to`.
Check is_rotated(const View& d, const Sketch& from, const Sketch& to);

Check both(const Check& first, const Check& second);

/// A few random vectors with entries of about 1 in size, the same in every call and on every rank.
Sketch probes(Index rows);

/// These need nothing of the time before.
double norm_residual(Norm norm, const View& a, double found);
double laset_residual(const View& a, Number off_diagonal, Number diagonal);

}  // namespace furl::la::tool
