// The policy "steal" beside GPUs. A task goes at once to a GPU or to the cores, by their loads and
// nominal rates. The cores then share theirs by stealing.
#include <deque>
#include <vector>

#include "sched/choice.hpp"
#include "sched/policies.hpp"

namespace furl::sched {
namespace {

class ByLoad final : public Policy {
 public:
  explicit ByLoad(const Workers& workers) : workers_(workers), queues_(workers.count()) {
    while (workers.architecture(all_cores_) == 0) ++all_cores_;
  }

  void push(ReadyTask& task, int /*origin*/) override { queues_[place(task)].push_back(&task); }

  ReadyTask* pop(int worker) override {
    std::deque<ReadyTask*>& queue = queues_[worker];
    if (queue.empty()) return nullptr;
    ReadyTask* const task = queue.front();
    queue.pop_front();
    return task;
  }

 private:
  [[nodiscard]] Index load_of(int worker) const {
    return workers_.tasks_in_hand(worker) + std::ssize(queues_[worker]);
  }

  // A tile that is written again and again stays where it is, since moving it costs about as much
  // as a task.
  int place(ReadyTask& task) {
    std::vector<int> places;
    std::vector<Candidate> candidates;
    for (int gpu = all_cores_ + 1; gpu < workers_.count(); ++gpu) {
      if (!task.can_run_on(gpu)) continue;
      const Locality locality = task.locality_on(gpu);
      if (locality.squared_written_bytes > 0) return gpu;
      places.push_back(gpu);
      candidates.push_back({load_of(gpu), workers_.nominal_gflops(gpu), locality.read_bytes > 0});
    }
    const bool splits = task.can_run_on(all_cores_);
    if (splits || task.can_run_on(0)) {
      // A task that cannot be split takes one core as long as one on each would take them all.
      Index ahead = splits ? 0 : all_cores_ - 1;
      for (int worker = 0; worker <= all_cores_; ++worker) ahead += load_of(worker);
      places.push_back(splits ? all_cores_ : 0);
      candidates.push_back({ahead, workers_.nominal_gflops(all_cores_)});
    }
    return places[choose(candidates)];
  }

  const Workers& workers_;
  int all_cores_ = 0;  ///< The worker that stands for them, and so also their number.
  std::vector<std::deque<ReadyTask*>> queues_;
};

}  // namespace

std::unique_ptr<Policy> make_by_load(const Workers& workers) {
  return std::make_unique<ByLoad>(workers);
}

}  // namespace furl::sched
