// The checks behind -x. They are collective, give every rank the same answer, work in double
// precision, and need memory for one tile and a few whole columns.
#pragma once

#include "operand.hpp"

namespace furl::la::tool {

/// That of LAPACK's test suite.
constexpr double residual_limit = 30;

/// NaN does not.
inline bool passes(double residual) { return residual < residual_limit; }

/// The largest |b - A x| / (|A| |x| eps) over the columns, in the 1-norm, as in LAPACK's ?pot02.
/// A and b are the originals, and x is what `b` holds now.
template <Scalar T>
double solve_residual(const Operand<T>& a, const Operand<T>& b);

/// The largest |L L^H v - A v| / (|A| |v| eps) over a few vectors of random signs. A is the
/// original, and L is what `a` holds now. Forming L L^H itself would cost as much as potrf did.
template <Scalar T>
double cholesky_residual(const Operand<T>& a);

}  // namespace furl::la::tool
