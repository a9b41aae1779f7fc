// The policy "multiprio". A ready task enters the heap of each architecture that can run it, by
// what that gains. A worker takes, of the top few, the one that has most data in its memory. It
// takes one that another architecture runs faster only if that one has enough to do meanwhile.
// The constants were tuned in furl-sim, on the machines and graphs of docs/performance.md.
#include "sched/policies/multiprio.hpp"

#include <map>
#include <tuple>
#include <unordered_map>

#include "sched/policies.hpp"

namespace furl::sched {
namespace {

constexpr int candidates = 10;
// Gains are rounded, or the noise of measurements would overrule urgency.
constexpr int gain_steps = 64;
// Sets the scale of gains from the start, so that the first tasks do not all seem the best.
constexpr double great_speed_up = 1000;

// Gains are taken of these, and so follow the speed-up and not the seconds saved. Otherwise the
// cores would get the shortest tasks, however well a GPU runs them.
Times logarithms_of(Times times) {
  for (double& seconds : times.seconds) seconds = std::log(seconds);
  return times;
}

class MultiPrio final : public Policy {
 public:
  explicit MultiPrio(const Workers& workers)
      : workers_(workers),
        counts_(count_workers(workers)),
        gains_(workers.architectures(), std::log(great_speed_up)),
        heaps_(workers.architectures()),
        backlogs_(workers.architectures()) {}

  void push(ReadyTask& task, int /*origin*/) override {
    Entry& entry = entries_[&task] = {Times::of(task, workers_), {}};
    --turn_;
    for (int worker = 0; worker < workers_.count(); ++worker) {
      const int own = workers_.architecture(worker);
      if (!task.can_run_on(worker) || entry.keys.contains(own)) continue;
      const Key key{step_of(entry.times, own), task.urgency(), task.nod_on(worker), turn_};
      heaps_[own].emplace(entry.keys[own] = key, &task);
    }
    backlogs_[entry.times.fastest()] += entry.times.shortest();
  }

  ReadyTask* pop(int worker) override {
    ReadyTask* best = nullptr;
    double best_score = -1;
    int least_step = 0;
    int seen = 0;
    std::vector<double> waits;
    for (const auto& [key, task] : heaps_[workers_.architecture(worker)]) {
      if (++seen > candidates || std::get<int>(key) < least_step) break;
      if (!task->can_run_on(worker) || !may_take(entries_.at(task).times, worker, waits)) continue;
      least_step = std::get<int>(key);
      const double score = locality_score(task->locality_on(worker));
      if (score > best_score) best = task;
      best_score = std::max(best_score, score);
    }
    if (best != nullptr) remove(*best);
    return best;
  }

 private:
  /// The gain's step, the urgency, the NOD, and the place among equals.
  using Key = std::tuple<int, Urgency, double, Index>;

  struct Entry {
    Times times;
    std::map<int, Key> keys;  ///< By architecture.
  };

  // The tasks that an architecture is fastest at come before all others, so none is lost.
  int step_of(const Times& times, int architecture) {
    const double gain = gains_.of(logarithms_of(times), architecture);
    return static_cast<int>(std::lround(gain_steps * gain)) +
           (architecture == times.fastest() ? 1 : 0);
  }

  // For each architecture, how long its workers have to do.
  [[nodiscard]] std::vector<double> current_waits() const {
    std::vector<double> waits = backlogs_;
    for (int worker = 0; worker < workers_.count(); ++worker) {
      waits[workers_.architecture(worker)] += workers_.busy_seconds(worker);
    }
    for (std::size_t i = 0; i < waits.size(); ++i) waits[i] /= counts_[i];
    return waits;
  }

  // `waits` is filled when first needed.
  bool may_take(const Times& times, int worker, std::vector<double>& waits) const {
    const int own = workers_.architecture(worker);
    if (own == times.fastest()) return true;
    if (waits.empty()) waits = current_waits();
    return times.seconds[own] <= waits[times.fastest()] + times.shortest();
  }

  void remove(ReadyTask& task) {
    const Entry entry = std::move(entries_.extract(&task).mapped());
    for (const auto& [architecture, key] : entry.keys) heaps_[architecture].erase(key);
    double& backlog = backlogs_[entry.times.fastest()];
    backlog = heaps_[entry.times.fastest()].empty() ? 0 : backlog - entry.times.shortest();
  }

  const Workers& workers_;
  const std::vector<int> counts_;
  Gains gains_;
  // By architecture.
  std::vector<std::map<Key, ReadyTask*, std::greater<>>> heaps_;
  std::vector<double> backlogs_;  ///< The seconds of the waiting tasks that it is fastest at.
  std::unordered_map<ReadyTask*, Entry> entries_;
  Index turn_ = 0;
};

}  // namespace

std::unique_ptr<Policy> make_multiprio(const Workers& workers) {
  return std::make_unique<MultiPrio>(workers);
}

}  // namespace furl::sched
