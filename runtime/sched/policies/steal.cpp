// The policy "steal" on cores, for the simulator. Workers use the same queues without a dispatcher.
#include <memory>
#include <unordered_map>

#include "sched/policies.hpp"
#include "sched/queues.hpp"

namespace furl::sched {
namespace {

class Steal final : public Policy {
 public:
  explicit Steal(const Workers& workers) : queues_(make_stealing_queues(workers.count())) {}

  void push(ReadyTask& task, int origin) override {
    auto frame = std::make_unique<Task>(Task{nullptr, nullptr, task.urgency().priority, 0});
    TaskList list;
    list.append(frame.get());
    queued_[list.first] = {std::move(frame), &task};
    queues_->push(origin, list, false);
  }

  ReadyTask* pop(int worker) override {
    Task* frame = queues_->pop(worker);
    if (frame == nullptr) frame = queues_->steal(worker);
    return frame != nullptr ? queued_.extract(frame).mapped().task : nullptr;
  }

 private:
  struct Queued {
    std::unique_ptr<Task> frame;
    ReadyTask* task;
  };

  std::unique_ptr<Queues> queues_;
  std::unordered_map<Task*, Queued> queued_;
};

}  // namespace

std::unique_ptr<Policy> make_steal(const Workers& workers) {
  return std::make_unique<Steal>(workers);
}

}  // namespace furl::sched
