// Keeps the copies of data on the host and the GPUs coherent, and moves one only when it must.
// Claims are in directory.cpp, copying is in transfers.cpp, and the program's own memory on GPUs is
// in residents.cpp.
#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include <furl/context.hpp>

#include "data/gpu_copies.hpp"
#include "data/temporary.hpp"
#include "device/gpu_memory.hpp"
#include "sched/job.hpp"
#include "trace/recorder.hpp"

namespace furl::device {

/// An open GPU and its pool.
struct Device {
  GpuInfo info;
  std::unique_ptr<Gpu> gpu;
  std::byte* pool = nullptr;
  Index pool_bytes = 0;
  std::uint64_t peers = 0;  ///< A bit for each GPU from which it copies directly.
  model::Bus bus{};         ///< Measured only for a policy that uses models.
};

/// Any thread may call it, and one lock guards it. It drops no task's Handle and calls no body, so
/// it may be entered under any other lock. No call waits, except those of GpuCopies and those that
/// say so.
class Directory final : public data::GpuCopies {
 public:
  using Uses = std::span<const Use>;

  /// If a GPU fails, every value on the GPUs is given up, and `on_failure` is told first.
  /// It returns the words for that failure.
  using OnFailure = std::function<std::string(const std::string& reason)>;
  Directory(std::span<const Device> devices, data::HostMemory& host_memory, OnFailure on_failure);

  /// What a task has on one GPU.
  struct Presence {
    Index missing_bytes = 0;  ///< 0 only if nothing is missing.
    bool has_read = false;
    bool has_written = false;
  };
  Presence presence(int gpu, Uses uses);
  std::vector<sched::Operand> locate(Uses uses);

  /// Before any transfer.
  void record_on(trace::Recorder& recorder);

  struct Lease {
    std::vector<detail::Copy> copies;              ///< For each use.
    std::vector<std::shared_ptr<Event>> arrivals;  ///< The copies are valid after these.
  };
  struct Refusal {
    /// Try again after changes() has risen. If null, room is being made: try again soon.
    const detail::Datum* in_use = nullptr;
  };
  /// All of the data or none.
  std::variant<Lease, Refusal> try_claim(int gpu, Uses uses, const core::Pool& pool);
  /// Rises when a claim or a transfer ends.
  [[nodiscard]] std::uint64_t changes() const { return changes_.load(std::memory_order_relaxed); }
  void release(int gpu, Uses uses, bool has_run);

  /// The same for a task on a core. It gets its claim once the data has come.
  bool try_claim_host(Uses uses, const core::Pool& pool);
  void release_host(Uses uses);

  /// True if the host has the value. Otherwise that is being seen to.
  bool try_bring_to_host(detail::Datum& datum);
  /// Has the value written back when nothing more urgent wants the bus.
  void write_back_soon(detail::Datum& datum);

  /// Has all that the pool wrote written back.
  void begin_drain(const core::Pool& pool);
  /// True once that is done and the pool's copies are gone.
  bool try_end_drain(const core::Pool& pool);
  /// The same, and waits.
  void drain_now(const core::Pool& pool);

  /// Must precede a pool's use of a resident element.
  void visit(detail::Element& element, const core::Pool& pool);
  /// Then, for a pool whose tasks make no claims, waits until the host has the value.
  void lend_to_host(detail::Element& element, bool writes);
  /// For an idle pool: waits until the residences have their values, and forgets the visits.
  /// Returns the failure, if any, that came between.
  std::optional<std::string> end_visits(const core::Pool& pool);

  /// Takes note of the transfers that have ended. True if any has.
  bool poll();
  /// Uses idle streams for write-backs that nobody waits for yet.
  void write_back_early();
  /// Whether poll() or write_back_early() may have something to do.
  bool is_busy();
  /// Whether the GPU's copy-in stream can take more without keeping urgent data waiting.
  bool can_fetch(int gpu);

  /// For a failure that the caller met.
  void give_up(const std::string& reason);
  void add_to(Statistics& statistics);

  void bring_to_host(detail::Datum& datum) noexcept override;
  void drop(detail::Datum& datum) noexcept override;
  void overwrite(detail::Element& element, const detail::Copy& value) noexcept override;

 private:
  class Access;

  struct Transfer {
    Replica* from;  ///< Null for the host, as is `to`.
    Replica* to;
    Version version;
    std::shared_ptr<Event> end;
    trace::Ticks asked_at;
  };

  /// One direction of a bus, in a trace.
  struct Track {
    trace::Stream* stream = nullptr;
    trace::Ticks free_at = 0;
  };

  struct Site {
    const Device* device;
    GpuMemory memory;
    std::deque<Transfer> incoming{};
    std::deque<Transfer> outgoing{};
    std::deque<detail::Datum*> due_home{};  ///< May name data that is gone.
    Track in{};
    Track out{};
  };

  // All of these need the lock.
  void note_change() { changes_.fetch_add(1, std::memory_order_relaxed); }
  Record* find(detail::Datum& datum);
  Record& record_for(detail::Datum& datum, const core::Pool& pool);
  /// After any change. May erase the record.
  void tidy(Record& record);
  void evict(Replica& replica);
  void erase(Record& record);
  bool allocate(Replica& replica);
  bool try_allocate_all(int gpu, std::span<Record* const> records);
  void make_due(Record& record);
  bool try_end_drain_locked(const core::Pool& pool);
  void relax_if_empty();

  // residents.cpp
  void provide_host_memory(Record& record, data::HostMemory* memory);
  /// True if the residence has the value. Otherwise that is being seen to.
  bool try_restore(Record& record);
  bool try_restore_all(const core::Pool& pool);

  // transfers.cpp
  void fetch(Replica& replica);
  Replica* source_for(const Replica& replica);
  bool try_send_home(Record& record);
  void send_home(Record& record);
  template <typename F>
  void start(std::deque<Transfer>& stream, Replica* from, Replica* to, F copy);
  void finish(const Transfer& transfer);
  void add_to_trace(const Transfer& transfer, Index bytes);
  bool poll_locked();
  /// Takes the lock for each call of `done`.
  void wait_until(const std::function<bool()>& done) noexcept;
  void recover();

  data::HostMemory& host_memory_;
  OnFailure on_failure_;

  std::mutex lock_;
  std::vector<Site> sites_;
  std::unordered_map<detail::Datum*, Record> records_;
  std::optional<std::string> failure_;  ///< Met under the lock, and dealt with before it is let go.
  std::string last_failure_;
  Statistics moved_;
  std::atomic<std::uint64_t> changes_{0};  // Relaxed: whoever acts on it takes the lock.
};

/// Holds the lock.
class Directory::Access {
 public:
  explicit Access(Directory& directory) : directory_(directory), lock_(directory.lock_) {}
  ~Access() {
    if (directory_.failure_) directory_.recover();
  }

 private:
  Directory& directory_;
  std::lock_guard<std::mutex> lock_;
};

}  // namespace furl::device
