// The checks that a routine makes of its matrices before it changes any.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <furl/la/types.hpp>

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
      : name(parameter),
        context(&matrix.context()),
        spec(&matrix.spec()),
        description(matrix.describe()) {
    for_each_piece = [&matrix](const VisitBytes& visit) {
      matrix.for_each_local([&](Index i, Index j) {
        // Not tile(), since the matrix may be on a GPU. Only the addresses are used.
        const detail::Element& element = matrix.element(i, j);
        const Tile<const T> tile = detail::view<const T>(&element, element.memory());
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
  std::string description;
  /// Visits the contiguous pieces of memory that this rank's entries occupy.
  std::function<void(const VisitBytes&)> for_each_piece;
};

/// An argument that all ranks must pass alike, with a hash of its value.
struct Option {
  Option(std::string_view parameter, std::span<const std::byte> value);
  template <typename V>
    requires std::is_scalar_v<V> || Scalar<V>
  Option(std::string_view parameter, V value)
      : Option(parameter, std::as_bytes(std::span(&value, 1))) {}

  std::string_view name;
  Index hash;
};

/// A routine's name, and those of its arguments that are no matrices.
struct Call {
  std::string_view routine;
  std::vector<Option> options{};
};

/// One dimension of an argument, and its tiles.
struct Dimension {
  std::string_view matrix;
  std::string_view noun;  ///< "rows" or "columns".
  Index size;
  Index tile;
};

/// Of op(A).
Dimension rows(const Argument& a, Op op = Op::none);
Dimension columns(const Argument& a, Op op = Op::none);

/// Each check throws an Error that names the routine and the argument.
class Require {
 public:
  explicit Require(std::string_view routine) : routine_(routine) {}

  void that(bool condition, std::string_view complaint) const;
  void square_tiles(const Argument& a) const;
  /// With square tiles.
  void square(const Argument& a) const;
  /// `wanted` is right, and a difference is blamed on `found`.
  void same_size(const Dimension& wanted, const Dimension& found) const;
  /// The same size and the same tiles.
  void same(const Dimension& wanted, const Dimension& found) const;
  /// Of A X = B.
  void system(const Argument& a, const Argument& b) const;
  /// For complex entries, refuses the one of transpose and adjoint that a routine cannot apply.
  void op_is_not(Op refused, Op op, bool is_complex) const;

 private:
  std::string_view routine_;
};

/// Makes sure that the arguments belong to `context` and are the same on all ranks, and that those
/// that are written share no memory with any other, and runs `checks`. If anything fails on any
/// rank, every rank throws.
void check_arguments(Context& context, const Call& call, std::initializer_list<Argument> read,
                     std::initializer_list<Argument> written,
                     const std::function<void(const Require&)>& checks = {});

}  // namespace furl::la
