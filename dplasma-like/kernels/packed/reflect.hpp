// Blocks of Householder reflectors, I - V T V^H, on Furl's own kernels.
#pragma once

#include <vector>

#include "kernels/packed/bands.hpp"

namespace furl::la::packed {

/// The vectors of a tile's blocks, packed for both products that they take part in.
template <Scalar T>
class ReflectorBlocks {
 public:
  struct Block {
    Index row;  ///< The first of the lower tile that its vectors meet.
    Bands<T> adjoint;
    Bands<T> plain;
  };

  /// With room for `count` blocks of at most that size.
  ReflectorBlocks(const Kernels<T>& kernels, Index count, Index rows, Index width);

  /// Adds the block whose vectors are op(v).
  void add(const Kernels<T>& kernels, Op op, Tile<const T> v, Index row);

  std::vector<Block> blocks;

 private:
  Space space_;
  T* free_;
};

/// Multiplies `top`, if there is one, and `low` by the product of the blocks, or by its adjoint.
/// `t` has their triangles side by side, and each block's vectors have the identity in `top`.
template <Scalar T>
void reflect(const Kernels<T>& kernels, Op op, const ReflectorBlocks<T>& vectors, ConstTile<T> t,
             Tile<T> top, Tile<T> low);

}  // namespace furl::la::packed
