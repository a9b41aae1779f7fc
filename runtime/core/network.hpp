// All that the core knows of other ranks.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include <furl/context.hpp>
#include <furl/detail/task.hpp>

#include "core/lane.hpp"

namespace furl::core {

class Pool;

/// One taskpool's way to the other ranks. Workers call it, several at a time.
class Link {
 public:
  /// Takes the output `flow` of `task` to its successors on `ranks`.
  virtual void send(const detail::Task& task, int flow, const detail::Handle& data,
                    std::span<int> ranks) = 0;

  /// Takes one write-back of a suspended task to its rank. `task.missing` counts them, and the
  /// task is resumed when all have landed.
  virtual void write_back(detail::Task& task, int output, const detail::Handle& data, int rank) = 0;

  /// In a pool of inserted tasks, a write-back is taken in only once its receiver expects it. The
  /// two are matched by their keys' first words: the sender's rank, and a sequence number.
  virtual void expect(std::span<const Index> key) = 0;

 protected:
  ~Link() = default;
};

enum class Combine { bit_or, sum_index, min_index, max_index, sum_double, min_double, max_double };

class Network {
 public:
  virtual ~Network() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int ranks() const = 0;

  /// Sets the pool's link. The network then decides when the pool has ended, and finishes it.
  /// With one rank neither this nor the next three are called.
  virtual void open(Pool& /*pool*/) {}

  /// Moves messages along, unless another thread is at it. Tasks that become ready are queued on
  /// `worker`. True if something happened.
  virtual bool progress(int /*worker*/) { return false; }

  /// Whether idle workers should keep calling progress().
  [[nodiscard]] virtual bool wants_polling() const { return false; }

  /// Called by a thread that is about to wait for `pool` until `done()`: does whatever nobody else
  /// would.
  virtual void attend(Pool& /*pool*/, const std::function<bool()>& /*done*/) {}

  /// Opens a meeting, if there are other ranks. The result is for use once that has succeeded.
  virtual Lane open_lane(Pool& /*announcement*/) {
    return Lane{lanes_.fetch_add(1, std::memory_order_relaxed) + 1};  // Relaxed: only unique.
  }
  /// No more pools will be opened in it.
  virtual void close_lane(Lane /*lane*/) {}
  /// False if only the thread that made the network may wait for it.
  [[nodiscard]] virtual bool any_thread_may_call() const { return true; }

  /// Collective in the calling thread's lane, and unguarded: see Engine::meet().
  virtual void all_reduce(std::span<std::byte> /*values*/, Combine /*combine*/) {}
  virtual void broadcast(std::span<std::byte> /*bytes*/, int /*root*/) {}
  /// Takes `bytes` from that rank, which is not the first, into those of the first.
  virtual void send_to_first(std::span<std::byte> /*bytes*/, int /*rank*/) {}

  /// `leave` is called if the program shuts the network down while the context lives.
  virtual void on_shutdown(const std::function<void()>& /*leave*/) {}
  /// Stops for good, after the last pool.
  virtual void close() {}

 private:
  std::atomic<std::uint64_t> lanes_{0};
};

class SingleRank final : public Network {
 public:
  [[nodiscard]] int rank() const override { return 0; }
  [[nodiscard]] int ranks() const override { return 1; }
};

/// The network of a communicator, or the one that the process was launched in. See comm/.
std::unique_ptr<Network> connect(const std::optional<Communicator>& communicator);

/// Ends this rank and all others, with status 1. Any thread may call it, whatever it holds.
[[noreturn]] void abort_job() noexcept;

}  // namespace furl::core
