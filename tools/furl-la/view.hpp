// The matrix that stored entries stand for, and its norms and products for the checks. These use
// none of the library's graphs. They are collective and give every rank the same answer.
#pragma once

#include <optional>
#include <vector>

#include <furl/la/auxiliary.hpp>

#include "kernels/blas.hpp"
#include "matrix.hpp"

namespace furl::la::tool {

/// For its range, in which no product of a few doubles overflows or vanishes.
using Wide = long double;

struct View {
  View(Matrix stored, Part used = Part::all, Diag diagonal = Diag::non_unit)
      : matrix(std::move(stored)), part(used), diag(diagonal) {}

  operator const Matrix&() const { return matrix; }
  [[nodiscard]] Index rows() const { return transposed ? matrix.columns() : matrix.rows(); }
  [[nodiscard]] Index columns() const { return transposed ? matrix.rows() : matrix.columns(); }

  Matrix matrix;
  Part part;
  Diag diag;
  std::optional<Symmetry> symmetry;  ///< Without one, there are zeros outside `part`.
  bool transposed = false;
  bool conjugated = false;
};

View with_op(Op op, View a);
inline View adjoint(View a) { return with_op(Op::adjoint, std::move(a)); }

/// Unlike std::max, it keeps NaN.
template <typename Value>
Value worse(Value a, Value b) {
  return std::isnan(a) || a > b ? a : b;
}

Wide worst_over_ranks(Context& context, Wide value);

/// `norm` is Norm::one or Norm::frobenius.
std::vector<Wide> column_norms(Norm norm, const View& a);
Wide norm_of(Norm norm, const View& a);

/// The absolute values on the stored diagonal.
std::vector<double> absolute_diagonal(const Matrix& a);

/// The product M V of some matrix and a few probe vectors, whole on every rank.
struct Sketch {
  Sketch(Index row_count, Index column_count)
      : rows(row_count), columns(column_count), entries(rows * columns) {}

  std::complex<Wide>& operator()(Index row, Index column) { return entries[row + column * rows]; }
  std::complex<Wide> operator()(Index row, Index column) const {
    return entries[row + column * rows];
  }

  /// Cut short, or continued with zeros.
  [[nodiscard]] Sketch with_rows(Index count) const;
  /// `norm` is Norm::one or Norm::frobenius.
  [[nodiscard]] Wide column_norm(Norm norm, Index column) const;

  Index rows;
  Index columns;
  std::vector<std::complex<Wide>> entries;
  /// The formula for M with each factor replaced by its Frobenius norm. Rounding errors in M are
  /// small beside this.
  Wide bound = 1;
};

Sketch operator*(const View& a, const Sketch& x);
/// A factor of 0 gives zeros, even from NaN.
Sketch operator*(Number factor, Sketch x);
Sketch operator+(Sketch x, const Sketch& y);
Sketch operator-(Sketch x, const Sketch& y);

/// What the linear map `change` makes of `x`, as a matrix with the precision and tiles of `like`.
Sketch through(const Sketch& x, const Matrix& like,
               const std::function<void(const Matrix&)>& change);

}  // namespace furl::la::tool
