// The tasks that have some of their inputs, for all taskpools of a context.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include <furl/detail/frame_cache.hpp>
#include <furl/detail/spin_lock.hpp>
#include <furl/detail/task.hpp>

namespace furl::detail {

template <std::size_t Parameters>
using Key = std::array<Index, Parameters>;

/// Calls `step(0)` to `step(N - 1)`. At -O2 a loop would stay one, at thrice the instructions.
template <std::size_t N, typename F>
[[gnu::always_inline]] inline void unrolled(F step) {
  if constexpr (N > 0) {
    unrolled<N - 1>(step);
    step(N - 1);
  }
}

class WaitingTable {
 public:
  /// A chained hash table behind its own lock, which covers all that one edge does.
  class alignas(cache_line_bytes) Shard {
   public:
    SpinLock lock;

    /// The link that points to the task, or the null one at which to add() it.
    template <std::size_t P>
    Task** find(std::uint64_t hash, const TaskClass& type, const Key<P>& key) {
      Task** link = &buckets_[hash & mask_];
      for (; *link != nullptr; link = &(*link)->next) {
        const Task& task = **link;
        if (task.priority != static_cast<Index>(hash) || task.type != &type) continue;
        bool is_same = true;
        unrolled<P>([&](std::size_t i) { is_same = is_same && task.key()[i] == key[i]; });
        if (is_same) break;
      }
      return link;
    }

    /// All links are void afterwards.
    void add(Task** link, Task* task, std::uint64_t hash) {
      task->priority = static_cast<Index>(hash);
      task->next = nullptr;
      *link = task;
      if (--room_ < 0) [[unlikely]] {
        grow();
      }
    }

    void remove(Task** link) {
      *link = (*link)->next;
      ++room_;
    }

   private:
    friend class WaitingTable;
    // Enough for all tasks that hash() keeps together, with up to three parameters.
    static constexpr std::size_t first_buckets = 64;
    // A collision costs a visit to a frame that is seldom in the cache.
    static constexpr std::size_t buckets_per_task = 2;

    void grow();

    std::vector<Task*> buckets_ = std::vector<Task*>(first_buckets);
    std::size_t mask_ = first_buckets - 1;
    Index room_ = first_buckets / buckets_per_task;
  };

  explicit WaitingTable(int workers);

  /// Tasks whose parameters differ only in their last two bits get one shard and nearby buckets, so
  /// that a sweep along any parameter finds them in the cache (furl-bench's cholesky_shape).
  template <std::size_t P>
  static std::uint64_t hash(const TaskClass& type, const Key<P>& key) {
    auto block = static_cast<std::uint64_t>(reinterpret_cast<std::uintptr_t>(&type));
    std::uint64_t within = 0;
    unrolled<P>([&](std::size_t i) {
      const auto value = static_cast<std::uint64_t>(key[P - 1 - i]);
      block = (block + (value >> 2)) * 0x9e3779b97f4a7c15U;
      within = within * 4 + (value & 3);
    });
    return (block ^ block >> 32) + within;
  }

  Shard& shard_of(std::uint64_t hash) { return shards_[hash >> shard_shift_]; }

  /// Shows each waiting task of `pool` to `take`, and removes those for which it returns true.
  void sweep(const core::Pool& pool, const std::function<bool(Task&)>& take);

 private:
  std::vector<Shard> shards_;
  int shard_shift_;
};

}  // namespace furl::detail
