#include "device/directory.hpp"

#include <algorithm>

#include "core/pool.hpp"

namespace furl::device {
namespace {

using detail::Datum;

// A transfer reads or writes the whole of a copy, so a writer anywhere waits for it.
bool may_claim(const Record& record, bool writes, bool on_host) {
  if (record.on_gpus.excludes(writes) || (writes && record.transfers > 0)) return false;
  return on_host || !record.on_host.excludes(writes);
}

}  // namespace

Directory::Directory(std::span<const Device> devices, data::HostMemory& host_memory,
                     OnFailure on_failure)
    : host_memory_(host_memory), on_failure_(std::move(on_failure)) {
  for (const Device& device : devices) {
    sites_.push_back({&device, GpuMemory(device.pool, device.pool_bytes)});
  }
}

Record* Directory::find(Datum& datum) {
  const auto found = records_.find(&datum);
  return found != records_.end() ? &found->second : nullptr;
}

Record& Directory::record_for(Datum& datum, const core::Pool& pool) {
  Record& record = records_[&datum];
  record.pool = &pool;
  if (record.datum != nullptr) return record;
  record.datum = &datum;
  record.replicas.resize(sites_.size());
  for (int gpu = 0; gpu < std::ssize(sites_); ++gpu) {
    record.replicas[gpu].record = &record;
    record.replicas[gpu].gpu = gpu;
  }
  // Relaxed: nothing is out of date until the lock has been taken again.
  datum.gpu_copies.store(this, std::memory_order_relaxed);
  return record;
}

void Directory::tidy(Record& record) {
  bool is_needed = record.is_claimed() || record.transfers > 0;
  for (Replica& replica : record.replicas) {
    if (replica.data == nullptr) continue;
    GpuMemory& memory = sites_[replica.gpu].memory;
    replica.is_current() || replica.users > 0 ? memory.file(replica) : memory.free(replica);
    is_needed |= replica.data != nullptr;
  }
  if (!is_needed) erase(record);
}

void Directory::evict(Replica& replica) {
  sites_[replica.gpu].memory.free(replica);
  tidy(*replica.record);
}

void Directory::erase(Record& record) {
  for (Replica& replica : record.replicas) {
    if (replica.data != nullptr) sites_[replica.gpu].memory.free(replica);
  }
  Datum* const datum = record.datum;
  records_.erase(datum);
  datum->gpu_copies.store(nullptr, std::memory_order_release);
}

Directory::Presence Directory::presence(int gpu, Uses uses) {
  const Access access(*this);
  Presence found;
  for (const Use& use : uses) {
    const Record* const record = find(*use.datum);
    if (record != nullptr && record->replicas[gpu].is_current()) {
      (use.writes ? found.has_written : found.has_read) = true;
    } else {
      found.missing_bytes += Arena::rounded(use.datum->extent.bytes());
      found.has_written |= use.writes && use.datum->resident_on == gpu;  // It must come back here.
    }
  }
  return found;
}

std::vector<sched::Operand> Directory::locate(Uses uses) {
  const Access access(*this);
  std::vector<sched::Operand> operands;
  for (const auto& [datum, writes] : uses) {
    const Record* const record = find(*datum);
    sched::Operand& operand = operands.emplace_back(sched::Operand{
        datum, datum->extent.bytes(), writes, record == nullptr || record->is_home(), 0});
    if (record == nullptr) continue;
    for (const Replica& replica : record->replicas) {
      if (replica.is_current()) operand.on_gpus |= std::uint64_t{1} << replica.gpu;
    }
  }
  return operands;
}

bool Directory::allocate(Replica& replica) {
  GpuMemory& memory = sites_[replica.gpu].memory;
  while (!memory.allocate(replica)) {
    Replica* const victim = memory.oldest_clean();
    if (victim == nullptr) return false;
    evict(*victim);
  }
  return true;
}

// On success each record's replica has memory, and is in use.
bool Directory::try_allocate_all(int gpu, std::span<Record* const> records) {
  GpuMemory& memory = sites_[gpu].memory;
  for (Record* const record : records) memory.use(record->replicas[gpu]);
  const bool fits = std::ranges::all_of(records, [&](Record* record) {
    return record->replicas[gpu].data != nullptr || allocate(record->replicas[gpu]);
  });
  if (fits) return true;
  if (Replica* const other = memory.oldest_dirty()) try_send_home(*other->record);
  for (Record* const record : records) {
    Replica& replica = record->replicas[gpu];
    memory.stop_using(replica, false);
    if (replica.data != nullptr && replica.users == 0 && !replica.is_current())
      memory.free(replica);
  }
  if (!memory.is_unused()) return false;
  // Nothing on this GPU will end and make room. What is left are the task's own tiles, which split
  // the free space, and those of writers elsewhere. The claims on them must not keep them here.
  if (Replica* const dirty = memory.oldest_dirty()) send_home(*dirty->record);
  while (Replica* const clean = memory.oldest_clean()) evict(*clean);
  return false;
}

auto Directory::try_claim(int gpu, Uses uses, const core::Pool& pool)
    -> std::variant<Lease, Refusal> {
  const Access access(*this);
  for (const Use& use : uses) {
    const Record* const record = find(*use.datum);
    if (record != nullptr && !may_claim(*record, use.writes, false)) return Refusal{use.datum};
  }
  std::vector<Record*> records;
  for (const Use& use : uses) {
    records.push_back(&record_for(*use.datum, pool));
    ++records.back()->on_gpus.of(use.writes);
  }
  if (!try_allocate_all(gpu, records)) {
    for (std::size_t i = 0; i < uses.size(); ++i) {
      --records[i]->on_gpus.of(uses[i].writes);
      tidy(*records[i]);
    }
    return Refusal{};
  }
  Lease lease;
  for (Record* const record : records) {
    Replica& replica = record->replicas[gpu];
    if (!replica.is_current()) fetch(replica);
    lease.copies.push_back(replica.copy());
    if (replica.arrival) lease.arrivals.push_back(replica.arrival);
  }
  return lease;
}

void Directory::release(int gpu, Uses uses, bool has_run) {
  const Access access(*this);
  note_change();
  for (const Use& use : uses) {
    Record& record = *find(*use.datum);
    --record.on_gpus.of(use.writes);
    if (use.writes && has_run) {
      record.replicas[gpu].version = ++record.version;
      record.owner = gpu;
      record.is_due_home = false;
    }
    sites_[gpu].memory.stop_using(record.replicas[gpu], true);
    tidy(record);
  }
}

bool Directory::try_claim_host(Uses uses, const core::Pool& pool) {
  const Access access(*this);
  bool has_all = true;
  for (const Use& use : uses) {
    Record* const record = find(*use.datum);
    if (record == nullptr) continue;
    has_all &= may_claim(*record, use.writes, true) && try_send_home(*record);
  }
  if (!has_all) return false;
  for (const Use& use : uses) ++record_for(*use.datum, pool).on_host.of(use.writes);
  return true;
}

void Directory::release_host(Uses uses) {
  const Access access(*this);
  note_change();
  for (const Use& use : uses) {
    Record& record = *find(*use.datum);
    --record.on_host.of(use.writes);
    if (use.writes) record.note_write_on_host();
    tidy(record);
  }
}

bool Directory::try_bring_to_host(Datum& datum) {
  const Access access(*this);
  Record* const record = find(datum);
  return record == nullptr || try_send_home(*record);
}

void Directory::make_due(Record& record) {
  if (record.datum->is_resident()) return;
  if (record.is_home() || std::exchange(record.is_due_home, true)) return;
  sites_[record.owner].due_home.push_back(record.datum);
}

void Directory::write_back_soon(Datum& datum) {
  const Access access(*this);
  if (Record* const record = find(datum)) make_due(*record);
}

void Directory::begin_drain(const core::Pool& pool) {
  const Access access(*this);
  for (auto& [datum, record] : records_) {
    if (record.pool == &pool) make_due(record);
  }
}

// A datum that another pool's task is reading belongs to a collection that is still in use. Its
// copies go when the next pool ends.
bool Directory::try_end_drain_locked(const core::Pool& pool) {
  for (auto next = records_.begin(); next != records_.end();) {
    Record& record = (next++)->second;
    if ((record.pool != &pool && record.pool != nullptr) || record.datum->is_resident()) continue;
    if (record.is_claimed()) {
      record.pool = nullptr;
    } else if (record.transfers > 0 || !try_send_home(record)) {
      return false;
    } else {
      erase(record);
    }
  }
  relax_if_empty();
  return true;
}

void Directory::relax_if_empty() {
  if (!records_.empty()) return;
  for (Site& site : sites_) site.memory.is_tight = false;
}

bool Directory::try_end_drain(const core::Pool& pool) {
  const Access access(*this);
  return try_end_drain_locked(pool) && (!pool.has_residents() || try_restore_all(pool));
}

void Directory::add_to(Statistics& statistics) {
  const Access access(*this);
  statistics.tiles_to_gpus += moved_.tiles_to_gpus;
  statistics.tiles_from_gpus += moved_.tiles_from_gpus;
  statistics.tiles_between_gpus += moved_.tiles_between_gpus;
}

}  // namespace furl::device
