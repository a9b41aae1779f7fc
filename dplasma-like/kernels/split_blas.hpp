// The calls of blas.hpp as nested graphs, so that a step is written once for RECURSIVE bodies too.
// The graphs are those of algorithms/blas. They start when the body has returned, so every tile is
// one of the task's or a part of one, and never scratch.
#pragma once

#include <furl/nested.hpp>

#include "kernels/blas.hpp"

namespace furl::la {

/// Says where a kernel runs: on sub-tiles, which this rank's workers share.
class Split {
 public:
  /// `collection` is any of the task's graph.
  Split(Nested& handle, const auto& collection)
      : nested(handle),
        workers_(collection.context().threads()),
        is_part_of_a_task_(collection.is_split()) {}

  Nested& nested;

  /// The side of the sub-tiles of `result`, or 0 if it is best left whole. Each BLAS call packs its
  /// operands anew, at a cost per flop that halves when the side doubles. So the side doubles while
  /// that leaves every worker a few sub-tiles, and those are not split again.
  template <typename T>
  [[nodiscard]] Index side_for(Tile<T> result) const {
    constexpr Index per_worker = 8;
    const auto whole_sub_tiles = [&](Index side) {
      return (result.rows / side) * (result.columns / side);
    };
    Index side = nested.inner_tile();
    if (is_part_of_a_task_ || (result.rows <= side && result.columns <= side)) return 0;
    while (whole_sub_tiles(2 * side) >= per_worker * workers_) side *= 2;
    return side;
  }

 private:
  int workers_;
  bool is_part_of_a_task_;
};

}  // namespace furl::la

namespace furl::la::blas {

template <Scalar T>
void gemm(const Split& where, Op op_a, Op op_b, Factor<T> alpha, ConstTile<T> a, ConstTile<T> b,
          Factor<T> beta, Tile<T> c);

template <Scalar T>
void hemm(const Split& where, Symmetry symmetry, Side side, Uplo uplo, Factor<T> alpha,
          ConstTile<T> a, ConstTile<T> b, Factor<T> beta, Tile<T> c);

template <Scalar T>
void herk(const Split& where, Symmetry symmetry, Uplo uplo, Op op, Factor<T> alpha, ConstTile<T> a,
          Factor<T> beta, Tile<T> c);

template <Scalar T>
void her2k(const Split& where, Symmetry symmetry, Uplo uplo, Op op, Factor<T> alpha, ConstTile<T> a,
           ConstTile<T> b, Factor<T> beta, Tile<T> c);

template <Scalar T>
void trmm(const Split& where, Side side, Uplo uplo, Op op, Diag diag, Factor<T> alpha,
          ConstTile<T> a, Tile<T> b);

template <Scalar T>
void trsm(const Split& where, Side side, Uplo uplo, Op op, Diag diag, Factor<T> alpha,
          ConstTile<T> a, Tile<T> b);

}  // namespace furl::la::blas
