#include "algorithms/lu/exchanges.hpp"

#include <fmt/core.h>

#include <vector>

#include "algorithms/aligned.hpp"
#include "algorithms/arguments.hpp"
#include "kernels/scalars.hpp"
#include "laswp.jdf.hpp"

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
  template void laswp(Context&, Direction, std::span<const Index>, TiledMatrix<T>&);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la
