// Grids and matrices as a program for ScaLAPACK makes them, with none of Furl's code.
#pragma once

#include <cmath>
#include <complex>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void Cblacs_get(int context, int what, int* value);
void Cblacs_gridinit(int* context, const char* order, int rows, int columns);
void Cblacs_gridinfo(int context, int* rows, int* columns, int* row, int* column);
void Cblacs_gridexit(int context);
}
// NOLINTEND(readability-identifier-naming)

namespace drop_in_test {

using Complex = std::complex<double>;

struct Grid {
  Grid(const char* order, int wanted_rows, int wanted_columns) {
    Cblacs_get(-1, 0, &context);
    Cblacs_gridinit(&context, order, wanted_rows, wanted_columns);
    Cblacs_gridinfo(context, &rows, &columns, &row, &column);
  }
  Grid(const Grid&) = delete;
  Grid& operator=(const Grid&) = delete;
  ~Grid() {
    if (has_us()) Cblacs_gridexit(context);
  }

  [[nodiscard]] bool has_us() const { return row >= 0; }

  int context = 0;
  int rows = 0;
  int columns = 0;
  int row = 0;
  int column = 0;
};

struct Blocks {
  int size;
  int source_row = 0;
  int source_column = 0;
  int first = 0;  ///< If set, the descriptor is of type 2.
};

/// A random square matrix with `diagonal` added, and unused rows under each local column.
struct Matrix {
  Matrix(const Grid& grid, int order, const Blocks& blocks, double diagonal = 0)
      : rows(ours(order, blocks, blocks.source_row, grid.rows, grid.row)),
        columns(ours(order, blocks, blocks.source_column, grid.columns, grid.column)),
        descriptor{1, grid.context, order, order},
        entries(ld() * columns.size() + 1, -7) {
    if (blocks.first > 0) descriptor = {2, grid.context, order, order, blocks.first, blocks.first};
    descriptor.insert(descriptor.end(), {blocks.size, blocks.size, blocks.source_row % grid.rows,
                                         blocks.source_column % grid.columns, ld()});
    for_each([&](int i, int j, Complex& entry) {
      const double seed = i * 7919.0 + j * j * (i + 1.0);
      entry = i == j ? diagonal + std::sin(seed) : Complex(std::sin(seed), std::cos(3 * seed));
    });
  }

  [[nodiscard]] int ld() const { return static_cast<int>(rows.size()) + 3; }

  /// With indices in the whole matrix, from 0.
  template <typename F>
  void for_each(F visit) {
    for (std::size_t j = 0; j < columns.size(); ++j) {
      for (std::size_t i = 0; i < rows.size(); ++i)
        visit(rows[i], columns[j], entries[i + j * ld()]);
    }
  }

  static std::vector<int> ours(int count, const Blocks& blocks, int source, int parts, int mine) {
    const int lacking = blocks.first > 0 ? blocks.size - blocks.first : 0;
    std::vector<int> indices;
    for (int i = 0; i < count; ++i) {
      if ((source + (i + lacking) / blocks.size) % parts == mine) indices.push_back(i);
    }
    return indices;
  }

  std::vector<int> rows;
  std::vector<int> columns;
  std::vector<int> descriptor;
  std::vector<Complex> entries;
};

}  // namespace drop_in_test
