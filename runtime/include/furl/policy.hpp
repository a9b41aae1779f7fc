// The interface of a scheduling policy. See docs/scheduling.md.
#pragma once

#include <compare>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include <furl/tile.hpp>

namespace furl {

/// The greater is the more urgent.
struct Urgency {
  Index priority = 0;  ///< The task's and its taskpool's.
  /// Where the .jdf gives no priorities: from an affine schedule, or else the task's NOD.
  double derived = 0;

  auto operator<=>(const Urgency&) const = default;
};

/// How much of a task's data is in a worker's memory.
struct Locality {
  Index missing_bytes = 0;
  double transfer_seconds = 0;       ///< To fetch what is missing and has not been promised.
  double read_bytes = 0;             ///< Of the operands that are there and only read.
  double squared_written_bytes = 0;  ///< The sum of squares, of those that are there and written.
};

/// A task whose inputs all exist. It works out each answer only when asked.
class ReadyTask {
 public:
  /// The `kernel` property of its class, or else the class's name.
  [[nodiscard]] virtual std::string_view kernel() const = 0;
  virtual Urgency urgency() = 0;
  /// True of at least one worker.
  [[nodiscard]] virtual bool can_run_on(int worker) const = 0;

  // The rest is about a worker that can run it.
  /// The predicted time, which is above 0. It is a guess until it is calibrated.
  virtual double seconds_on(int worker) = 0;
  virtual bool is_calibrated_on(int worker) = 0;
  virtual Locality locality_on(int worker) = 0;
  /// The normalised out-degree: the sum, over its successors, of one over their predecessors.
  /// Only tasks that the worker's architecture can run count.
  virtual double nod_on(int worker) = 0;
  /// Says that this worker will pop the task, so that others may count on its data being there.
  virtual void promise_to(int worker) = 0;

 protected:
  ~ReadyTask() = default;
};

/// What a policy gives tasks to, numbered from 0: a rank's cores, and then its GPUs. Between them
/// is, where there are GPUs, one worker that stands for all the cores and runs split tasks.
class Workers {
 public:
  [[nodiscard]] virtual int count() const = 0;
  /// Equal for workers that are alike, from 0 for the cores to architectures() - 1.
  [[nodiscard]] virtual int architecture(int worker) const = 0;
  [[nodiscard]] virtual int architectures() const = 0;
  /// 0 for the host's memory, and 1 + its number for a GPU's.
  [[nodiscard]] virtual int memory(int worker) const = 0;
  /// From the hardware's description, and not from any measurement.
  [[nodiscard]] virtual Index nominal_gflops(int worker) const = 0;

  /// The tasks that it has popped and not finished. A GPU pops a few ahead, to fetch their data.
  [[nodiscard]] virtual Index tasks_in_hand(int worker) const = 0;
  /// The predicted time until it has finished those.
  [[nodiscard]] virtual double busy_seconds(int worker) const = 0;

 protected:
  ~Workers() = default;
};

/// Holds ready tasks. Its calls come one at a time, so it needs no lock.
class Policy {
 public:
  virtual ~Policy() = default;

  /// The task lasts until it has been popped. `origin` is the worker that made it ready, or 0.
  virtual void push(ReadyTask& task, int origin) = 0;

  /// A task that the worker can run, or null. It is asked again whenever a task has been pushed,
  /// popped or finished. To keep tasks from workers that are all idle is an error.
  virtual ReadyTask* pop(int worker) = 0;
};

/// The workers outlive the policy. A context may make more than one.
using PolicyMaker = std::function<std::unique_ptr<Policy>(const Workers&)>;

/// Lets later contexts choose it as their `scheduler`. Throws if the name is taken.
void add_policy(const std::string& name, PolicyMaker make);

}  // namespace furl
