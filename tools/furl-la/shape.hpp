// The sizes, tiles and grid of a job, from the flags, the files and the defaults.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "options.hpp"

namespace furl::la::tool {

/// The flags that give a matrix's rows and columns, as in "MK". R is -K where that counts
/// right-hand sides.
using Shape = std::string;

/// That of A, if op(A) has `shape`.
Shape with_op(Op op, const Shape& shape);

struct FileShape {
  Shape shape;
  std::string path;
  Index rows;
  Index columns;
};

struct Sizes {
  /// `letters` are those of all the job's shapes. Throws UsageError if the flags contradict the
  /// files or each other, and Error if the files do. Collective.
  Sizes(const Options& options, std::string letters, const std::vector<FileShape>& files,
        Context& context, char precision);

  [[nodiscard]] bool has(char letter) const { return used.find(letter) != std::string::npos; }
  [[nodiscard]] Index of(char letter) const;
  /// On all the ranks.
  [[nodiscard]] MatrixSpec spec(const Shape& shape) const;

  std::string used;
  Index m = 0;
  Index n = 0;
  Index k = 0;
  Index tile_m = 0;
  Index tile_n = 0;  ///< Also along K.
  Grid grid;
};

}  // namespace furl::la::tool
