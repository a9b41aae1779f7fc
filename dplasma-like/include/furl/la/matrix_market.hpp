// Distributed matrices from and to Matrix Market files.
//
// Only rank 0 opens the file, which may be a pipe, and no rank holds more of the matrix than its
// own tiles and a few megabytes. Constructors, read() and write() are collective, and throw the
// same Error on every rank.
#pragma once

#include <memory>
#include <string>

#include <furl/context.hpp>
#include <furl/scalar.hpp>
#include <furl/tiled_matrix.hpp>

namespace furl::la {

/// Reads in two steps, so that the size and the field can decide the tiles and the precision.
class MatrixMarketReader {
 public:
  /// Opens the file and reads its header.
  MatrixMarketReader(Context& context, const std::string& path);
  MatrixMarketReader(MatrixMarketReader&& other) noexcept;
  ~MatrixMarketReader();

  [[nodiscard]] Index rows() const;
  [[nodiscard]] Index columns() const;
  [[nodiscard]] bool is_complex() const;

  /// Reads the entries, once. The file's size replaces the one in `spec`. A file that stores one
  /// triangle fills both, and entries that are given several times are added.
  template <Scalar T>
  [[nodiscard]] TiledMatrix<T> read(MatrixSpec spec = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Writes in two steps, so that a path that cannot be written is found before a long computation.
class MatrixMarketWriter {
 public:
  /// Checks that `path` can be written, and leaves it as it is.
  MatrixMarketWriter(Context& context, const std::string& path);
  MatrixMarketWriter(MatrixMarketWriter&& other) noexcept;
  ~MatrixMarketWriter();

  /// Writes a general array whose entries read back exactly. A regular file is replaced in one
  /// step, or not at all.
  template <Scalar T>
  void write(const TiledMatrix<T>& matrix);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace furl::la
