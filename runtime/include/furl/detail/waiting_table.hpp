// The tasks that have some of their inputs, for all taskpools of a context.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include <furl/detail/frame_cache.hpp>
#include <furl/detail/spin_lock.hpp>
#include <furl/detail/task.hpp>

namespace furl::detail {

class WaitingTable {
 public:
  /// A chained hash table behind its own lock, which covers all that one edge does.
  class alignas(cache_line_bytes) Shard {
   public:
    SpinLock lock;

    /// The link that points to the task, or the null one at which to add() it.
    Task** find(std::uint64_t hash, const TaskClass& type, const Index* key,
                std::size_t parameters) {
      if (size_ >= buckets_.size()) [[unlikely]] {
        grow();
      }
      Task** link = &buckets_[hash & (buckets_.size() - 1)];
      for (; *link != nullptr; link = &(*link)->next) {
        const Task& task = **link;
        if (task.priority != static_cast<Index>(hash) || task.type != &type) continue;
        std::size_t same = 0;
        while (same < parameters && task.key()[same] == key[same]) ++same;
        if (same == parameters) break;
      }
      return link;
    }

    void add(Task** link, Task* task, std::uint64_t hash) {
      task->priority = static_cast<Index>(hash);
      task->next = nullptr;
      *link = task;
      ++size_;
    }

    void remove(Task** link) {
      *link = (*link)->next;
      --size_;
    }

   private:
    friend class WaitingTable;
    void grow();

    std::vector<Task*> buckets_ = std::vector<Task*>(8);
    std::size_t size_ = 0;
  };

  explicit WaitingTable(int workers);

  /// Tasks whose parameters differ only in their last two bits get one shard and nearby buckets, so
  /// that a sweep along any parameter finds them in the cache (furl-bench's cholesky_shape).
  static std::uint64_t hash(const TaskClass& type, const Index* key, std::size_t parameters) {
    auto block = static_cast<std::uint64_t>(reinterpret_cast<std::uintptr_t>(&type));
    std::uint64_t within = 0;
    for (std::size_t i = parameters; i-- > 0;) {
      const auto value = static_cast<std::uint64_t>(key[i]);
      block = (block + (value >> 2)) * 0x9e3779b97f4a7c15U;
      within = within << 2 | (value & 3);
    }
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
