// What unmqr, unmlq, ungqr and unglq do alike for Q in either format.
#pragma once

#include <algorithm>
#include <string_view>

#include <furl/la/auxiliary.hpp>

#include "algorithms/aligned.hpp"
#include "algorithms/arguments.hpp"
#include "algorithms/view.hpp"
#include "kernels/qr.hpp"
#include "kernels/scalars.hpp"

namespace furl::la::qr {

/// LQ is the QR of the adjoint, so the graphs see its tiles transposed.
enum class Kind { qr, lq };

template <Scalar T>
View<T> view_for(Kind kind, const TiledMatrix<T>& a) {
  return View(a).transposed_if(kind == Kind::lq);
}

/// Checks the arguments, and reduces each case to Q or Q^H of a QR on the left. `Format` has
///   check(require, a)        for its own argument,
///   option()                 for what of that all ranks have alike, and
///   run(a, c, how, skips)    for its graph. With `skips`, `c` is I and has square tiles.
template <Scalar T, typename Format>
struct Multiplier {
  Context& context;
  std::string_view routine;
  Kind kind;
  const TiledMatrix<T>& a;
  Format format;

  void multiply(Side side, Op op, TiledMatrix<T>& c) const {
    const Call call{routine, {{"side", side}, {"op", op}, format.option()}};
    check_arguments(context, call, {{"a", a}}, {{"c", c}}, [&](const Require& require) {
      require.op_is_not(Op::transpose, op, !is_real<T>);
      require.same(order(require), side == Side::left ? rows({"c", c}) : columns({"c", c}));
    });
    // C op(Q) is the adjoint of op(Q)^H C^H.
    const bool is_right = side == Side::right;
    const bool is_adjoint = ((op != Op::none) != is_right) != is_lq();
    const Reflection how{is_adjoint ? Op::adjoint : Op::none, is_lq(), is_right};
    run(a, c, how, false);
  }

  void generate(TiledMatrix<T>& q) const {
    const Op op = is_lq() ? Op::adjoint : Op::none;
    const Dimension kept = columns({"q", q}, op);
    const Call call{routine, {format.option()}};
    check_arguments(context, call, {{"a", a}}, {{"q", q}}, [&](const Require& require) {
      const Dimension length = order(require);
      require.same(length, rows({"q", q}, op));
      require.that(kept.size <= length.size,
                   "matrix q must have at most " + std::to_string(length.size) + " " +
                       std::string(kept.noun) + ", the order of Q, but has " +
                       std::to_string(kept.size));
    });
    laset(context, Part::all, 0, 1, q);
    // Later panels leave those columns of I as they are.
    const Index reach = kept.size + (a.nb - kept.size % a.nb) % a.nb;
    const auto& panels = is_lq() ? a.submatrix(0, 0, std::min(a.m, reach), a.n)
                                 : a.submatrix(0, 0, a.m, std::min(a.n, reach));
    run(panels, q, {Op::none, is_lq(), is_lq()}, kept.tile == a.nb);
  }

  [[nodiscard]] bool is_lq() const { return kind == Kind::lq; }

  /// That of Q, once `a` and the format are found to fit together.
  [[nodiscard]] Dimension order(const Require& require) const {
    require.square_tiles({"a", a});
    format.check(require, view_for(kind, a));
    return is_lq() ? columns({"a", a}) : rows({"a", a});
  }

  void run(const TiledMatrix<T>& vectors, TiledMatrix<T>& c, Reflection how, bool skips) const {
    if (c.m == 0 || c.n == 0) return;
    on_aligned(
        [&](const TiledMatrix<T>& v, TiledMatrix<T>& target) {
          format.run(view_for(kind, v), View(target).transposed_if(how.c_is_adjoint), how, skips);
        },
        vectors, c);
  }
};

}  // namespace furl::la::qr
