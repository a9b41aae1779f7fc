// Views of a part of a matrix, and distributions that begin at any rank.
#include <limits>
#include <utility>

#include "affine.jdf.hpp"
#include "runtime/support.hpp"

namespace {

using Matrix = furl::TiledMatrix<long>;
using Window = furl::detail::Window;

constexpr Index rows = 17;
constexpr Index columns = 11;

long entry_at(Index row, Index column) { return 1 + row + 100 * column; }

std::vector<furl::MatrixSpec> specs(int ranks) {
  const furl::MatrixSpec plain{.rows = rows, .columns = columns, .tile_rows = 3, .tile_columns = 2};
  std::vector all(6, plain);
  all[1].grid = {.columns = 1, .super_rows = 2, .skipped_rows = 3};
  all[2].grid = {.rows = 1, .super_columns = 2, .skipped_columns = 1};
  all[2].layout = all[3].layout = furl::Layout::lapack;
  all[4].grid = {.rows = 1, .columns = 1};
  all[5].owner = [ranks](Index i, Index j) { return static_cast<int>((i * i + j) % ranks); };
  return all;
}

std::vector<long> entries_of(const Window& window) {
  std::vector<long> entries;
  for (Index column = 0; column < window.columns; ++column) {
    for (Index row = 0; row < window.rows; ++row) {
      entries.push_back(entry_at(window.row + row, window.column + column));
    }
  }
  return entries;
}

bool holds(const Window& window, Index row, Index column) {
  return row >= window.row && row < window.row + window.rows && column >= window.column &&
         column < window.column + window.columns;
}

// How many of the view's tiles are not the part of the whole's tile that lies in the window.
Index misplaced_tiles(const Matrix& whole, const Matrix& view, const Window& window) {
  Index wrong = 0;
  for (Index j = 0; j < view.nt; ++j) {
    for (Index i = 0; i < view.mt; ++i) {
      const Index row = window.row + view.first_row(i);
      const Index column = window.column + view.first_column(j);
      const Index end_row = std::min((row / whole.mb + 1) * whole.mb, window.row + window.rows);
      const Index end_column =
          std::min((column / whole.nb + 1) * whole.nb, window.column + window.columns);
      const furl::detail::Extent extent{end_row - row, end_column - column, sizeof(long)};
      bool is_right = view.rank_of(i, j) == whole.rank_of(row / whole.mb, column / whole.nb) &&
                      extent.bytes() > 0 && view.extent_of(i, j) == extent;
      if (is_right && view.is_local(i, j)) {
        is_right = view.tile(i, j).data == &whole.tile(row / whole.mb, column / whole.nb)(
                                               row % whole.mb, column % whole.nb);
      }
      wrong += is_right ? 0 : 1;
    }
  }
  return wrong;
}

}  // namespace

