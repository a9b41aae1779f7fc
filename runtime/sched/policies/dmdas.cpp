// The policy "dmdas": placed as by dmda, but each worker runs its most urgent task, and among those
// the one that lacks the fewest bytes.
#include "sched/policies.hpp"
#include "sched/policies/dmda.hpp"
#include "sched/policies/shared_queue.hpp"

namespace furl::sched {
namespace {

// A graph may have a million tasks of one priority.
constexpr int most_compared = 32;

class Dmdas final : public Policy {
 public:
  explicit Dmdas(const Workers& workers) : placement_(workers), queues_(workers.count()) {}

  void push(ReadyTask& task, int /*origin*/) override {
    queues_[placement_.place(task)].emplace(Place{task.urgency(), --turn_}, &task);
  }

  ReadyTask* pop(int worker) override {
    const std::optional<int> owner = placement_.queue_for(worker);
    if (!owner) return nullptr;
    SortedTasks& queue = queues_[*owner];
    auto best = queue.begin();
    Index least = best->second->locality_on(worker).missing_bytes;
    auto other = std::next(best);
    for (int i = 1; i < most_compared && least > 0 && other != queue.end(); ++i, ++other) {
      if (other->first.first != best->first.first) break;
      const Index missing = other->second->locality_on(worker).missing_bytes;
      if (missing < least) best = other;
      least = std::min(least, missing);
    }
    ReadyTask* const task = queue.extract(best).mapped();
    placement_.remove(*task, *owner);
    return task;
  }

 private:
  EarliestEnd placement_;
  std::vector<SortedTasks> queues_;
  Index turn_ = 0;
};

}  // namespace

std::unique_ptr<Policy> make_dmdas(const Workers& workers) {
  return std::make_unique<Dmdas>(workers);
}

}  // namespace furl::sched
