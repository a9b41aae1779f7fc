// A ready task as policies see it. The runtime and the simulator each fill in what differs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <furl/policy.hpp>

#include "core/formulas.hpp"
#include "model/models.hpp"
#include "sched/roster.hpp"

namespace furl::sched {

class Dispatcher;

/// One datum of a task, and where its value is.
struct Operand {
  const void* identity;
  Index bytes;
  bool writes;
  bool on_host;
  std::uint64_t on_gpus;  ///< A bit for each.

  /// New data is nowhere, and need not be fetched.
  [[nodiscard]] bool has_value() const { return on_host || on_gpus != 0; }
  [[nodiscard]] bool is_in(int memory) const {
    return memory == 0 ? on_host : (on_gpus >> (memory - 1) & 1) != 0;
  }
};

class Job : public ReadyTask {
 public:
  /// Borrows all but the priority.
  Job(Dispatcher& dispatcher, const detail::Graph& graph, core::TaskView task, Index priority)
      : dispatcher_(dispatcher), graph_(graph), task_(task), priority_(priority) {}
  virtual ~Job() = default;

  [[nodiscard]] std::string_view kernel() const final { return info().kernel; }
  Urgency urgency() final;
  double seconds_on(int worker) final { return prediction_for(worker).seconds; }
  bool is_calibrated_on(int worker) final { return prediction_for(worker).is_calibrated; }
  Locality locality_on(int worker) final;
  double nod_on(int worker) final;
  void promise_to(int worker) final;

  /// Fails its graph with the exception that is being handled.
  virtual void fail() = 0;

 protected:
  [[nodiscard]] const detail::ClassInfo& info() const {
    return graph_.info->classes[task_.task_class];
  }
  [[nodiscard]] const Roster& roster() const;

  /// Whether tasks of that class of its graph could run there.
  [[nodiscard]] virtual bool suits(const detail::ClassInfo& other, Unit unit) const = 0;
  virtual model::Prediction predict(const Seat& seat) = 0;
  /// Nothing where there is only one memory.
  virtual std::vector<Operand> locate() { return {}; }

 private:
  friend class Dispatcher;

  template <typename F>
  void guarded(F action);
  const model::Prediction& prediction_for(int worker);
  double out_degree(int architecture, std::optional<Unit> unit);
  [[nodiscard]] double fetching_seconds(const Operand& operand, int memory) const;
  /// Of all that is missing, promised or not.
  double fetching_seconds(int memory);
  void withdraw_promises();

  Dispatcher& dispatcher_;
  const detail::Graph& graph_;
  const core::TaskView task_;
  const Index priority_;
  std::optional<double> derived_;
  std::vector<model::Prediction> predictions_;  ///< By architecture; 0 seconds until asked for.
  std::vector<std::pair<const void*, int>> promises_;
  int worker_ = -1;  ///< That has it in hand.
  double seconds_in_hand_ = 0;
};

}  // namespace furl::sched
