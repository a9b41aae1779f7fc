#include "sched/dispatcher.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <furl/error.hpp>

#include "core/failure.hpp"

namespace furl::sched {

Dispatcher::Dispatcher(Roster roster, const std::string& scheduler)
    : roster_(std::move(roster)),
      recipe_(find_policy(scheduler, roster_.has_gpus())),
      hands_(roster_.seats.size()),
      policy_(recipe_.make(*this)) {
  if (!policy_) throw Error(fmt::format("the maker of the policy '{}' gave none", recipe_.name));
}

// A new policy takes over, since this one still refers to the jobs.
template <typename F>
void Dispatcher::calling_policy(F call) {
  std::string reason;
  try {
    if (!policy_) policy_ = recipe_.make(*this);
    if (!policy_) throw Error("its maker gave none");
    return call();
  } catch (...) {
    reason = core::current_exception_text();
  }
  policy_.reset();
  try {
    throw Error(fmt::format("the policy '{}' is at fault: {}", recipe_.name, reason));
  } catch (const Error&) {
    for (ReadyTask* const task : std::exchange(held_, {})) {
      auto& job = static_cast<Job&>(*task);
      job.fail();
      assign(job, least_loaded_for(job));
    }
  }
}

// Between memories.
bool Dispatcher::has_choice(const Job& job) const {
  int first = -1;
  for (int worker = 0; worker < count(); ++worker) {
    if (!job.can_run_on(worker)) continue;
    if (first >= 0 && memory(worker) != first) return true;
    first = memory(worker);
  }
  return false;
}

int Dispatcher::least_loaded_for(const Job& job) const {
  int best = -1;
  for (int worker = 0; worker < count(); ++worker) {
    if (job.can_run_on(worker) && (best < 0 || hands_[worker].tasks < hands_[best].tasks)) {
      best = worker;
    }
  }
  return best;
}

// Where there are GPUs, each has a queue of its own, as have the cores. Those order what can go
// nowhere else.
void Dispatcher::push(Job& job, int origin) {
  if (roster_.has_gpus() && !has_choice(job)) return assign(job, least_loaded_for(job));
  held_.insert(&job);
  calling_policy([&] { policy_->push(job, origin); });
}

void Dispatcher::assign(Job& job, int worker) {
  hand(job, worker);
  assigned_.push_back(&job);
}

void Dispatcher::hand(Job& job, int worker) {
  Hand& hand = hands_[worker];
  job.worker_ = worker;
  ++hand.tasks;
  ++in_hands_;
  if (!recipe_.uses_models) return;
  job.withdraw_promises();
  job.seconds_in_hand_ = job.seconds_on(worker);
  const double has_data_at = now_ + job.fetching_seconds(memory(worker));
  hand.seconds += job.seconds_in_hand_;
  hand.free_at = std::max(hand.free_at, has_data_at) + job.seconds_in_hand_;
}

void Dispatcher::finished(Job& job) {
  Hand& hand = hands_[job.worker_];
  --in_hands_;
  hand.seconds = --hand.tasks == 0 ? 0 : hand.seconds - job.seconds_in_hand_;
  hand.free_at = now_ + hand.seconds;
}

// One that is overdue is taken to need as long again.
double Dispatcher::busy_seconds(int worker) const {
  const Hand& hand = hands_.at(worker);
  return hand.tasks == 0 ? 0 : std::abs(hand.free_at - now_);
}

bool Dispatcher::serve(int worker, const Give& give) {
  const bool has_room = recipe_.places_at_once || hands_[worker].tasks < seat(worker).depth;
  if (!has_room || held_.empty()) return false;
  Job* job = nullptr;
  calling_policy([&] {
    ReadyTask* const task = policy_->pop(worker);
    if (task == nullptr) return;
    if (!held_.contains(task)) throw Error("it popped a task that it does not hold");
    if (!task->can_run_on(worker)) {
      throw Error(
          fmt::format("it gave worker {} a {}, which that cannot run", worker, task->kernel()));
    }
    held_.erase(task);
    job = static_cast<Job*>(task);
  });
  if (job == nullptr) return false;
  hand(*job, worker);
  give(*job, worker);
  return true;
}

void Dispatcher::dispatch(int first_core, const Give& give) {
  for (bool any = true; any;) {
    any = false;
    for (int worker = roster_.cores + 1; worker < count(); ++worker) any |= serve(worker, give);
    if (roster_.has_gpus()) any |= serve(roster_.cores, give);
    for (int i = 0; i < roster_.cores; ++i) any |= serve((first_core + i) % roster_.cores, give);
  }
  if (in_hands_ == 0 && !held_.empty()) {
    calling_policy([&] {
      throw Error(fmt::format("it keeps {} task(s) from workers that are all idle", held_.size()));
    });
  }
  for (Job* const job : std::exchange(assigned_, {})) give(*job, job->worker_);
}

}  // namespace furl::sched
