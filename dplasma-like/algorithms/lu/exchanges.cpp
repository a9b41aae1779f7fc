#include "algorithms/lu/exchanges.hpp"

#include <fmt/core.h>

#include <array>
#include <numeric>
#include <vector>

#include "algorithms/aligned.hpp"
#include "algorithms/arguments.hpp"
#include "kernels/scalars.hpp"
#include "laswp.jdf.hpp"
#include "reorder.jdf.hpp"

namespace furl::la {
namespace lu {
namespace {

// The swaps of each tile row's pivots.
struct Plans {
  Plans(Direction direction, std::span<const Index> pivots, Index tile_rows)
      : swaps(pivots.size()) {
    std::vector<Index> from_top(pivots.size());
    for (Index top = 0; top < std::ssize(pivots); top += tile_rows) {
      const Index count = std::min(tile_rows, std::ssize(pivots) - top);
      for (Index i = 0; i < count; ++i) from_top[i] = pivots[top + i] - 1 - top;
      const Tile<RowPair> plan{&swaps[top], count, 1, count};
      plan_swaps(from_top.data(), tile_rows, plan);
      if (direction == Direction::backward) {
        std::reverse(plan.data, plan.data + swaps_above(plan, tile_rows));
      }
      steps.push_back(plan);
    }
  }

  std::vector<RowPair> swaps;
  std::vector<Tile<const RowPair>> steps;
};

// Makes the exchanges of all later steps in tile column j.
template <Scalar T>
void reorder_column(std::span<const Index> pivots, TiledMatrix<T>& a, Index j) {
  const Index top = (j + 1) * a.mb;
  std::vector<Index> source(a.m - top);
  std::iota(source.begin(), source.end(), 0);
  for (Index i = top; i < std::ssize(pivots); ++i) {
    std::swap(source[i - top], source[pivots[i] - 1 - top]);
  }
  std::vector<Tile<T>> tiles;
  for (Index i = j + 1; i < a.mt; ++i) tiles.push_back(a.tile(i, j));
  std::vector<T> before(source.size());
  for (Index column = 0; column < a.nb; ++column) {
    T* end = before.data();
    for (const Tile<T>& tile : tiles) end = std::copy_n(&tile(0, column), tile.rows, end);
    const Index* next = source.data();
    for (const Tile<T> tile : tiles) {
      T* const entries = &tile(0, column);
      for (Index i = 0; i < tile.rows; ++i) {
        if (i % 8 == 0) __builtin_prefetch(entries + tile.ld + i, 0, 2);
        entries[i] = before[*next++];
      }
    }
  }
}

}  // namespace

void check_pivots(const Require& require, std::span<const Index> pivots, Index rows) {
  const Index count = std::ssize(pivots);
  require.that(count <= rows,
               fmt::format("pivots has {} entries, but there are only {} rows", count, rows));
  for (Index i = 0; i < count; ++i) {
    if (pivots[i] > i && pivots[i] <= rows) continue;
    require.that(false, fmt::format("pivots[{}] must be from {} to {}, but is {}", i, i + 1, rows,
                                    pivots[i]));
  }
}

template <Scalar T>
void exchange(Context& context, Direction direction, std::span<const Index> pivots, View<T> a,
              Reach reach) {
  const Plans plans(direction, pivots, a.mb);
  context.run(LaswpGraph<T>(a, plans.steps, std::ssize(plans.steps),
                            direction == Direction::forward, reach == Reach::behind, a.period()));
}

template <Scalar T>
void exchange_behind(Context& context, std::span<const Index> pivots, TiledMatrix<T>& a) {
  const Index steps = (std::ssize(pivots) + a.mb - 1) / a.mb;
  std::array<Index, 1> is_spread{a.spec().owner || a.spec().grid.rows > 1 || a.is_on_gpu()};
  context.all_reduce(is_spread, Reduction::max);
  if (is_spread[0] != 0) return exchange<T>(context, Direction::forward, pivots, a, Reach::behind);
  const std::function<void(Index)> reorder = [&](Index j) { reorder_column(pivots, a, j); };
  context.run(ReorderGraph<T>(a, steps - 1, reorder));
}

}  // namespace lu

template <Scalar T>
void laswp(Context& context, Direction direction, std::span<const Index> pivots,
           TiledMatrix<T>& a) {
  const Call call{"laswp", {{"direction", direction}, {"pivots", std::as_bytes(pivots)}}};
  check_arguments(context, call, {}, {{"a", a}},
                  [&](const Require& require) { lu::check_pivots(require, pivots, a.m); });
  on_aligned([&](auto& whole) { lu::exchange<T>(context, direction, pivots, whole); }, a);
}

#define FURL_INSTANTIATE(T)                                                                    \
  template void lu::exchange(Context&, Direction, std::span<const Index>, View<T>, lu::Reach); \
  template void lu::exchange_behind(Context&, std::span<const Index>, TiledMatrix<T>&);        \
  template void laswp(Context&, Direction, std::span<const Index>, TiledMatrix<T>&);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la
