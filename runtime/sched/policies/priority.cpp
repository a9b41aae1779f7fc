// The policy "priority": a free worker takes the most urgent task of all.
#include "sched/policies.hpp"
#include "sched/policies/shared_queue.hpp"

namespace furl::sched {
namespace {

class Priority final : public Policy {
 public:
  explicit Priority(const Workers& workers) : queue_(workers) {}

  void push(ReadyTask& task, int /*origin*/) override { queue_.push(task, task.urgency()); }
  ReadyTask* pop(int worker) override { return queue_.pop(worker); }

 private:
  SharedQueue queue_;
};

}  // namespace

std::unique_ptr<Policy> make_priority(const Workers& workers) {
  return std::make_unique<Priority>(workers);
}

}  // namespace furl::sched