TEST_CASE("a view's tiles are the matrix's, cut to any window", "[submatrix]") {
  Context context;
  for (const furl::MatrixSpec& spec : specs(context.ranks())) {
    const Matrix whole(context, spec);
    Index wrong = 0;
    for (Index row = 0; row <= rows; ++row) {
      for (Index column = 0; column <= columns; ++column) {
        for (const Index shrink : {1, 2, 100}) {
          const Window window{row, column, (rows - row) / shrink, (columns - column) / shrink};
          const Matrix view = whole.submatrix(row, column, window.rows, window.columns);
          const Matrix inner =
              whole.submatrix(row / 2, column / 3, rows - row / 2, columns - column / 3)
                  .submatrix(row - row / 2, column - column / 3, window.rows, window.columns);
          wrong += misplaced_tiles(whole, view, window) + misplaced_tiles(whole, inner, window);
          const bool is_aligned = view.m * view.n == 0 || (row % 3 == 0 && column % 2 == 0);
          wrong += view.is_aligned() == is_aligned && inner.describe() == view.describe() ? 0 : 1;
          wrong +=
              view.first_row(view.mt) == view.m && view.first_column(view.nt) == view.n ? 0 : 1;
        }
      }
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("a view is filled, gathered and changed by graphs within its window", "[submatrix]") {
  Context context;
  for (const furl::MatrixSpec& spec : specs(context.ranks())) {
    for (const Window& window : {Window{4, 3, 12, 7}, {6, 2, 11, 9}, {1, 1, 1, 1}, {5, 3, 0, 4}}) {
      Matrix whole(context, spec);
      whole.fill(entry_at);
      Matrix view = whole.submatrix(window.row, window.column, window.rows, window.columns);
      CHECK(view.gather() == entries_of(window));

      view.fill(entry_at);
      context.run(affine_graph(view, 2, 5));
      Matrix expected(context, spec);
      expected.fill([&](Index row, Index column) {
        if (!holds(window, row, column)) return entry_at(row, column);
        return 2 * entry_at(row - window.row, column - window.column) + 5;
      });
      CHECK(whole.gather() == expected.gather());
    }
  }
}

TEST_CASE("a matrix made from a view's spec is dealt out like the view", "[submatrix]") {
  Context context;
  const Index row = GENERATE(3, 10);
  for (const furl::MatrixSpec& spec : specs(context.ranks())) {
    const Matrix whole(context, spec);
    const Matrix view = whole.submatrix(row, 2, 7, 9);
    Matrix copy(context, view.spec());
    REQUIRE((copy.m == 7 && copy.n == 9 && copy.is_aligned()));
    for (Index tile = 0; tile < copy.mt * copy.nt; ++tile) {
      const auto [j, i] = std::div(tile, copy.mt);
      CHECK(copy.rank_of(i, j) == view.rank_of(i, j));
    }
    copy.fill(entry_at);
    CHECK(copy.gather() == entries_of({0, 0, 7, 9}));
  }
}

TEST_CASE("skipped tiles shift the distribution, however long a super-tile is", "[submatrix]") {
  Context context;
  constexpr Index most = std::numeric_limits<Index>::max();
  for (const auto& [super, skipped] :
       {std::pair<Index, Index>{1, 1}, {2, 5}, {40, 77}, {most, 3}, {most / 4, most / 4 - 2}}) {
    const Matrix matrix(context,
                        {.rows = 7,
                         .columns = 1,
                         .tile_rows = 1,
                         .grid{.columns = 1, .super_rows = super, .skipped_rows = skipped}});
    for (Index i = 0; i < matrix.mt; ++i) {
      CHECK(matrix.rank_of(i, 0) == (skipped + i) / super % context.ranks());
    }
  }
  CHECK_THROWS_WITH(Matrix(context, {.grid{.skipped_columns = -1}}),
                    Contains("grid.skipped_columns must be at least 0"));
}

TEST_CASE("a window that leaves the matrix is refused", "[submatrix]") {
  Context context;
  Matrix whole(context, specs(context.ranks()).front());
  CHECK_THROWS_WITH(whole.submatrix(10, 0, 8, 1),
                    "a matrix of 17 x 11 has no submatrix of 8 x 1 at (10, 0)");
  CHECK_THROWS_AS(whole.submatrix(0, 12, 0, 0), furl::Error);
  CHECK_THROWS_AS(whole.submatrix(-1, 0, 1, 1), furl::Error);
  CHECK_THROWS_AS(whole.submatrix(0, 1, 1, -1), furl::Error);
  CHECK_THROWS_AS(whole.submatrix(0, 1, 1, std::numeric_limits<Index>::max()), furl::Error);
  CHECK_THROWS_AS(whole.submatrix(1, 1, 4, 4).submatrix(1, 1, 4, 3), furl::Error);
}

TEST_CASE("ranks that pass different windows to a graph are told so", "[submatrix]") {
  Context context;
  if (context.ranks() == 1) return;
  Matrix whole(context, specs(context.ranks()).front());
  Matrix view = whole.submatrix(context.rank() == 0 ? 1 : 2, 0, 6, 6);
  CHECK_THROWS_WITH(context.run(affine_graph(view, 1, 1)), Contains("the ranks disagree"));
}
