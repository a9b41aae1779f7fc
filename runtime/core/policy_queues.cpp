#include "core/policy_queues.hpp"

#include <atomic>
#include <mutex>
#include <vector>

#include "core/frame_job.hpp"
#include "sched/dispatcher.hpp"
#include "trace/clock.hpp"

namespace furl::core {
namespace {

using detail::Task;

// Whoever pushes or finishes a task pops for all idle workers, and leaves the tasks on their desks.
// So a worker that searches takes no lock.
class PolicyQueues final : public sched::Queues {
 public:
  PolicyQueues(const std::string& scheduler, int workers, Notifier& notifier)
      : notifier_(notifier), desks_(workers), dispatcher_(sched::Roster(workers), scheduler) {}

  sched::Pushed push(int worker, detail::TaskList ready, bool is_free) override {
    update(worker, ready, is_free);
    return {is_free ? take(worker) : nullptr};
  }

  Task* pop(int worker) override {
    if (desks_[worker].taken) update(worker, {}, true);
    return take(worker);
  }

 private:
  struct alignas(detail::cache_line_bytes) Desk {
    /// Written under the lock. Release pairs with the acquire in take(), which then sees `jobs`.
    std::atomic<bool> has_jobs{false};
    /// Under the lock. More than one only after the policy's fault.
    std::vector<std::unique_ptr<FrameJob>> jobs;
    std::unique_ptr<FrameJob> taken;  ///< The worker's own. Its frame may be gone.
  };

  void update(int worker, detail::TaskList ready, bool is_free) {
    bool is_for_others = false;
    std::unique_lock lock(lock_);
    if (dispatcher_.uses_models()) {
      dispatcher_.set_time(trace::steady_seconds());
    }
    if (is_free && desks_[worker].taken)
      dispatcher_.finished(*std::exchange(desks_[worker].taken, {}));
    // A desk takes the job over.
    while (!ready.empty())
      dispatcher_.push(*new FrameJob(dispatcher_, *ready.take_first()), worker);
    dispatcher_.dispatch(worker, [&](sched::Job& job, int chosen) {
      desks_[chosen].jobs.emplace_back(static_cast<FrameJob*>(&job));
      desks_[chosen].has_jobs.store(true, std::memory_order_release);
      is_for_others |= chosen != worker || !is_free;
    });
    lock.unlock();
    if (is_for_others) notifier_.much_work_added();
  }

  Task* take(int worker) {
    Desk& desk = desks_[worker];
    if (!desk.has_jobs.load(std::memory_order_acquire)) return nullptr;
    const std::lock_guard lock(lock_);
    desk.taken = std::move(desk.jobs.back());
    desk.jobs.pop_back();
    desk.has_jobs.store(!desk.jobs.empty(), std::memory_order_relaxed);
    return &desk.taken->frame();
  }

  Notifier& notifier_;
  std::vector<Desk> desks_;
  std::mutex lock_;
  sched::Dispatcher dispatcher_;
};

}  // namespace

std::unique_ptr<sched::Queues> make_queues(const std::string& scheduler, int workers,
                                           Notifier& notifier) {
  if (sched::find_policy(scheduler, false).name == "steal") {
    return sched::make_stealing_queues(workers);
  }
  return std::make_unique<PolicyQueues>(scheduler, workers, notifier);
}

}  // namespace furl::core
