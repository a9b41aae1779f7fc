// The part of the Directory that starts copies, sees them end, and copes when a GPU fails.
#include <algorithm>
#include <chrono>
#include <thread>

#include "core/failure.hpp"
#include "device/directory.hpp"

namespace furl::device {
namespace {

using detail::Datum;

// Enough to keep a stream busy between polls. Any more could no longer be overtaken.
constexpr std::size_t transfers_per_stream = 3;

}  // namespace

template <typename F>
void Directory::start(std::deque<Transfer>& stream, Replica* from, Replica* to, F copy) {
  Record& record = *(from != nullptr ? from : to)->record;
  std::shared_ptr<Event> end;
  if (auto error = core::error_of([&] { end = copy(); })) {
    failure_ = std::move(error);
    return;
  }
  ++record.transfers;
  Index& count = from == nullptr ? moved_.tiles_to_gpus
                 : to == nullptr ? moved_.tiles_from_gpus
                                 : moved_.tiles_between_gpus;
  if (record.datum->extent.bytes() > 0) ++count;
  for (Replica* const replica : {from, to}) {
    if (replica != nullptr) sites_[replica->gpu].memory.use(*replica);
  }
  if (to != nullptr) to->arrival = end;
  if (to == nullptr) record.is_coming_home = true;
  stream.push_back({from, to, record.version, std::move(end), trace::now()});
}

// Null for the host. Without a direct link, CUDA would copy through the host anyway.
Replica* Directory::source_for(const Replica& replica) {
  Record& record = *replica.record;
  for (Replica& other : record.replicas) {
    const bool is_linked = (sites_[replica.gpu].device->peers >> other.gpu & 1) != 0;
    if (is_linked && other.is_current() && !other.arrival) return &other;
  }
  return record.is_home() ? nullptr : &record.replicas[record.owner];
}

void Directory::fetch(Replica& replica) {
  Site& site = sites_[replica.gpu];
  Gpu& gpu = *site.device->gpu;
  const Datum& datum = *replica.record->datum;
  Replica* const source = source_for(replica);
  replica.version = replica.record->version;
  if (source != nullptr) {
    start(site.incoming, source, &replica, [&] {
      return gpu.copy_from(*sites_[source->gpu].device->gpu, datum.extent, source->copy(),
                           replica.copy());
    });
  } else if (datum.host.data != nullptr) {  // NEW data has no value to fetch.
    start(site.incoming, nullptr, &replica,
          [&] { return gpu.copy_in(datum.extent, datum.host, replica.copy()); });
  }
}

// One copy at a time: an older version from another GPU could land after this one.
void Directory::send_home(Record& record) {
  if (record.is_coming_home) return;
  Site& site = sites_[record.owner];
  Replica& source = record.replicas[record.owner];
  const Datum& datum = *record.datum;
  start(site.outgoing, &source, nullptr, [&] {
    provide_host_memory(record, &host_memory_);
    return site.device->gpu->copy_out(datum.extent, source.copy(), datum.host);
  });
}

// True if the value is there already.
bool Directory::try_send_home(Record& record) {
  if (record.is_home()) return true;
  const bool has_room = sites_[record.owner].outgoing.size() < transfers_per_stream;
  if (has_room && record.on_gpus.writers == 0) send_home(record);
  return false;
}

void Directory::record_on(trace::Recorder& recorder) {
  const Access access(*this);
  for (int gpu = 0; gpu < std::ssize(sites_); ++gpu) {
    sites_[gpu].in.stream = &recorder.bus(gpu, true);
    sites_[gpu].out.stream = &recorder.bus(gpu, false);
  }
}

// A stream's copies run one after the other.
void Directory::add_to_trace(const Transfer& transfer, Index bytes) {
  const bool goes_home = transfer.to == nullptr;
  Track& track = goes_home ? sites_[transfer.from->gpu].out : sites_[transfer.to->gpu].in;
  if (track.stream == nullptr) return;
  const std::uint32_t label = goes_home                  ? trace::from_gpu
                              : transfer.from == nullptr ? trace::to_gpu
                                                         : trace::between_gpus;
  const trace::Ticks start = std::max(transfer.asked_at, track.free_at);
  track.free_at = trace::now();
  track.stream->add({trace::Kind::transfer,
                     {label},
                     {},
                     start,
                     track.free_at,
                     static_cast<std::uint64_t>(bytes)});
}

void Directory::finish(const Transfer& transfer) {
  Record& record = *(transfer.from != nullptr ? transfer.from : transfer.to)->record;
  --record.transfers;
  add_to_trace(transfer, record.datum->extent.bytes());
  note_change();
  if (transfer.to != nullptr) {
    transfer.to->arrival.reset();
    // The writer's copy may now be dropped without a write-back.
    if (transfer.to->is_residence && transfer.to->is_current()) record.owner = transfer.to->gpu;
  } else {
    record.is_coming_home = false;
    record.host_version = std::max(record.host_version, transfer.version);
  }
  for (Replica* const replica : {transfer.from, transfer.to}) {
    if (replica != nullptr) sites_[replica->gpu].memory.stop_using(*replica, false);
  }
  tidy(record);
}

bool Directory::poll_locked() {
  bool any = false;
  auto error = core::error_of([&] {
    for (Site& site : sites_) {
      for (std::deque<Transfer>* const stream : {&site.incoming, &site.outgoing}) {
        for (; !stream->empty() && stream->front().end->has_passed(); stream->pop_front()) {
          finish(stream->front());
          any = true;
        }
      }
    }
  });
  if (error) failure_ = std::move(error);
  return any;
}

bool Directory::poll() {
  const Access access(*this);
  return poll_locked();
}

// One place on the stream stays free for data that a task or a rank is waiting for.
void Directory::write_back_early() {
  const Access access(*this);
  for (Site& site : sites_) {
    while (site.outgoing.size() + 1 < transfers_per_stream && !site.due_home.empty()) {
      Record* const record = find(*site.due_home.front());
      site.due_home.pop_front();
      if (record != nullptr && std::exchange(record->is_due_home, false)) try_send_home(*record);
    }
    if (site.outgoing.size() + 1 >= transfers_per_stream) continue;
    if (const Replica* const replica = site.memory.worth_cleaning())
      try_send_home(*replica->record);
  }
}

bool Directory::is_busy() {
  const Access access(*this);
  return std::ranges::any_of(sites_, [](const Site& site) {
    return !site.incoming.empty() || !site.outgoing.empty() || !site.due_home.empty();
  });
}

bool Directory::can_fetch(int gpu) {
  const Access access(*this);
  return sites_[gpu].incoming.size() < transfers_per_stream;
}

// The caller may be the thread that would otherwise poll, so it does that itself.
void Directory::wait_until(const std::function<bool()>& done) noexcept {
  for (;; std::this_thread::sleep_for(std::chrono::microseconds(20))) {
    const Access access(*this);
    if (done() || (poll_locked() && done())) return;
  }
}

// This cannot wait for an in_place writer to end, and need not: whoever reads beside one has no use
// for the region that it writes.
void Directory::bring_to_host(Datum& datum) noexcept {
  wait_until([&] {
    Record* const record = find(datum);
    if (record == nullptr || record->is_home()) return true;
    send_home(*record);
    return false;
  });
}

void Directory::drop(Datum& datum) noexcept {
  wait_until([&] {
    Record* const record = find(datum);
    if (record != nullptr && record->transfers > 0) return false;
    if (record != nullptr) erase(*record);
    return true;
  });
}

void Directory::drain_now(const core::Pool& pool) {
  wait_until([&] { return try_end_drain_locked(pool); });
}

void Directory::give_up(const std::string& reason) {
  const Access access(*this);
  failure_ = reason;
}

// The host's copies count as current from here on, so that nothing waits for a GPU again. They are
// not, but the pools have failed by the time that anybody can see them.
void Directory::recover() {
  last_failure_ = on_failure_(*std::exchange(failure_, std::nullopt));
  for (Site& site : sites_) site.device->gpu->come_to_rest();
  for (Site& site : sites_) {
    for (const Transfer& transfer : std::exchange(site.incoming, {})) finish(transfer);
    for (const Transfer& transfer : std::exchange(site.outgoing, {})) finish(transfer);
  }
  for (auto next = records_.begin(); next != records_.end();) {
    Record& record = (next++)->second;
    provide_host_memory(record, nullptr);
    record.note_write_on_host();
    // A residence keeps what it has, which is right if the tile was only read.
    record.is_lost = record.datum->is_resident();
    if (record.is_lost) record.residence().version = record.version;
    tidy(record);
  }
}

}  // namespace furl::device
