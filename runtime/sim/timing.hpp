// How long tasks take on a described machine.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "core/configuration.hpp"
#include "model/models.hpp"
#include "sim/machine.hpp"
#include "sim/task.hpp"

namespace furl::sim {

class Timing {
 public:
  /// Simulates a task's nested graphs on idle cores. Nothing if it has none.
  using Rehearse = std::function<std::optional<Durations::Split>(const Task&)>;

  Timing(const Machine& machine, const core::Configuration& configuration, Rehearse rehearse);

  /// For a task that has its values. Throws if it can run nowhere.
  Durations of(const Task& task);
  [[nodiscard]] bool suits(const detail::ClassInfo& info, sched::Unit unit) const;

 private:
  std::optional<double> seconds_on(const Architecture& architecture, const Task& task,
                                   const model::Work& work, double given);
  [[nodiscard]] bool may_split(const Task& task) const;
  [[noreturn]] void refuse(const Task& task) const;

  const Machine& machine_;
  const core::Configuration& configuration_;
  Rehearse rehearse_;
  std::unique_ptr<model::Models> models_;
  std::map<std::pair<const detail::ClassInfo*, model::Shape>, std::optional<Durations::Split>>
      splits_;
};

}  // namespace furl::sim
