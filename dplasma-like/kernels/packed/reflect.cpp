#include "kernels/packed/reflect.hpp"

#include <algorithm>

#include <furl/derived.hpp>

#include "kernels/packed/multiply.hpp"
#include "kernels/scalars.hpp"

namespace furl::la::packed {
namespace {

// op(T) for each block, with its zeros.
template <Scalar T>
struct Weights {
  Weights(const Kernels<T>& kernels, Op op, const std::vector<ReflectorBlock<T>>& blocks,
          Tile<const T> t) {
    const Scratch<T> room = scratch<T>(host, t.rows, t.rows);
    blas::laset<T>(host, Part::all, 0, 0, room);
    for (const ReflectorBlock<T>& vectors : blocks) {
      const Index width = vectors.plain.bands.columns;
      const Tile<T> triangle = block(room, 0, 0, width, width);
      blas::geadd<T>(host, Part::upper, Op::none, 1,
                     block(t, 0, std::ssize(of_block) * t.rows, width, width), 0, triangle);
      pack(kernels, op, triangle, of_block.emplace_back(kernels, width, width).bands);
    }
  }

  std::vector<Packed<T>> of_block;
};

// `room` has twice the rows of the block's order.
template <Scalar T>
void reflect_once(const Kernels<T>& kernels, Op op, const ReflectorBlock<T>& v,
                  const Packed<T>& weights, Tile<T> top, Tile<T> low, T* room) {
  const Index order = weights.bands.rows;
  const Tile<T> sums{room, order, low.columns, order};
  const Tile<T> weighted{room + sums.size(), order, low.columns, order};
  if (top) kernels->copy(top, sums);
  multiply<T>(kernels, 1, v.adjoint.bands.read_only(), Tile<const T>(low), top ? 1 : 0, sums,
              {.next = v.plain.bands.data});
  multiply<T>(kernels, -1, weights.bands.read_only(), Tile<const T>(sums), 0, weighted,
              {.a = op == Op::none ? Part::upper : Part::lower});
  if (top) kernels->add(weighted, top);
  multiply<T>(kernels, 1, v.plain.bands.read_only(), Tile<const T>(weighted), 1, low);
}

}  // namespace

template <Scalar T>
ReflectorBlock<T>::ReflectorBlock(const Kernels<T>& kernels, Op op, Tile<const T> v,
                                  Index first_row)
    : row(first_row),
      plain(kernels, op == Op::none ? v.rows : v.columns, op == Op::none ? v.columns : v.rows),
      adjoint(kernels, plain.bands.columns, plain.bands.rows) {
  pack(kernels, op, v, plain.bands);
  pack(kernels, op == Op::none ? Op::adjoint : Op::none, v, adjoint.bands);
}

template <Scalar T>
void reflect(const Kernels<T>& kernels, Op op, const std::vector<ReflectorBlock<T>>& blocks,
             ConstTile<T> t, Tile<T> top, Tile<T> low) {
  const Index count = std::ssize(blocks);
  if (count == 0 || low.size() == 0) return;
  const Index order = (count - 1) * t.rows + blocks.back().plain.bands.columns;
  const auto weights = derived(t, 2 * order + (op == Op::none ? 0 : 1),
                               [&] { return Weights<T>(kernels, op, blocks, t); });
  // As many columns as stay in L2 from one block to the next.
  const Index width = even_part(low.columns, kernels.block_bytes / Index{sizeof(T)} / low.rows,
                                kernels->patch_columns);
  T* const room = bands_of_this_thread(kernels, 2 * t.rows, width).data;
  for (Index column = 0; column < low.columns; column += width) {
    const Index columns = std::min(width, low.columns - column);
    for (Index step = 0; step < count; ++step) {
      const Index b = op == Op::none ? count - 1 - step : step;
      const Bands<T>& v = blocks[b].plain.bands;
      reflect_once(kernels, op, blocks[b], weights->of_block[b],
                   top ? block(top, b * t.rows, column, v.columns, columns) : top,
                   block(low, blocks[b].row, column, v.rows, columns), room);
    }
  }
}

#define FURL_INSTANTIATE(T)                                                              \
  template struct ReflectorBlock<T>;                                                     \
  template void reflect<T>(const Kernels<T>&, Op, const std::vector<ReflectorBlock<T>>&, \
                           ConstTile<T>, Tile<T>, Tile<T>);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la::packed
