// The policy "priority": one queue for all workers. Exact, and contended when tasks are small.
#include "sched/policy.hpp"
#include "sched/ready_queue.hpp"

namespace furl::sched {
namespace {

class SharedQueue final : public Policy {
 public:
  Pushed push(int /*worker*/, TaskList ready, bool /*is_free*/) override {
    return {.is_news = queue_.push(ready)};
  }

  Task* pop(int /*worker*/) override { return queue_.pop(); }

 private:
  ReadyQueue queue_;
};

}  // namespace

std::unique_ptr<Policy> make_shared_queue(int /*workers*/) {
  return std::make_unique<SharedQueue>();
}

}  // namespace furl::sched
