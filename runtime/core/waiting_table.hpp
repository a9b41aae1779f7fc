// The tasks that have some of their inputs, for all taskpools of a context.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include <furl/detail/frame_cache.hpp>
#include <furl/detail/task.hpp>

#include "core/spin_lock.hpp"

namespace furl::core {

class WaitingTable {
 public:
  /// A chained hash table behind its own lock, which covers all that one edge does.
  class alignas(detail::cache_line_bytes) Shard {
   public:
    SpinLock lock;

    /// The link that points to the task, or the null one at which to add() it.
    detail::Task** find(std::uint64_t hash, const detail::TaskClass& type, const Index* key) {
      const int parameters = type.info->parameters;
      detail::Task** link = &buckets_[hash & (buckets_.size() - 1)];
      for (; *link != nullptr; link = &(*link)->next) {
        const detail::Task& task = **link;
        if (task.priority != static_cast<Index>(hash) || task.type != &type) continue;
        int same = 0;
        while (same < parameters && task.key()[same] == key[same]) ++same;
        if (same == parameters) break;
      }
      return link;
    }

    void add(detail::Task** link, detail::Task* task, std::uint64_t hash) {
      task->priority = static_cast<Index>(hash);
      task->next = nullptr;
      *link = task;
      if (++size_ > buckets_.size()) grow();
    }

    void remove(detail::Task** link) {
      *link = (*link)->next;
      --size_;
    }

   private:
    friend class WaitingTable;
    void grow();

    std::vector<detail::Task*> buckets_ = std::vector<detail::Task*>(8);
    std::size_t size_ = 0;
  };

  explicit WaitingTable(int workers);

  static std::uint64_t hash(const detail::TaskClass& type, const Index* key) {
    auto mixed = static_cast<std::uint64_t>(reinterpret_cast<std::uintptr_t>(&type));
    for (int i = 0; i < type.info->parameters; ++i) {
      mixed = (mixed + static_cast<std::uint64_t>(key[i])) * 0x9e3779b97f4a7c15U;
      mixed ^= mixed >> 32;
    }
    return mixed;
  }

  Shard& shard_of(std::uint64_t hash) { return shards_[hash >> shard_shift_]; }

  /// Shows each waiting task of `pool` to `take`, and removes those for which it returns true.
  void sweep(const Pool& pool, const std::function<bool(detail::Task&)>& take);

 private:
  std::vector<Shard> shards_;
  int shard_shift_;
};

}  // namespace furl::core
