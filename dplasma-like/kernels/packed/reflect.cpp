#include "kernels/packed/reflect.hpp"

#include <algorithm>

#include <furl/derived.hpp>

#include "kernels/packed/multiply.hpp"
#include "kernels/scalars.hpp"

namespace furl::la::packed {
namespace {

template <Scalar T>
using Block = typename ReflectorBlocks<T>::Block;

// op(T) for each block, with its zeros, side by side.
template <Scalar T>
struct Weights : Packed<T> {
  Weights(const Kernels<T>& kernels, Op op, Index order, Tile<const T> t)
      : Packed<T>(kernels, t.rows, order) {
    const Scratch<T> room = scratch<T>(host, t.rows, t.rows);
    std::fill_n(room.data, room.size(), T{});
    for (Index first = 0; first < order; first += t.rows) {
      const Index width = std::min(t.rows, order - first);
      for (Index j = 0; j < width; ++j) std::copy_n(&t(0, first + j), j + 1, &room(0, j));
      pack(kernels, op, block(room, 0, 0, width, width), this->bands.block(0, first, width, width));
    }
  }
};

// `room` has twice the rows of the block's order. Meanwhile what comes next is fetched.
template <Scalar T>
void reflect_once(const Kernels<T>& kernels, Op op, const Block<T>& v, const Block<T>& next,
                  Bands<const T> weights, Tile<T> top, Tile<T> next_top, Tile<T> low, T* room) {
  const Tile<T> sums{room, weights.rows, low.columns, weights.rows};
  const Tile<T> weighted{room + sums.size(), sums.rows, sums.columns, sums.ld};
  if (top) kernels->copy(top, sums);
  multiply<T>(kernels, 1, v.adjoint.read_only(), Tile<const T>(low), top ? 1 : 0, sums,
              {.next_a = v.plain.data});
  multiply<T>(kernels, -1, weights, Tile<const T>(sums), 0, weighted,
              {.a = op == Op::none ? Part::upper : Part::lower});
  if (top) kernels->add(weighted, top);
  multiply<T>(kernels, 1, v.plain.read_only(), Tile<const T>(weighted), 1, low,
              {.next_a = next.adjoint.data, .next_tile = next_top});
}

}  // namespace

template <Scalar T>
ReflectorBlocks<T>::ReflectorBlocks(const Kernels<T>& kernels, Index count, Index rows, Index width)
    : space_(take_space(count * sizeof(T) *
                        (rounded_up(rows, kernels->band_rows) * width +
                         rounded_up(width, kernels->band_rows) * rows))),
      free_(reinterpret_cast<T*>(space_.get())) {}

template <Scalar T>
void ReflectorBlocks<T>::add(const Kernels<T>& kernels, Op op, Tile<const T> v, Index row) {
  const auto packed_as = [&](Op form) {
    const Bands<T> bands{free_, form == Op::none ? v.rows : v.columns,
                         form == Op::none ? v.columns : v.rows, kernels->band_rows};
    free_ += rounded_up(bands.rows, bands.band_rows) * bands.columns;
    pack(kernels, form, v, bands);
    return bands;
  };
  blocks.push_back({row, packed_as(op == Op::none ? Op::adjoint : Op::none), packed_as(op)});
}

template <Scalar T>
void reflect(const Kernels<T>& kernels, Op op, const ReflectorBlocks<T>& vectors, ConstTile<T> t,
             Tile<T> top, Tile<T> low) {
  const auto& blocks = vectors.blocks;
  const Index count = std::ssize(blocks);
  if (count == 0 || low.size() == 0) return;
  const Index order = (count - 1) * t.rows + blocks.back().plain.columns;
  const auto weights = derived(t, 2 * order + (op == Op::none ? 0 : 1),
                               [&] { return Weights<T>(kernels, op, order, t); });
  const auto at_step = [&](Index step) { return op == Op::none ? count - 1 - step : step; };
  // As many columns as stay in L2 from one block to the next.
  const Index width = even_part(low.columns, kernels.block_bytes / Index{sizeof(T)} / low.rows,
                                kernels->patch_columns);
  T* const room = bands_of_this_thread(kernels, 2 * t.rows, width).data;
  for (Index column = 0; column < low.columns; column += width) {
    const Index columns = std::min(width, low.columns - column);
    for (Index step = 0; step < count; ++step) {
      const Index now = at_step(step);
      const Index next = at_step((step + 1) % count);
      const auto top_of = [&](Index b) {
        return top ? block(top, b * t.rows, column, blocks[b].plain.columns, columns) : top;
      };
      const Block<T>& v = blocks[now];
      const Index size = v.plain.columns;
      reflect_once<T>(kernels, op, v, blocks[next],
                      weights->bands.block(0, now * t.rows, size, size).read_only(), top_of(now),
                      top_of(next), block(low, v.row, column, v.plain.rows, columns), room);
    }
  }
}

#define FURL_INSTANTIATE(T)                                                                \
  template class ReflectorBlocks<T>;                                                       \
  template void reflect<T>(const Kernels<T>&, Op, const ReflectorBlocks<T>&, ConstTile<T>, \
                           Tile<T>, Tile<T>);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la::packed
