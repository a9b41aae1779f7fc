#include "device/pipeline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/worker.hpp"
#include "device/job.hpp"

namespace furl::device {
namespace {

using detail::Task;

// How far past the head of a queue to look for a task whose data is there.
constexpr int candidates = 8;

std::vector<detail::Copy> copies_by_flow(Task& task, std::span<const Use> uses,
                                         std::span<const detail::Copy> copies) {
  std::vector<detail::Copy> by_flow;
  for (const detail::Handle& slot : task.slots()) {
    detail::Copy& copy = by_flow.emplace_back();
    if (slot) copy = copies[std::ranges::find(uses, slot.get(), &Use::datum) - uses.begin()];
  }
  return by_flow;
}

}  // namespace

Pipeline::Pipeline(int index, Gpu& gpu, int streams, Directory& directory)
    : index_(index), gpu_(gpu), directory_(directory), streams_(streams) {}

// False if the GPU failed. Every pool that uses it has then failed too, and it is at rest.
template <typename F>
bool Pipeline::on_gpu(const Job& job, F action) {
  try {
    action();
    return true;
  } catch (...) {
    directory_.give_up(fmt::format("{}, with {} in flight", core::current_exception_text(),
                                   core::task_name(*job.task->type->info, job.task->key())));
    return false;
  }
}

// A task that has all its data is staged at once, whatever its priority. That keeps the data from
// being evicted first, so that a matrix larger than the pool gets several updates for each trip.
void Pipeline::add(Task* task, std::vector<Use> uses) {
  ++tasks_;
  ++added_;
  const Directory::Presence present = directory_.presence(index_, uses);
  const bool goes_first = present.has_read || present.has_written;
  const Urgency urgency{task->priority, goes_first ? added_ : -added_};
  const auto waiting = waiting_.emplace(urgency, Job{task, std::move(uses)}).first;
  if (present.missing_bytes == 0) try_stage(waiting, false);
}

// One job for each datum, since all at once would only be refused again, at a quadratic cost.
// Whatever becomes of that one wakes the next.
void Pipeline::wake_blocked() {
  const std::uint64_t changes = directory_.changes();
  const bool has_changed = std::exchange(changes_seen_, changes) != changes;
  if (!std::exchange(has_moved_on_, false) && !has_changed) return;
  for (auto entry = blocked_.begin(); entry != blocked_.end();) {
    Queue& jobs = entry->second;
    waiting_.insert(jobs.extract(jobs.begin()));
    entry = jobs.empty() ? blocked_.erase(entry) : std::next(entry);
  }
}

bool Pipeline::advance(bool may_stage) {
  wake_blocked();
  bool any = false;
  while ((may_stage && stage_one()) || launch_one()) any = true;
  return any;
}

bool Pipeline::stage_one() {
  auto best = waiting_.end();
  Index least_missing = 0;
  auto next = waiting_.begin();
  for (int i = 0; i < candidates && next != waiting_.end(); ++i, ++next) {
    Job& job = next->second;
    if (job.task->type->detained.load(std::memory_order_relaxed)) {
      give_back(job);
      waiting_.erase(next);
      return true;
    }
    const Index missing = directory_.presence(index_, job.uses).missing_bytes;
    if (missing == 0) {
      if (try_stage(next, false)) return true;
    } else if (best == waiting_.end() ||
               (job.task->priority == best->second.task->priority && missing < least_missing)) {
      best = next;
      least_missing = missing;
    }
  }
  if (best == waiting_.end() || has_prefetched_enough(best->second.task->priority)) return false;
  return directory_.can_fetch(index_) && try_stage(best, true);
}

// Prefetching further would only evict what nearer tasks need.
bool Pipeline::has_prefetched_enough(Index priority) const {
  const std::size_t enough = streams_.size() + 2;
  return prefetched_.size() >= enough &&
         *std::next(prefetched_.begin(), static_cast<Index>(enough) - 1) >= priority;
}

bool Pipeline::try_stage(Queue::iterator waiting, bool takes_memory) {
  Job& job = waiting->second;
  auto claim = directory_.try_claim(index_, job.uses, pool_of(*job.task));
  if (const auto* const refusal = std::get_if<Directory::Refusal>(&claim)) {
    if (refusal->in_use == nullptr) return false;
    // If it was woken for another datum, it is now the turn of the next that waits for that one.
    const detail::Datum* const before = std::exchange(job.blocked_by, refusal->in_use);
    has_moved_on_ |= before != nullptr && before != refusal->in_use;
    // Out of the way: the task that it waits for may be waiting for nested ones behind it.
    blocked_[refusal->in_use].insert(waiting_.extract(waiting));
    return true;
  }
  job.lease = std::get<Directory::Lease>(std::move(claim));
  job.took_memory = takes_memory;
  if (takes_memory) prefetched_.insert(job.task->priority);
  staged_.insert(waiting_.extract(waiting));
  has_moved_on_ = true;
  return true;
}

// True as well if it never will, since its pool has failed.
bool Pipeline::has_its_data(Job& job) {
  const auto drop_passed = [&] {
    std::erase_if(job.lease.arrivals, [](const auto& event) { return event->has_passed(); });
  };
  return pool_of(*job.task).has_failed() || !on_gpu(job, drop_passed) || job.lease.arrivals.empty();
}

Pipeline::Queue::iterator Pipeline::first_with_its_data() {
  return std::ranges::find_if(staged_, [&](auto& entry) { return has_its_data(entry.second); });
}

void Pipeline::note_begun() {
  for (int i = 0; watch_ && i < std::ssize(streams_); ++i) {
    if (streams_[i].empty() || watch_->is_running(i)) continue;
    if (has_its_data(streams_[i].front())) watch_->began(i);
  }
}

// A task that overtakes all those in flight has just become ready, and is probably on the critical
// path. It gets the stream that takes precedence, which others use only while it is empty.
Pipeline::Stream* Pipeline::stream_for(Index priority) {
  const auto has_room = [](const Stream& stream) {
    return stream.size() < Gpu::launches_per_stream;
  };
  const bool overtakes = std::ranges::all_of(streams_, [&](const Stream& stream) {
    return std::ranges::all_of(stream,
                               [&](const Job& job) { return job.task->priority < priority; });
  });
  Stream& first = streams_.front();
  if (overtakes || streams_.size() == 1) {
    if (has_room(first)) return &first;
    if (streams_.size() == 1) return nullptr;
  }
  Stream& shortest =
      *std::ranges::min_element(streams_.begin() + 1, streams_.end(), {}, &Stream::size);
  if (!shortest.empty() && first.empty()) return &first;
  return has_room(shortest) ? &shortest : nullptr;
}

// If no task has its data, an idle stream takes the first and waits for the copies itself, so that
// the kernels start without our help.
bool Pipeline::launch_one() {
  auto chosen = first_with_its_data();
  const bool must_wait = chosen == staged_.end();
  if (must_wait) chosen = staged_.begin();
  if (chosen == staged_.end()) return false;
  Task& task = *chosen->second.task;
  Stream* const stream = stream_for(task.priority);
  if (stream == nullptr || (must_wait && !stream->empty())) return false;

  Job job = std::move(staged_.extract(chosen).mapped());
  if (job.took_memory) prefetched_.erase(prefetched_.find(task.priority));
  const auto begin = [&] {
    job.launch = gpu_.launch(static_cast<int>(stream - streams_.data()));
    for (const auto& arrival : job.lease.arrivals) job.launch->wait_for(*arrival);
  };
  if (!pool_of(task).has_failed() && on_gpu(job, begin)) {
    run_body(job);
    if (on_gpu(job, [&] { job.launch->end(); })) {
      stream->push_back(std::move(job));
      note_begun();
      return true;
    }
  }
  directory_.release(index_, job.uses, false);
  give_back(job);
  return true;
}

// A body that throws may have enqueued work, which must end before its data can go.
void Pipeline::run_body(Job& job) {
  Task& task = *job.task;
  try {
    const auto copies = copies_by_flow(task, job.uses, job.lease.copies);
    steps_of(task).cuda_body(graph_of(task), task, *job.launch, copies.data());
    job.launch->check_body();
  } catch (...) {
    core::Worker::fail(task);
  }
}

detail::TaskList Pipeline::take_finished() {
  detail::TaskList finished;
  for (Stream& stream : streams_) {
    for (; !stream.empty(); stream.pop_front()) {
      Job& job = stream.front();
      bool is_done = true;
      const bool is_sound = on_gpu(job, [&] { is_done = job.launch->is_done(); });
      if (!is_done) break;
      if (watch_) watch_->ended(static_cast<int>(&stream - streams_.data()), *job.task);
      directory_.release(index_, job.uses, is_sound);
      try {
        if (!pool_of(*job.task).has_failed()) job.launch->report();
      } catch (...) {
        core::Worker::fail(*job.task);
      }
      --tasks_;
      finished.append(job.task);
    }
  }
  note_begun();
  return finished;
}

void Pipeline::give_back(Job& job) {
  --tasks_;
  has_moved_on_ = true;
  returned_.append(job.task);
}

}  // namespace furl::device
