// The checks that a routine makes of its matrices before it changes any.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include <furl/tiled_matrix.hpp>

namespace furl::la {

/// A matrix of any precision, under the name that the routine's declaration gives it.
struct Argument {
  /// The addresses from `begin` up to `end`.
  struct Bytes {
    std::uintptr_t begin;
    std::uintptr_t end;
  };
  using VisitBytes = std::function<void(Bytes)>;

  template <typename T>
  Argument(std::string_view parameter, const TiledMatrix<T>& matrix)
      : name(parameter), context(&matrix.context()), spec(&matrix.spec()) {
    for_each_piece = [&matrix](const VisitBytes& visit) {
      matrix.for_each_local([&](Index i, Index j) {
        const Tile<const T> tile = matrix.tile(i, j);
        const Index adjacent = tile.ld == tile.rows ? tile.columns : 1;
        for (Index column = 0; column < tile.columns; column += adjacent) {
          const auto begin = reinterpret_cast<std::uintptr_t>(&tile(0, column));
          visit({begin, begin + adjacent * tile.rows * sizeof(T)});
        }
      });
    };
  }

  std::string_view name;
  const Context* context;
  const MatrixSpec* spec;
  /// Visits the contiguous pieces of memory that this rank's entries occupy.
  std::function<void(const VisitBytes&)> for_each_piece;
};

/// Each of these throws an Error that names the routine and the argument. They look only at this
/// rank, so they belong inside Context::fail_together.
void require_context(std::string_view routine, const Context& context, const Argument& a);
void require_square(std::string_view routine, const Argument& a);
void require_same_rows(std::string_view routine, const Argument& a, const Argument& b);
void require_separate(std::string_view routine, const Argument& a, const Argument& b);

}  // namespace furl::la
