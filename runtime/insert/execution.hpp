// Takes the nodes of an inserted graph from ready to done.
#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <vector>

#include <furl/detail/spin_lock.hpp>

#include "core/pool.hpp"
#include "insert/kinds.hpp"
#include "insert/node.hpp"
#include "insert/turn.hpp"
#include "insert/users.hpp"

namespace furl::insert {

class Transfers;

class Execution {
 public:
  Execution(Transfers& transfers, Index window);

  [[nodiscard]] detail::Graph graph();
  /// Before any of the following.
  void open(core::Pool& pool);

  [[nodiscard]] core::Pool& pool() const { return *pool_; }
  Transfers& transfers() { return transfers_; }
  Turn& turn() { return turn_; }

  // For the program's thread.
  Kinds& kinds() { return kinds_; }
  ReadLog& reads() { return reads_; }
  [[nodiscard]] const NodeStore& nodes() const { return nodes_; }

  Node& take_node() {
    if (4 * (nodes_.taken() - done_seen_) >= 3 * nodes_.capacity()) [[unlikely]] {
      grow_if_crowded();
    }
    return nodes_.take();
  }

  /// Workers are asked only if it was full when they were last.
  bool is_window_full() {
    return nodes_.taken() - done_seen_ >= window_ && unfinished() - excused() >= window_;
  }
  // These are false if the pool has ended instead.
  bool wait_for_room();
  bool wait_for_all();

  /// Nodes of the program's own messages take no room in the window. For any thread.
  void excuse(Index nodes) { excused_.fetch_add(nodes, std::memory_order_relaxed); }
  /// For whoever polls those messages.
  void warn_if_long_full();

  // For any thread that holds some of the pool's activity.
  /// Takes that many from what the node misses, and has a worker start it if that was all.
  void lift(Node& node, int count = 1) {
    // Acquire and release: whoever finds nothing missing has seen all that the others did.
    if (node.missing.fetch_sub(count, std::memory_order_acq_rel) == count) hand_over(node);
  }
  void hand_over(Node& ready);

  // For workers, which get the tasks that become ready.
  void feed(core::Worker& worker);
  void lift(Node& node, core::Worker& worker);
  void finish(Node& node, std::span<detail::Handle> slots, core::Worker& worker);

  [[nodiscard]] Index errands_done() const { return errands_done_.load(std::memory_order_relaxed); }

 private:
  using Clock = std::chrono::steady_clock;
  enum class Call { none, to_idle_workers, to_all_workers };

  [[nodiscard]] Index done() const;
  [[nodiscard]] Index excused() const { return excused_.load(std::memory_order_relaxed); }
  Index unfinished();
  void grow_if_crowded();

  void linger();
  void start(Node& node, core::Worker& worker);
  void close(Node& node, core::Worker& worker);
  void start_with_partials(Node& node, core::Worker& worker);
  void return_partials(Node& node, std::span<detail::Handle> slots, core::Worker& worker);

  Transfers& transfers_;
  const Index window_;
  Kinds kinds_;
  NodeStore nodes_;
  ReadLog reads_;
  Index done_seen_ = 0;

  // Workers read the pointer, so it has a line that nobody writes.
  alignas(detail::cache_line_bytes) core::Pool* pool_ = nullptr;
  alignas(detail::cache_line_bytes) Turn turn_;

  // The lock guards the two below it.
  alignas(detail::cache_line_bytes) detail::SpinLock ready_lock_;
  std::vector<Node*> ready_;
  Call call_ = Call::none;

  alignas(detail::cache_line_bytes) std::atomic<Clock::time_point> fed_at_{};  // Only steers.
  std::atomic<Clock::time_point> warning_due_{Clock::time_point::max()};       // Likewise.
  std::atomic<Index> excused_{0};                                              // Likewise.
  std::atomic<Index> gates_done_{0};
  std::atomic<Index> errands_done_{0};
  bool has_warned_ = false;  ///< Belongs to the thread that polls.
  std::mutex partials_lock_;
};

}  // namespace furl::insert
