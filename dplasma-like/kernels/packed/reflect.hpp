// Blocks of Householder reflectors, I - V T V^H, on Furl's own kernels.
#pragma once

#include <vector>

#include "kernels/packed/bands.hpp"

namespace furl::la::packed {

/// The vectors of one block, packed for both products that they take part in.
template <Scalar T>
struct ReflectorBlock {
  /// They are op(v), and meet the rows of the lower tile from `first_row` on.
  ReflectorBlock(const Kernels<T>& kernels, Op op, Tile<const T> v, Index first_row);

  Index row;
  Packed<T> plain;
  Packed<T> adjoint;
};

/// Multiplies `top`, if there is one, and `low` by the product of the blocks, or by its adjoint.
/// `t` has their triangles side by side, and each block's vectors have the identity in `top`.
template <Scalar T>
void reflect(const Kernels<T>& kernels, Op op, const std::vector<ReflectorBlock<T>>& blocks,
             ConstTile<T> t, Tile<T> top, Tile<T> low);

}  // namespace furl::la::packed
