// One run of a graph on this rank.
#pragma once

#include <atomic>
#include <exception>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <furl/detail/frame_cache.hpp>
#include <furl/detail/scan.hpp>
#include <furl/detail/task.hpp>

#include "core/blas_threads.hpp"
#include "core/devices.hpp"
#include "core/failure.hpp"
#include "core/feeder.hpp"
#include "core/network.hpp"
#include "trace/clock.hpp"

namespace furl::core {

class Engine;
class Nest;
class Worker;

class Pool {
 public:
  /// A pool without tasks lets the ranks check that they have come to the same point.
  enum class Purpose { graph, meeting, last_meeting };

  /// What workers have done. They add to it now and then, not for each task.
  struct Tally {
    Index frames = 0;
    Index tasks = 0;
    Index hidden_copies = 0;
    Index points_visited = 0;
  };

  /// A graph that cannot be started gives a failed pool, so that every rank hears of it.
  Pool(Engine& owner, Context& users, detail::Graph compiled, Index base_priority,
       Nest* within = nullptr, Feeder* fed_by = nullptr);
  Pool(Engine& owner, Purpose why, std::string what);
  ~Pool();

  Engine& engine;
  Context* const context = nullptr;
  Nest* const nest =
      nullptr;  ///< Set in a nested pool, which ranks and their waves know nothing of.
  Feeder* const feeder = nullptr;  ///< Set in a pool of inserted tasks.
  const Purpose purpose;
  const Lane lane;
  const detail::Graph graph;
  const Index priority;
  std::vector<detail::TaskClass> classes;
  std::string signature;       ///< Equal on all ranks of a correct program.
  Index expected = 0;          ///< This rank's tasks, unless the pool is open-ended.
  Link* link = nullptr;        ///< Null with one rank.
  Devices* devices = nullptr;  ///< Null unless some task may run on a GPU.
  bool is_measured = false;    ///< Its tasks feed the models.
  bool is_watched = false;     ///< That, or they are recorded.

  /// Where the pool's temporary data goes; null for the heap.
  [[nodiscard]] data::HostMemory* host_memory() const {
    return devices != nullptr ? &devices->pinned_memory() : nullptr;
  }

  // Activity is an upper bound on the tasks that are ready or running, plus one while start-up
  // tasks are left to make. Workers draw it in bulk and give back what they have not used when
  // they turn to something else, so zero means that nothing can happen here without a message.
  void add_activity(Index amount) { activity_.fetch_add(amount, std::memory_order_relaxed); }
  /// True if that was the last. Otherwise the pool may be gone by the time this returns.
  bool drop_activity(Index amount) {
    // Release, and acquire here or in is_idle(): whoever sees zero sees all that workers did.
    return activity_.fetch_sub(amount, std::memory_order_acq_rel) == amount;
  }
  [[nodiscard]] bool is_idle() const { return activity_.load(std::memory_order_acquire) == 0; }

  void add(const Tally& tally);
  /// Exact once the pool is idle. Acquire pairs with the release in add(): whoever sees that all
  /// are done starts the drain, which reads what they wrote.
  [[nodiscard]] Index tasks_done() const { return tasks_.load(std::memory_order_acquire); }
  [[nodiscard]] Index live_frames() const {
    return frames_.load(std::memory_order_relaxed) - tasks_done();
  }
  /// Its tasks are not counted beforehand.
  [[nodiscard]] bool is_open_ended() const {
    return graph.info != nullptr && graph.info->is_open_ended;
  }
  /// Such a pool is never complete. It ends where another would be found to be stuck.
  [[nodiscard]] bool ends_when_stuck() const { return is_open_ended() && feeder == nullptr; }
  [[nodiscard]] bool is_complete() const {
    if (feeder != nullptr) return feeder->is_complete();
    return !is_open_ended() && tasks_done() == expected && live_frames() == 0;
  }

  /// The tasks that the policy holds, counted only if they may be split, or run on several
  /// cores or on GPUs.
  /// Relaxed: it only steers.
  [[nodiscard]] Index queued_tasks() const { return queued_.load(std::memory_order_relaxed); }
  void count_queued(Index change) {
    if (counts_queued_) [[unlikely]]
      queued_.fetch_add(change, std::memory_order_relaxed);
  }

