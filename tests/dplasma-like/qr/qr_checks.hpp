// Runs the QR routines on whole matrices, and measures their results as LAPACK's tests do.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include <furl/la/qr.hpp>

#include "support/reference.hpp"

namespace furl::la::test {

enum class Format { tile_qr, tile_lq, panel_qr };
inline constexpr std::array formats{Format::tile_qr, Format::tile_lq, Format::panel_qr};

struct Setup {
  MatrixSpec spec{.tile_rows = 5};
  /// For the other matrix. Its tiles are made to fit, with `other_tile` along its free side.
  MatrixSpec other = spec;
  Index other_tile = spec.tile_rows;
  QrOptions options{.inner_block = 2};
  /// Every matrix is a view with this many entries around it, which must not change.
  Index margin = 0;
  Context* context = &world();
  /// Leaves out thin_q and the products by Q^H, since collectives are slow on shared cores. Those
  /// by Q still run its graph in both directions, one for each side.
  bool is_brief = world().ranks() > 2;
};

struct QrResults {
  struct Product {
    Side side;
    Op op;
    Dense given;
    Dense result;
  };

  Format format;
  double epsilon;
  Dense a;
  Dense factored{0, 0};
  Dense tau{0, 0};  ///< A column, for whole panels.
  Dense q{0, 0};
  Dense thin_q{0, 0};  ///< About half of it.
  std::vector<Product> products{};
};

/// Factors `a`, generates Q, and multiplies by it in all four ways.
template <Scalar T>
QrResults run_qr(Format format, const Dense& a, const Setup& setup);

/// In units of the order of Q times epsilon.
struct QrResiduals {
  double factors;        ///< |A - Q R| / |A|
  double orthogonality;  ///< |I - Q^H Q|
  double thin_q;         ///< Against Q.
  double products;       ///< The same, for the worst.
};

QrResiduals residuals_of(const QrResults& results);
void check(const QrResults& results);

template <Scalar T>
void check_qr(Format format, Index rows, Index columns, const Setup& setup = {}) {
  check(run_qr<T>(format, random_matrix<T>(rows, columns), setup));
}

struct GelsResults {
  double epsilon;
  Dense a;  ///< op(A).
  Dense b;
  Dense x{0, 0};
  Dense rest{0, 0};  ///< What is under X.
  Index info = 0;
};

/// `b` has as many rows as op(a). Those that gels wants under them are given NaN.
template <Scalar T>
GelsResults run_gels(Op op, const Dense& a, const Dense& b, const Setup& setup);

/// In units of the larger size times epsilon.
struct GelsResiduals {
  /// |A^H (B - A X)| / (|A| (|A| |X| + |B|)), or |B - A X| / (|A| |X|) where it can be zero.
  double equations;
  /// How far X is from the rows' span, or the norm of `rest` from that of B - A X.
  double minimality;
};

GelsResiduals residuals_of(const GelsResults& results);
void check(const GelsResults& results);

}  // namespace furl::la::test
