// The policy "heteroprio", after Agullo and others: a bucket for each kernel. A worker looks first
// where it compares best with the other architectures.
#include <string>

#include "sched/policies.hpp"
#include "sched/policies/affinity.hpp"
#include "sched/policies/shared_queue.hpp"

namespace furl::sched {
namespace {

class HeteroPrio final : public Policy {
 public:
  explicit HeteroPrio(const Workers& workers)
      : workers_(workers), counts_(count_workers(workers)) {}

  void push(ReadyTask& task, int /*origin*/) override {
    std::vector<bool> able(workers_.count());
    for (int worker = 0; worker < workers_.count(); ++worker)
      able[worker] = task.can_run_on(worker);
    Bucket& bucket = buckets_[{std::string(task.kernel()), able}];
    const Times times = Times::of(task, workers_);
    if (bucket.tasks.empty()) bucket.total.seconds.assign(times.seconds.size(), 0);
    for (std::size_t i = 0; i < times.seconds.size(); ++i) {
      bucket.total.seconds[i] += times.seconds[i];
    }
    bucket.tasks.emplace(Place{task.urgency(), --turn_}, &task);
  }

  ReadyTask* pop(int worker) override {
    const int own = workers_.architecture(worker);
    SortedTasks* best = nullptr;
    std::pair<double, Place> best_rank;
    for (auto& [key, bucket] : buckets_) {
      if (bucket.tasks.empty() || !key.second[worker] || !may_take(bucket, own)) continue;
      // Where all workers are alike, that is infinite for every bucket, and urgency decides.
      const double speed_up = bucket.total.rival_of(own) / bucket.total.seconds[own];
      const std::pair rank(speed_up, bucket.tasks.begin()->first);
      if (best != nullptr && rank < best_rank) continue;
      best = &bucket.tasks;
      best_rank = rank;
    }
    return best != nullptr ? best->extract(best->begin()).mapped() : nullptr;
  }

 private:
  struct Bucket {
    SortedTasks tasks;
    Times total;  ///< Of all that it has had since it was last empty.
  };

  // Only if the fastest workers would not get to the bucket's last task any sooner.
  [[nodiscard]] bool may_take(const Bucket& bucket, int architecture) const {
    const int fastest = bucket.total.fastest();
    const double slow_down = bucket.total.seconds[architecture] / bucket.total.seconds[fastest];
    return slow_down == 1 ||
           static_cast<double>(bucket.tasks.size()) >= slow_down * counts_[fastest];
  }

  const Workers& workers_;
  const std::vector<int> counts_;
  /// By kernel, and by the workers that can run it.
  std::map<std::pair<std::string, std::vector<bool>>, Bucket> buckets_;
  Index turn_ = 0;
};

}  // namespace

std::unique_ptr<Policy> make_heteroprio(const Workers& workers) {
  return std::make_unique<HeteroPrio>(workers);
}

}  // namespace furl::sched
