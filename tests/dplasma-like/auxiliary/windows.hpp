// Views with entries around them, for the routines that take any view as it is.
#pragma once

#include <vector>

#include "support/reference.hpp"

namespace furl::la::test {

/// Where a view lies in a larger matrix.
struct Placement {
  MatrixSpec spec;
  Index row;
  Index column;
};

/// Every distribution, with oblong tiles and corners that are on and off a tile's.
inline std::vector<Placement> placements(Index tile_rows, Index tile_columns) {
  std::vector<Placement> all;
  for (MatrixSpec spec : distributions(tile_rows)) {
    spec.tile_columns = tile_columns;
    const Index k = std::ssize(all);
    all.push_back({spec, k % 2 == 0 ? k + 1 : tile_rows, k % 3 == 1 ? 0 : k + 2});
  }
  return all;
}

/// Takes them in turn, so that a sweep meets all without trying every combination.
class Placements {
 public:
  explicit Placements(std::size_t start = 0) : turn_(start) {}

  Placement next(Index tile_rows, Index tile_columns) {
    const std::vector<Placement> all = placements(tile_rows, tile_columns);
    ++turn_;
    return all[(turn_ + turn_ / all.size()) % all.size()];
  }

 private:
  std::size_t turn_;
};

inline bool in_part(Part part, Index i, Index j) {
  return part == Part::all || (part == Part::lower ? i >= j : i <= j);
}

/// `around`, with that part of `values` at (`row`, `column`).
inline Dense pasted(Dense around, Part part, const Dense& values, Index row = 0, Index column = 0) {
  for (Index j = 0; j < values.columns; ++j) {
    for (Index i = 0; i < values.rows; ++i) {
      if (in_part(part, i, j)) around(row + i, column + j) = values(i, j);
    }
  }
  return around;
}

inline Dense filled(Index rows, Index columns, Number value) {
  Dense a(rows, columns);
  std::ranges::fill(a.entries, value);
  return a;
}

template <Scalar T>
struct Window {
  Window(const Dense& values, const Placement& where)
      : at(where),
        before(pasted(filled(at.row + values.rows + 2, at.column + values.columns + 1, 77),
                      Part::all, values, at.row, at.column)),
        whole(distribute<T>(before, at.spec)),
        view(whole.submatrix(at.row, at.column, values.rows, values.columns)) {}

  /// Whether that part of the view has these values, and nothing else has changed.
  [[nodiscard]] bool holds(Part part, const Dense& values) const {
    return Dense(whole) == pasted(before, part, values, at.row, at.column);
  }

  Placement at;
  Dense before;
  TiledMatrix<T> whole;
  TiledMatrix<T> view;
};

}  // namespace furl::la::test
