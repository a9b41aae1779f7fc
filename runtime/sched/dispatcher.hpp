// Drives a policy, in the runtime and in the simulator alike.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <unordered_set>
#include <vector>

#include <furl/policy.hpp>

#include "sched/job.hpp"
#include "sched/nod.hpp"
#include "sched/policies.hpp"
#include "sched/roster.hpp"

namespace furl::sched {

/// Pops on behalf of the workers that have room, and keeps track of what they have in hand. If the
/// policy throws, breaks a rule or withholds tasks, those that it holds fail and are handed out.
/// One thread at a time may call it. It owns no job.
class Dispatcher final : public Workers {
 public:
  using Give = std::function<void(Job&, int worker)>;

  Dispatcher(Roster roster, const std::string& scheduler);

  [[nodiscard]] const Roster& roster() const { return roster_; }
  [[nodiscard]] bool uses_models() const { return recipe_.uses_models; }
  /// The jobs that have not been given out.
  [[nodiscard]] Index held() const { return std::ssize(held_) + std::ssize(assigned_); }

  /// In seconds from any start. It matters only to a policy that uses models.
  void set_time(double now) { now_ = now; }

  void push(Job& job, int origin);
  /// Gives out jobs until no worker with room gets one. GPUs are asked first, and among the cores
  /// `first_core`. `give` must not call back.
  void dispatch(int first_core, const Give& give);
  /// Of a job that was given out, whether or not it ran.
  void finished(Job& job);

  [[nodiscard]] int count() const override { return static_cast<int>(roster_.seats.size()); }
  [[nodiscard]] int architecture(int worker) const override { return seat(worker).architecture; }
  [[nodiscard]] int architectures() const override {
    return static_cast<int>(roster_.architectures.size());
  }
  [[nodiscard]] int memory(int worker) const override { return seat(worker).memory; }
  [[nodiscard]] Index nominal_gflops(int worker) const override {
    return seat(worker).nominal_gflops;
  }
  [[nodiscard]] Index tasks_in_hand(int worker) const override { return hands_.at(worker).tasks; }
  [[nodiscard]] double busy_seconds(int worker) const override;

 private:
  friend class Job;

  struct Hand {
    Index tasks = 0;
    double seconds = 0;  ///< Predicted for all of them.
    double free_at = 0;
  };

  [[nodiscard]] const Seat& seat(int worker) const { return roster_.seats.at(worker); }
  [[nodiscard]] bool has_choice(const Job& job) const;
  [[nodiscard]] int least_loaded_for(const Job& job) const;
  void assign(Job& job, int worker);
  void hand(Job& job, int worker);
  bool serve(int worker, const Give& give);
  template <typename F>
  void calling_policy(F call);

  const Roster roster_;
  const Recipe recipe_;
  std::vector<Hand> hands_;
  Index in_hands_ = 0;
  double now_ = 0;
  std::unique_ptr<Policy> policy_;
  std::unordered_set<ReadyTask*> held_;
  std::deque<Job*> assigned_;
  std::map<std::pair<const void*, int>, int> promised_;  ///< By datum and memory.
  OutDegrees out_degrees_;
};

}  // namespace furl::sched