  /// For an element in the program's memory on a GPU. See Devices::reach().
  void reach_resident(detail::Element& element, detail::Intent intent);
  /// Relaxed: activity orders it for the pool's end.
  [[nodiscard]] bool has_residents() const {
    return has_residents_.load(std::memory_order_relaxed);
  }

  /// Once all tasks have run, has the GPUs give back their data. The caller holds activity.
  void drain_if_done();

  /// Makes the next chunk of start-up tasks. True if there are more. One worker at a time.
  bool make_startup_tasks(Worker& worker);
  /// Takes a task that wants to run again. It comes back with a chunk of start-up tasks, and so
  /// only to a worker with nothing else to do: it may be waiting for any of the others.
  void postpone(detail::Task* task);

  /// Keeps tasks of that class, and start-up, from running until let_go().
  void hold_back(detail::TaskClass& type);
  [[nodiscard]] bool is_holding_back() const { return holding_.load(std::memory_order_relaxed); }
  void let_go(Worker& worker);
  /// Takes a ready task that must not run now. False if it may after all.
  bool detain(detail::Task* task);
  /// The same for start-up.
  bool detain_startup();

  /// Has an open-ended pool make no more start-up tasks, here or on all ranks. Its classes are to
  /// drop their tasks. Relaxed: activity orders it for the network.
  void stop(bool everywhere) {
    if (everywhere) stops_all_.store(true, std::memory_order_relaxed);
    stopped_.store(true, std::memory_order_relaxed);
  }
  [[nodiscard]] bool is_stopped() const { return stopped_.load(std::memory_order_relaxed); }
  [[nodiscard]] bool stops_all_ranks() const { return stops_all_.load(std::memory_order_relaxed); }

  /// Stops the pool's tasks. `cause` is nested in the Error that wait() throws on this rank.
  void fail(Failure failure, std::exception_ptr cause = nullptr);
  /// Fails with the exception that is being handled, after `where`.
  void fail_with_current(const std::string& where);
  /// Fails as a nested pool has, after `where`.
  void fail_like(const Pool& nested, const std::string& where);
  /// Fails because an exception has left whoever was to wait.
  void give_up();
  [[nodiscard]] bool has_failed() const { return failed_.load(std::memory_order_acquire); }
  [[nodiscard]] Failure failure() const;

  /// Ends an idle pool, which its waiter may destroy at once. `error` is what all ranks agreed on,
  /// and overrules a failure that came too late for them to hear of.
  void finish(Worker& worker, std::optional<std::string> error);
  [[nodiscard]] bool is_finished() const { return finished_.load(std::memory_order_acquire); }

  void wait();
  // After wait().
  [[nodiscard]] bool has_succeeded() const { return !error_; }
  void throw_if_failed() const;

 private:
  void sign();
  void prepare_classes();
  void discard_leftovers(Worker& worker);

  std::optional<SingleThreadedBlas> blas_;
  detail::Scan startup_scan_;
  std::vector<detail::Startup> startups_;
  Index startup_chunk_ = 0;
  trace::Ticks began_at_ = 0;
  bool counts_queued_ = false;
  std::atomic<bool> stopped_{false};
  std::atomic<bool> stops_all_{false};
  std::once_flag first_resident_;
  std::atomic<bool> has_residents_{false};
  std::optional<std::string> error_;  ///< Written before `finished_`, and read after it.
  std::atomic<bool> finished_{false};

  alignas(detail::cache_line_bytes) std::atomic<Index> activity_{0};
  // Relaxed, but for tasks_done(): activity orders them for whoever needs them exact.
  std::atomic<Index> frames_{0};
  std::atomic<Index> tasks_{0};
  std::atomic<Index> hidden_copies_{0};
  std::atomic<Index> points_visited_{0};
  std::atomic<Index> queued_{0};
  std::atomic<bool> is_draining_{false};

  // The lock guards the rest. The atomics are written under it and may be read without.
  alignas(detail::cache_line_bytes) mutable std::mutex lock_;
  std::atomic<bool> holding_{false};
  detail::TaskList detained_;
  bool startup_detained_ = false;
  detail::TaskList postponed_;
  bool has_chunk_due_ = true;
  std::atomic<bool> failed_{false};
  Failure failure_;
  std::exception_ptr cause_;
};

inline const detail::Steps& steps_of(const detail::Task& task) { return *task.type->info->steps; }

}  // namespace furl::core
