#include <bit>

#include <furl/detail/waiting_table.hpp>

namespace furl::detail {

// With 32 shards a worker, two workers rarely want the same one at the same time.
WaitingTable::WaitingTable(int workers)
    : shards_(std::bit_ceil(static_cast<std::size_t>(workers) * 32)),
      shard_shift_(64 - std::countr_zero(shards_.size())) {}

void WaitingTable::Shard::grow() {
  std::vector<Task*> larger(buckets_.size() * 2);
  for (Task* task : buckets_) {
    while (task != nullptr) {
      Task*& bucket = larger[static_cast<std::uint64_t>(task->priority) & (larger.size() - 1)];
      Task* const rest = std::exchange(task->next, bucket);
      bucket = std::exchange(task, rest);
    }
  }
  room_ += static_cast<Index>((larger.size() - buckets_.size()) / buckets_per_task);
  mask_ = larger.size() - 1;
  buckets_ = std::move(larger);
}

void WaitingTable::sweep(const core::Pool& pool, const std::function<bool(Task&)>& take) {
  for (Shard& shard : shards_) {
    const SpinLock::Guard lock(shard.lock);
    for (Task*& bucket : shard.buckets_) {
      for (Task** link = &bucket; *link != nullptr;) {
        if ((*link)->type->pool == &pool && take(**link)) {
          shard.remove(link);
        } else {
          link = &(*link)->next;
        }
      }
    }
  }
}

}  // namespace furl::detail
