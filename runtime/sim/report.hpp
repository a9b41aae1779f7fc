// What a simulation found, and the bounds that no schedule could beat.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "sim/machine.hpp"

namespace furl::sim {

/// The least time in which all workers together could do some tasks, if those had no edges and
/// could be cut anywhere.
class AreaBound {
 public:
  /// The time in each place that can run the task.
  void add(std::optional<double> core_seconds, std::optional<double> gpu_seconds);
  [[nodiscard]] double seconds(double cores, double gpus) const;

 private:
  double only_on_cores_ = 0;
  double only_on_gpus_ = 0;
  std::map<double, double> gpu_seconds_by_speed_up_;  ///< Of the tasks that have a choice.
};

struct Report {
  struct Counts {
    Index on_cores = 0;
    Index on_gpus = 0;
  };

  Index graphs = 0;
  double seconds = 0;
  double flops = 0;
  // Each graph runs after the one before, so their bounds add up.
  double area_seconds = 0;
  double critical_seconds = 0;
  std::map<std::string, Counts> kernels;  ///< Without the nested tasks.
  Index nested_tasks = 0;
  double core_seconds = 0;  ///< For which they were busy.
  Index bus_bytes = 0;
  Index network_bytes = 0;
};

std::string as_text(const Report& report, const Machine& machine, const std::string& scheduler);
/// One line.
std::string as_json(const Report& report, const Machine& machine, const std::string& scheduler);

}  // namespace furl::sim
