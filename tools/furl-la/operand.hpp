// A routine's matrix, from a file or a generator, which can be made again.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "options.hpp"
#include "shape.hpp"
#include "view.hpp"

namespace furl::la::tool {

/// What a routine assumes of a matrix. From `triangular` on, --uplo says which triangle is stored.
enum class Kind {
  general,
  ones,
  dominant,    ///< It needs no pivoting.
  triangular,  ///< It is well-conditioned, with either diagonal.
  symmetric,
  hermitian,
  positive_definite,
};

/// The constructor and the functions that give or take a view are collective.
class Operand {
 public:
  /// Opens the file, if there is one.
  Operand(Context& context, const Options& options, std::optional<std::string> path,
          std::uint64_t seed);

  [[nodiscard]] bool is_complex() const { return file_ && file_->is_complex(); }
  [[nodiscard]] FileShape file_shape(const Shape& shape) const;

  /// A new matrix, with the same entries every time. Throws Error for a file of another kind.
  View make(char precision, const MatrixSpec& spec, Kind kind);
  /// Gives those entries back to what make() returned. With a file, this needs -x or --nruns,
  /// for which a copy is kept.
  void restore(const View& a) const;

 private:
  [[nodiscard]] View view_of(const Matrix& matrix) const;
  void generate(const View& a) const;
  void require_kind(const View& a) const;

  Context* context_;
  const Options* options_;
  std::optional<std::string> path_;
  std::uint64_t seed_;
  Kind kind_ = Kind::general;
  std::optional<MatrixMarketReader> file_;
  std::optional<Matrix> kept_;
};

}  // namespace furl::la::tool
