// One rank of a large grid runs its part of Cholesky's graph. It is handed what the others would
// send it, one step of the factorization at a time.
#include "cholesky_shape.jdf.hpp"
#include "core/worker.hpp"
#include "pretended_network.hpp"
#include "probes.hpp"

namespace furl::bench {
namespace {

using Clock = std::chrono::steady_clock;

// What the rank owns and needs, worked out here by hand and not by the code that is measured. The
// rank is on the grid's diagonal, and so has tasks of every class.
struct Share {
  Index tiles;
  Index side;
  Index place;  // Its row and its column.

  [[nodiscard]] bool owns(Index i) const { return i % side == place; }

  // How many of the indices `first` .. `last` are ours.
  [[nodiscard]] Index among(Index first, Index last) const {
    const auto before = [&](Index i) { return (i + side - 1 - place) / side; };
    return last < first ? 0 : before(last + 1) - before(first);
  }

  [[nodiscard]] Index readers_of_factor(Index k) const {
    return owns(k) ? among(k + 1, tiles - 1) : 0;
  }
  [[nodiscard]] Index readers_of_solve(Index i, Index k) const {
    return owns(i) ? among(k + 1, tiles - 1) : 0;
  }

  // The edges that end here, and those that start here and end elsewhere.
  [[nodiscard]] std::pair<Index, Index> edges() const {
    Index arriving = 0;
    Index leaving = 0;
    for (Index k = 0; k < tiles; ++k) {
      const Index ours = among(k, tiles - 1);
      if (k > 0) arriving += ours * (ours + 1) / 2;  // Each tile from the step before.
      arriving += readers_of_factor(k);
      if (owns(k)) leaving += tiles - 1 - k - readers_of_factor(k);
      for (Index i = k + 1; i < tiles; ++i) {
        arriving += readers_of_solve(i, k);
        if (owns(i) && owns(k)) leaving += tiles - 1 - k - readers_of_solve(i, k);
      }
    }
    return {arriving, leaving};
  }
};

// Whenever we own a column, we also own its factor task. So only solves come from elsewhere.
void deliver_step(const Share& share, core::Pool& pool, core::Worker& guest, Index k) {
  constexpr int solve_class = 1;
  constexpr int flow_p = 1;
  for (Index i = k + 1; i < share.tiles && !share.owns(k); ++i) {
    if (share.readers_of_solve(i, k) == 0) continue;
    const std::array key{i, k};
    guest.receive(pool, solve_class, key.data(), flow_p, PretendedNetwork::any_tile());
  }
}

}  // namespace

Figures pretended_rank(Index tiles, int side) {
  const Share share{tiles, side, side / 2};
  Index step = 0;
  Clock::time_point first_idle;
  const auto supply = [&](core::Pool& pool, core::Worker& guest) {
    if (step == 0) first_idle = Clock::now();
    if (step == tiles) return false;
    deliver_step(share, pool, guest, step++);
    return true;
  };
  Context context =
      context_on(std::make_unique<PretendedNetwork>(side / 2 * (side + 1), side * side, supply));
  const Clock::time_point start = Clock::now();
  TiledMatrix<double> matrix(context,
                             {.rows = tiles, .columns = tiles, .tile_rows = 1, .grid{side, side}});
  const double seconds = seconds_of([&] { context.run(cholesky_shape_graph(matrix, 0)); });
  const auto [arriving, leaving] = share.edges();
  const Statistics done = context.statistics();
  return {{"startup_seconds", std::chrono::duration<double>(first_idle - start).count()},
          {"seconds", seconds},
          {"tasks", static_cast<double>(done.tasks)},
          {"points", static_cast<double>(done.points_visited)},
          {"inputs", static_cast<double>(arriving)},
          {"edges", static_cast<double>(arriving + leaving)}};
}

}  // namespace furl::bench
