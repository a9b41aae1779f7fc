#include "kernels/qr.hpp"

#include <algorithm>

#include <furl/derived.hpp>

#include "kernels/householder.hpp"
#include "kernels/packed/reflect.hpp"
#include "kernels/qr_oriented.hpp"
#include "kernels/scalars.hpp"

namespace furl::la::qr {
namespace {

// The reflectors of one strip, and the rows of `low` in which their vectors can be nonzero.
struct InnerBlock {
  template <typename T>
  InnerBlock(Shape kind, Index first_column, Oriented<T> strip)
      : shape(kind),
        first(first_column),
        row(shape == Shape::head ? first : 0),
        rows(shape == Shape::triangle ? std::min(first + strip.columns(), strip.rows())
                                      : strip.rows() - row),
        width(shape == Shape::head ? std::min(strip.columns(), rows) : strip.columns()) {}

  Shape shape;
  Index first;
  Index row;
  Index rows;
  Index width;  // Not positive to the right of a wide head's diagonal.
};

// The vectors with their ones and zeros written out. That copy is cheaper than trmm is.
template <Scalar T>
Oriented<T> written_out(auto& where, const InnerBlock& inner, Oriented<const T> strip,
                        Oriented<T> space) {
  const Oriented<T> v = space.block(0, 0, inner.rows, inner.width);
  copy(where, Part::all, strip.block(inner.row, 0, inner.rows, inner.width), v);
  if (inner.shape == Shape::head) clear(where, Part::upper, 1, v);
  const Index under = inner.first + 1;
  if (inner.shape == Shape::triangle && under < inner.rows) {
    clear(where, Part::lower, 0, v.rows_from(under, inner.rows - under));
  }
  return v;
}

// Multiplies `top`, if there is one, and `low` by op(H), whose vectors are the identity above `v`.
template <Scalar T>
void reflect(auto& where, Op op, Oriented<const T> v, ConstTile<T> t, Oriented<T> top,
             Oriented<T> low, Oriented<T> w) {
  if (top.stored) copy(where, Part::all, top, w);
  multiply(where, 1, v.adjoint(), low, top.stored ? 1 : 0, w);
  multiply_triangle(where, op, t, w);
  if (top.stored) add(where, Part::all, -1, w, 1, top);
  multiply(where, -1, v, w, 1, low);
}

template <Scalar T>
packed::ReflectorBlocks<T> packed_strips(const packed::Kernels<T>& kernels, Shape shape,
                                         Index first, Oriented<const T> v, Index width) {
  const Workspace<T> space(host, shape == Shape::square ? 1 : v.rows(), width, v.is_adjoint);
  packed::ReflectorBlocks<T> blocks(kernels, packed::parts_of(v.columns(), width), v.rows(), width);
  for (Index column = 0; column < v.columns(); column += width) {
    const auto strip = v.columns_from(column, std::min(width, v.columns() - column));
    const InnerBlock inner(shape, first + column, strip);
    if (inner.width <= 0) break;
    const Oriented<const T> vectors =
        shape == Shape::square ? strip : written_out(host, inner, strip, space).read_only();
    blocks.add(kernels, vectors.op(), vectors.stored, inner.row);
  }
  return blocks;
}

// apply_strips() on Furl's own kernels, for a pair that is stored as it is.
template <Scalar T>
void apply_packed(const packed::Kernels<T>& kernels, Op op, Shape shape, Index first,
                  Oriented<const T> v, ConstTile<T> t, Oriented<T> top, Tile<T> low) {
  const Index form = ((first * (v.stored.size() + 1) + std::min(t.rows, v.columns())) * 3 +
                      static_cast<Index>(shape)) *
                         2 +
                     (v.is_adjoint ? 1 : 0);
  const auto blocks =
      derived(v.stored, form, [&] { return packed_strips(kernels, shape, first, v, t.rows); });
  packed::reflect(kernels, op, *blocks, t, top.rows_from(first, top.rows() - first).stored, low);
}

// Applies the strips of `v`, the first of which begins at column `first` of its tile.
template <Scalar T>
void apply_strips(auto& where, Op op, Shape shape, Index first, Oriented<const T> v, ConstTile<T> t,
                  Oriented<T> top, Oriented<T> low) {
  if constexpr (std::same_as<decltype(where), const Host&>) {
    if (const auto& kernels = packed::chosen<T>(); kernels && !low.is_adjoint) {
      return apply_packed(*kernels, op, shape, first, v, t, top, low.stored);
    }
  }
  const Workspace<T> w(where, t.rows, low.columns(), low.is_adjoint);
  const Workspace<T> space(where, shape == Shape::square ? 1 : v.rows(), t.rows, v.is_adjoint);
  const Index strips = (v.columns() + t.rows - 1) / t.rows;
  for (Index step = 0; step < strips; ++step) {
    const Index column = (op == Op::none ? strips - 1 - step : step) * t.rows;
    const auto strip = v.columns_from(column, std::min(t.rows, v.columns() - column));
    const InnerBlock inner(shape, first + column, strip);
    if (inner.width <= 0) continue;
    reflect<T>(where, op,
               shape == Shape::square ? strip : written_out(where, inner, strip, space).read_only(),
               block(t, 0, column, inner.width, inner.width),
               top.rows_from(inner.first, inner.width), low.rows_from(inner.row, inner.rows),
               w.rows_from(0, inner.width));
  }
}

// Calls `use` with the first `width` vectors in a tile of a whole panel.
template <Scalar T>
void with_vectors(auto& where, bool is_diagonal, ConstTile<T> v, Index width, const auto& use) {
  const Oriented<const T> strip{block(v, 0, 0, v.rows, width)};
  if (!is_diagonal) return use(strip);
  const Workspace<T> space(where, v.rows, width);
  use(written_out(where, InnerBlock(Shape::head, 0, strip), strip, space).read_only());
}

}  // namespace

template <Scalar T>
void factor_strip(Reflection how, Shape shape, Index first, Tile<T> top, Tile<T> low, Tile<T> t) {
  const Oriented<T> strip{low, how.v_is_adjoint};
  const InnerBlock inner(shape, first, strip);
  if (inner.width <= 0) return;
  const Oriented<T> part = strip.rows_from(inner.row, inner.rows);
  if (!how.v_is_adjoint && shape == Shape::head) return factor_alone(part.stored, t);
  if (!how.v_is_adjoint && shape == Shape::square) {
    return factor_stacked(block(top, first, 0, inner.width, inner.width), low,
                          block(t, 0, 0, inner.width, inner.width));
  }
  // The others are factored as copies, which are neither adjoints nor ragged.
  const Workspace<T> b(host, part.rows(), part.columns());
  if (shape == Shape::head) {
    copy(host, Part::all, part, b);
    factor_alone(b.stored, t);
    return copy(host, Part::all, b, part);
  }
  const Oriented<T> triangle = Oriented<T>{top, how.v_is_adjoint}.rows_from(first, inner.width);
  const Workspace<T> r(host, inner.width, inner.width);
  copy(host, Part::upper, triangle, r);
  written_out(host, inner, strip.read_only(), b);
  factor_stacked(r.stored, b.stored, block(t, 0, 0, inner.width, inner.width));
  copy(host, Part::upper, r, triangle);
  // Under a triangle lie the vectors that made it one.
  const Index whole = shape == Shape::square ? inner.rows : std::min(first, inner.rows);
  copy(host, Part::all, b.rows_from(0, whole), part.rows_from(0, whole));
  copy(host, Part::upper, b.rows_from(whole, inner.rows - whole),
       part.rows_from(whole, inner.rows - whole));
}

template <Scalar T>
void apply_strip(Reflection how, Shape shape, Index first, ConstTile<T> v, ConstTile<T> t,
                 Tile<T> top, Tile<T> low) {
  apply_strips<T>(host, how.op, shape, first, {v, how.v_is_adjoint}, t, {top, how.c_is_adjoint},
                  {low, how.c_is_adjoint});
}

template <Scalar T>
void factor(Reflection how, Shape shape, Tile<T> top, Tile<T> low, Tile<T> t) {
  const auto strip = [&](Tile<T> tile, Index first, Index count) {
    return Oriented<T>{tile, how.v_is_adjoint}.columns_from(first, count).stored;
  };
  const Index columns = Oriented<T>{low, how.v_is_adjoint}.columns();
  for (Index first = 0; first < columns; first += t.rows) {
    const Index width = std::min(t.rows, columns - first);
    const Index next = first + width;
    const Tile<T> v = strip(low, first, width);
    const Tile<T> inner_t = block(t, 0, first, t.rows, width);
    factor_strip(how, shape, first, strip(top, first, width), v, inner_t);
    if (next == columns) return;
    apply_strip<T>(how, shape, first, v, inner_t, strip(top, next, columns - next),
                   strip(low, next, columns - next));
  }
}

template <Scalar T, typename Where>
void apply(Where& where, Reflection how, Shape shape, ConstTile<T> v, ConstTile<T> t, Tile<T> top,
           Tile<T> low) {
  apply_strips<T>(where, how.op, shape, 0, {v, how.v_is_adjoint}, t, {top, how.c_is_adjoint},
                  {low, how.c_is_adjoint});
}

template <Scalar T, typename Where>
void project(Where& where, Reflection how, bool is_diagonal, ConstTile<T> v, ConstTile<T> c,
             Real<T> beta, Tile<T> w) {
  const Oriented<T> sum{w, how.c_is_adjoint};
  with_vectors<T>(where, is_diagonal, v, sum.rows(), [&](Oriented<const T> vectors) {
    multiply(where, 1, vectors.adjoint(), Oriented<const T>{c, how.c_is_adjoint}, beta, sum);
  });
}

template <Scalar T, typename Where>
void weigh(Where& where, Reflection how, ConstTile<T> t, Tile<T> w) {
  multiply_triangle<T>(where, how.op, t, {w, how.c_is_adjoint});
}

template <Scalar T, typename Where>
void subtract(Where& where, Reflection how, bool is_diagonal, ConstTile<T> v, ConstTile<T> w,
              Tile<T> c) {
  const Oriented<const T> sum{w, how.c_is_adjoint};
  with_vectors<T>(where, is_diagonal, v, sum.rows(), [&](Oriented<const T> vectors) {
    multiply(where, -1, vectors, sum, 1, Oriented<T>{c, how.c_is_adjoint});
  });
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define FURL_INSTANTIATE_FOR(T, Where)                                                             \
  template void apply<T>(Where&, Reflection, Shape, ConstTile<T>, ConstTile<T>, Tile<T>, Tile<T>); \
  template void project<T>(Where&, Reflection, bool, ConstTile<T>, ConstTile<T>, Real<T>,          \
                           Tile<T>);                                                               \
  template void weigh<T>(Where&, Reflection, ConstTile<T>, Tile<T>);                               \
  template void subtract<T>(Where&, Reflection, bool, ConstTile<T>, ConstTile<T>, Tile<T>);
#define FURL_INSTANTIATE(T)                                                                   \
  FURL_INSTANTIATE_FOR(T, const Host)                                                         \
  FURL_INSTANTIATE_FOR(T, CudaStream)                                                         \
  template void factor<T>(Reflection, Shape, Tile<T>, Tile<T>, Tile<T>);                      \
  template void factor_strip<T>(Reflection, Shape, Index, Tile<T>, Tile<T>, Tile<T>);         \
  template void apply_strip<T>(Reflection, Shape, Index, ConstTile<T>, ConstTile<T>, Tile<T>, \
                               Tile<T>);
// NOLINTEND(bugprone-macro-parentheses)
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la::qr
