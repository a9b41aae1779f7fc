#include "runtime/device/support.hpp"

#include <deque>
#include <vector>

#include "churn.jdf.hpp"
#include "runtime/device/device_array.hpp"

namespace {

using namespace arithmetic;

double first_value(Index row, Index column) { return static_cast<double>(row * 31 + column); }

std::vector<double> sequential_result(const Churn& churn) {
  const Index rows = churn.tiles * Churn::tile_rows;
  std::vector<double> entries(rows * Churn::tile_columns);
  for (Index i = 0; i < std::ssize(entries); ++i) entries[i] = first_value(i % rows, i / rows);
  const auto tile = [&](Index i) {
    return Tile{&entries[i * Churn::tile_rows], Churn::tile_rows, Churn::tile_columns, rows};
  };
  std::vector<std::vector<double>> messages(churn.tiles);
  const auto news = [&](Index i) {
    std::vector<double>& message = messages[(i + churn.tiles) % churn.tiles];
    return Tile{message.data(), std::ssize(message), 1, 1};
  };
  for (Index t = 0; t < churn.steps; ++t) {
    for (Index i = 0; i < churn.tiles; ++i) {
      if (t > 0 && t % churn.period == 0) stir(tile(i), 5, t);
      messages[i].resize(message_rows(i, t, Churn::tile_rows * Churn::tile_columns));
      stir(news(i), 0, t);
      add(tile(i), news(i));
    }
    for (Index i = 0; i < churn.tiles; ++i) {
      add(news(i - 1), tile(i));
      stir(tile(i), 3, i);
      add(news(i + 1), tile(i));
    }
  }
  return entries;
}

}  // namespace

void Churn::check(Context& context) const {
  const furl::MatrixSpec spec{.rows = tiles * tile_rows,
                              .columns = tile_columns,
                              .tile_rows = tile_rows,
                              .tile_columns = tile_columns,
                              .grid{.columns = 1},
                              .layout = layout};
  std::deque<DeviceArray<double>> arrays;
  const auto make = [&](int gpu) {
    if (!is_resident) return furl::TiledMatrix<double>(context, spec);
    arrays.emplace_back(context, spec.rows * spec.columns, gpu);
    return furl::TiledMatrix<double>(context, spec, arrays.back().memory(), spec.rows);
  };
  furl::TiledMatrix<double> matrix = make(0);
  furl::TiledMatrix<double> shifted = make(context.gpus() - 1);
  matrix.fill(first_value);
  context.run(churn_graph(matrix, shifted, steps, period, hop, ordered));

  const std::vector<double> expected = sequential_result(*this);
  const std::vector<double> result = matrix.gather();
  const std::vector<double> moved = shifted.gather();
  Index wrong_entries = 0;
  for (Index i = 0; i < std::ssize(expected); ++i) {
    const Index below = i - i % spec.rows + (i + tile_rows) % spec.rows;
    wrong_entries += result[i] != expected[i] || moved[below] != expected[i] ? 1 : 0;
  }
  REQUIRE(wrong_entries == 0);
}
