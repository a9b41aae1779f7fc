// The tasks of one GPU, from waiting for their data to the end of their kernels.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "device/directory.hpp"
#include "device/stream_watch.hpp"

namespace furl::device {

/// Belongs to the thread that drives the GPUs. A task waits, then is staged, which claims its data
/// and starts the copies, and then runs on a stream.
class Pipeline {
 public:
  Pipeline(int index, Gpu& gpu, int streams, Directory& directory);

  void watch(StreamWatch watch) { watch_ = std::move(watch); }

  /// The task's data fits in the pool.
  void add(detail::Task* task, std::vector<Use> uses);
  [[nodiscard]] Index tasks() const { return tasks_; }

  /// Removes the tasks whose kernels have ended, and returns them. Their claims are over.
  detail::TaskList take_finished();
  /// The same for tasks that were not launched, because their pool has failed or holds them back.
  detail::TaskList take_returned() { return std::exchange(returned_, {}); }
  /// Launches what it can, and stages waiting tasks if `may_stage`. True if anything happened.
  bool advance(bool may_stage);

 private:
  struct Job {
    detail::Task* task;
    std::vector<Use> uses;
    Directory::Lease lease{};
    bool took_memory = false;
    std::unique_ptr<Launch> launch{};
    const detail::Datum* blocked_by = nullptr;  ///< When it last was.
  };
  /// The priority, and the place among equals. The greatest goes first.
  using Urgency = std::pair<Index, Index>;
  using Queue = std::map<Urgency, Job, std::greater<>>;
  using Stream = std::deque<Job>;

  void wake_blocked();
  bool stage_one();
  /// True if the job has left `waiting_`.
  bool try_stage(Queue::iterator waiting, bool takes_memory);
  [[nodiscard]] bool has_prefetched_enough(Index priority) const;
  bool launch_one();
  Queue::iterator first_with_its_data();
  Stream* stream_for(Index priority);
  void run_body(Job& job);
  template <typename F>
  bool on_gpu(const Job& job, F action);
  void give_back(Job& job);
  bool has_its_data(Job& job);
  void note_begun();

  const int index_;
  Gpu& gpu_;
  Directory& directory_;
  Queue waiting_;
  /// Jobs that wait for another task to leave a datum alone.
  std::unordered_map<const detail::Datum*, Queue> blocked_;
  std::uint64_t changes_seen_ = 0;
  bool has_moved_on_ = false;  ///< A job has left `waiting_` since the blocked ones were woken.
  Queue staged_;
  std::multiset<Index, std::greater<>>
      prefetched_;  ///< Priorities of staged jobs that took memory.
  std::vector<Stream> streams_;
  std::optional<StreamWatch> watch_;
  detail::TaskList returned_;
  Index tasks_ = 0;
  Index added_ = 0;
};

}  // namespace furl::device
