// The policy "dmda": each worker runs what it was given in the order in which that came.
#include "sched/policies/dmda.hpp"

#include <deque>
#include <optional>

#include "sched/policies.hpp"

namespace furl::sched {

// An architecture without a model is tried, but only by a worker with nothing else to do: it may be
// a hundred times slower.
int EarliestEnd::place(ReadyTask& task) {
  std::vector<int> able;
  std::vector<Offer> offers;
  std::optional<std::size_t> untried;
  for (int worker = 0; worker < workers_.count(); ++worker) {
    if (!task.can_run_on(worker)) continue;
    const bool is_like_last =
        !able.empty() && workers_.memory(able.back()) == workers_.memory(worker);
    const double transfer =
        is_like_last ? offers.back().transfer : task.locality_on(worker).transfer_seconds;
    const bool is_idle = loads_[worker].tasks + workers_.tasks_in_hand(worker) == 0;
    if (is_idle && !task.is_calibrated_on(worker) &&
        (!untried || task.seconds_on(worker) < offers[*untried].run)) {
      untried = offers.size();
    }
    able.push_back(worker);
    offers.push_back({workers_.busy_seconds(worker) + loads_[worker].seconds, transfer,
                      task.seconds_on(worker)});
  }
  const std::size_t best = untried.value_or(cheapest(offers));
  Load& load = loads_[able[best]];
  ++load.tasks;
  load.seconds += added_seconds_[&task] = offers[best].end() - offers[best].free;
  task.promise_to(able[best]);
  return able[best];
}

std::optional<int> EarliestEnd::queue_for(int worker) const {
  if (loads_[worker].tasks > 0) return worker;
  for (int core = 0; workers_.architecture(worker) == 0 && core < workers_.count(); ++core) {
    const bool is_held_up = loads_[core].tasks > 0 && workers_.tasks_in_hand(core) > 0;
    if (workers_.architecture(core) == 0 && is_held_up) return core;
  }
  return std::nullopt;
}

void EarliestEnd::remove(ReadyTask& task, int worker) {
  Load& load = loads_[worker];
  const double seconds = added_seconds_.extract(&task).mapped();
  load.seconds = --load.tasks == 0 ? 0 : load.seconds - seconds;
}

namespace {

class Dmda final : public Policy {
 public:
  explicit Dmda(const Workers& workers) : placement_(workers), queues_(workers.count()) {}

  void push(ReadyTask& task, int /*origin*/) override {
    queues_[placement_.place(task)].push_back(&task);
  }

  ReadyTask* pop(int worker) override {
    const std::optional<int> owner = placement_.queue_for(worker);
    if (!owner) return nullptr;
    ReadyTask* const task = queues_[*owner].front();
    queues_[*owner].pop_front();
    placement_.remove(*task, *owner);
    return task;
  }

 private:
  EarliestEnd placement_;
  std::vector<std::deque<ReadyTask*>> queues_;
};

}  // namespace

std::unique_ptr<Policy> make_dmda(const Workers& workers) {
  return std::make_unique<Dmda>(workers);
}

}  // namespace furl::sched
