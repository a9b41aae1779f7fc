// One rank of a large grid, alone in its process. A network that only pretends drops what the rank
// sends, and hands it what the others would, one step of the factorization at a time.
#include <mutex>
#include <stdexcept>

#include "cholesky_shape.jdf.hpp"
#include "core/engine.hpp"
#include "core/worker.hpp"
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

class PretendedNetwork final : public core::Network, core::Link {
 public:
  explicit PretendedNetwork(const Share& share) : share_(share) {}

  Clock::time_point first_idle;

  [[nodiscard]] int rank() const override {
    return static_cast<int>(share_.place * (share_.side + 1));
  }
  [[nodiscard]] int ranks() const override { return static_cast<int>(share_.side * share_.side); }
  [[nodiscard]] bool wants_polling() const override { return true; }

  void open(core::Pool& pool) override {
    const std::lock_guard lock(lock_);
    if (pool.purpose != core::Pool::Purpose::graph) return pool.finish(pool.engine.guest(), {});
    pool.link = this;
    pool_ = &pool;
  }

  bool progress(int /*worker*/) override {
    const std::lock_guard lock(lock_);
    if (pool_ == nullptr || !pool_->is_idle()) return false;
    if (step_ == 0) first_idle = Clock::now();
    core::Worker& guest = pool_->engine.guest();
    if (step_ < share_.tiles) {
      deliver_step(guest, step_++);
      guest.leave();
    } else {
      std::optional<std::string> error;
      if (!pool_->is_complete()) error = "tasks are missing: " + pool_->failure().text;
      std::exchange(pool_, nullptr)->finish(guest, error);
    }
    return true;
  }

 private:
  void send(const detail::Task& /*task*/, int /*flow*/, const detail::Handle& /*data*/,
            std::span<int> /*ranks*/) override {}
  void write_back(detail::Task& /*task*/, int /*output*/, const detail::Handle& /*data*/,
                  int /*rank*/) override {
    throw std::logic_error("this graph writes back only to its own rank");
  }

  void expect(std::span<const Index> /*key*/) override {}

  // Whenever we own a column, we also own its factor task. So only solves come from elsewhere.
  void deliver_step(core::Worker& guest, Index k) const {
    constexpr int solve_class = 1;
    constexpr int flow_p = 1;
    for (Index i = k + 1; i < share_.tiles && !share_.owns(k); ++i) {
      if (share_.readers_of_solve(i, k) == 0) continue;
      const std::array key{i, k};
      guest.receive(*pool_, solve_class, key.data(), flow_p,
                    detail::allocate({1, 1, sizeof(double)}));
    }
  }

  Share share_;
  std::mutex lock_;
  core::Pool* pool_ = nullptr;
  Index step_ = 0;
};

}  // namespace

Figures pretended_rank(Index tiles, int side) {
  const Share share{tiles, side, side / 2};
  auto owned_network = std::make_unique<PretendedNetwork>(share);
  const PretendedNetwork& network = *owned_network;
  Context context(
      std::make_unique<core::Engine>(std::move(owned_network), Settings{.threads = 1, .gpus = 0}));
  const Clock::time_point start = Clock::now();
  TiledMatrix<double> matrix(context,
                             {.rows = tiles, .columns = tiles, .tile_rows = 1, .grid{side, side}});
  const double seconds = seconds_of([&] { context.run(cholesky_shape_graph(matrix, 0)); });
  const auto [arriving, leaving] = share.edges();
  const Statistics done = context.statistics();
  return {{"startup_seconds", std::chrono::duration<double>(network.first_idle - start).count()},
          {"seconds", seconds},
          {"tasks", static_cast<double>(done.tasks)},
          {"points", static_cast<double>(done.points_visited)},
          {"inputs", static_cast<double>(arriving)},
          {"edges", static_cast<double>(arriving + leaving)}};
}

}  // namespace furl::bench
