// The network of one rank of a large grid, alone in its process. It drops what the rank sends, and
// hands it what the others would.
#pragma once

#include <array>
#include <functional>
#include <mutex>
#include <vector>

#include "core/network.hpp"

namespace furl::core {
class Worker;
}

namespace furl::bench {

class PretendedNetwork final : public core::Network, core::Link {
 public:
  /// Hands an idle compiled graph more of its inputs. False if it has had them all.
  using Supply = std::function<bool(core::Pool& pool, core::Worker& guest)>;

  /// Inserted tasks need no supply, since they say what they expect.
  PretendedNetwork(int rank, int ranks, Supply supply = {})
      : rank_(rank), ranks_(ranks), supply_(std::move(supply)) {}

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int ranks() const override { return ranks_; }
  [[nodiscard]] bool wants_polling() const override { return true; }

  void open(core::Pool& pool) override;
  bool progress(int worker) override;

  /// Every tile is one double.
  static detail::Handle any_tile() { return detail::allocate({1, 1, sizeof(double)}); }

 private:
  void send(const detail::Task& /*task*/, int /*flow*/, const detail::Handle& /*data*/,
            std::span<int> /*ranks*/) override {}
  void write_back(detail::Task& task, int output, const detail::Handle& data, int rank) override;
  void expect(std::span<const Index> key) override;
  bool answer(core::Worker& guest);

  const int rank_;
  const int ranks_;
  const Supply supply_;

  std::mutex lock_;
  core::Pool* pool_ = nullptr;

  std::mutex news_lock_;  ///< Guards the rest.
  detail::TaskList suspended_;
  std::vector<std::array<Index, 3>> expected_;
};

/// A context with one worker.
Context context_on(std::unique_ptr<PretendedNetwork> network);

}  // namespace furl::bench
