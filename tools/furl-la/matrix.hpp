// A distributed matrix whose precision is known at run time, so that most of furl-la is compiled
// once.
#pragma once

#include <complex>
#include <functional>
#include <memory>

#include <furl/la/matrix_market.hpp>
#include <furl/la/types.hpp>

#include "kernels/scalars.hpp"

namespace furl::la::tool {

using Number = std::complex<double>;

/// Calls `action` with a zero of the precision s, d, c or z.
template <typename F>
auto with_precision(char precision, F action) {
  switch (precision) {
    case 's':
      return action(float{});
    case 'd':
      return action(double{});
    case 'c':
      return action(std::complex<float>{});
    default:
      return action(std::complex<double>{});
  }
}

inline bool is_complex(char precision) { return precision == 'c' || precision == 'z'; }
inline bool is_single(char precision) { return precision == 's' || precision == 'c'; }

/// A factor such as alpha, which becomes whichever scalar a routine asks for.
struct Coefficient : Number {
  template <Scalar T>
    requires(!std::same_as<T, Number>)
  operator T() const {
    return from_parts<T>(real(), imag());
  }
};

inline Part part_of(Uplo uplo) { return uplo == Uplo::lower ? Part::lower : Part::upper; }
inline Uplo uplo_of(Part part) { return part == Part::lower ? Uplo::lower : Uplo::upper; }

inline Part mirrored(Part part) {
  if (part == Part::all) return part;
  return part == Part::lower ? Part::upper : Part::lower;
}

inline bool contains(Part part, Index row, Index column) {
  return part == Part::all || (part == Part::lower ? row >= column : row <= column);
}

/// A contiguous copy of some of a tile's entries, the first of which is at (`row`, `column`).
struct Block {
  Index row;
  Index column;
  Tile<Number> entries;

  /// Calls `visit(row, column, entry)` with positions in the matrix.
  template <typename F>
  void for_each(F visit) const {
    for (Index j = 0; j < entries.columns; ++j) {
      for (Index i = 0; i < entries.rows; ++i) visit(row + i, column + j, entries(i, j));
    }
  }

  [[nodiscard]] bool meets_diagonal() const {
    return row < column + entries.columns && column < row + entries.rows;
  }
};

/// A handle: its copies share the entries, and constness does not protect them.
class Matrix {
 public:
  using Visit = std::function<void(const Block&)>;

  /// Zeros, which take no memory until they are written. Collective.
  Matrix(Context& context, char precision, const MatrixSpec& spec);
  /// The entries of `file`. Collective.
  Matrix(Context& context, char precision, const MatrixSpec& spec, MatrixMarketReader& file);

  [[nodiscard]] Context& context() const { return *context_; }
  [[nodiscard]] char precision() const { return precision_; }
  [[nodiscard]] double epsilon() const;
  [[nodiscard]] const MatrixSpec& spec() const;
  [[nodiscard]] Index rows() const { return spec().rows; }
  [[nodiscard]] Index columns() const { return spec().columns; }

  /// T must be of our precision.
  template <Scalar T>
  [[nodiscard]] TiledMatrix<T>& as() const {
    return *static_cast<TiledMatrix<T>*>(typed_.get());
  }

  /// It shares our entries, and keeps them alive.
  [[nodiscard]] Matrix submatrix(Index row, Index column, Index rows, Index columns) const;
  /// Zeros of another size, with our precision, tiles and grid. Collective.
  [[nodiscard]] Matrix zeros(Index rows, Index columns) const;
  /// Collective.
  [[nodiscard]] Matrix copy(Part part) const;
  void copy_to(Part part, const Matrix& other) const;

  /// Visits those of this rank's blocks that have an entry in `part`.
  void read(Part part, const Visit& visit) const { for_each_block(part, visit, false); }
  /// The same, and keeps what `visit` changes.
  void edit(Part part, const Visit& visit) const { for_each_block(part, visit, true); }
  /// For this rank's entries (k, k).
  void edit_diagonal(const std::function<void(Index k, Number& entry)>& visit) const;
  void scale(Part part, double factor) const;

 private:
  void for_each_block(Part part, const Visit& visit, bool store) const;

  Context* context_;
  char precision_;
  std::shared_ptr<void> typed_;
};

/// Calls `action` with the TiledMatrix of each argument. They have the same precision.
template <typename F, typename... Others>
auto typed(F action, const Matrix& first, const Others&... others) {
  return with_precision(first.precision(), [&]<Scalar T>(T /*zero*/) {
    return action(first.as<T>(), static_cast<const Matrix&>(others).as<T>()...);
  });
}

}  // namespace furl::la::tool
