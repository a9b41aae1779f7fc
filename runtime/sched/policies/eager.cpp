// The policy "eager": a free worker takes the oldest task, whatever its priority or its data.
#include "sched/policies.hpp"
#include "sched/policies/shared_queue.hpp"

namespace furl::sched {
namespace {

class Eager final : public Policy {
 public:
  explicit Eager(const Workers& workers) : queue_(workers) {}

  void push(ReadyTask& task, int /*origin*/) override { queue_.push(task, {}); }
  ReadyTask* pop(int worker) override { return queue_.pop(worker); }

 private:
  SharedQueue queue_;
};

}  // namespace

std::unique_ptr<Policy> make_eager(const Workers& workers) {
  return std::make_unique<Eager>(workers);
}

}  // namespace furl::sched
