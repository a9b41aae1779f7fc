#include "sim/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace furl::sim {
namespace {

double gflops_in(const Report& report, double seconds) {
  return seconds > 0 ? report.flops / seconds / 1e9 : 0;
}

double gpu_share(const Report::Counts& counts) {
  return static_cast<double>(counts.on_gpus) /
         static_cast<double>(counts.on_cores + counts.on_gpus);
}

}  // namespace

void AreaBound::add(std::optional<double> core_seconds, std::optional<double> gpu_seconds) {
  if (!gpu_seconds) {
    only_on_cores_ += core_seconds.value_or(0);
  } else if (!core_seconds) {
    only_on_gpus_ += *gpu_seconds;
  } else if (*gpu_seconds > 0) {
    gpu_seconds_by_speed_up_[*core_seconds / *gpu_seconds] += *gpu_seconds;
  }
}

// The cores take what the GPUs do worst, until both would end together.
double AreaBound::seconds(double cores, double gpus) const {
  double on_cores = only_on_cores_ / cores;
  if (gpus == 0) return on_cores;
  double on_gpus = only_on_gpus_ / gpus;
  for (const auto& [speed_up, seconds] : gpu_seconds_by_speed_up_) on_gpus += seconds / gpus;
  for (const auto& [speed_up, seconds] : gpu_seconds_by_speed_up_) {
    const double to_even_out = (on_gpus - on_cores) / (1 / gpus + speed_up / cores);
    const double moved = std::clamp(to_even_out, 0.0, seconds);
    on_gpus -= moved / gpus;
    on_cores += moved * speed_up / cores;
  }
  return std::max(on_cores, on_gpus);
}

std::string as_text(const Report& report, const Machine& machine, const std::string& scheduler) {
  std::string text =
      fmt::format("Simulated: {} node(s) of {} core(s) and {} GPU(s), under {}\n", machine.nodes,
                  machine.cpu.workers, machine.gpu.workers, scheduler);
  const auto add_time = [&](const char* what, double seconds) {
    text += fmt::format("  {:<22}{:>12.6g} s", what, seconds);
    text +=
        report.flops > 0 ? fmt::format("{:>12.1f} GFlop/s\n", gflops_in(report, seconds)) : "\n";
  };
  add_time("this run", report.seconds);
  add_time("bound by area", report.area_seconds);
  add_time("bound by critical path", report.critical_seconds);
  for (const auto& [kernel, counts] : report.kernels) {
    text += fmt::format("  {:<22}{:>12} tasks", kernel, counts.on_cores + counts.on_gpus);
    text += machine.gpu.workers > 0 ? fmt::format("{:>7.1f}% on GPUs\n", 100 * gpu_share(counts))
                                    : "\n";
  }
  const auto add_count = [&](const char* what, Index count, const char* unit) {
    if (count > 0) text += fmt::format("  {:<22}{:>12} {}\n", what, count, unit);
  };
  add_count("nested", report.nested_tasks, "tasks");
  add_count("on the buses", report.bus_bytes, "bytes");
  add_count("on the network", report.network_bytes, "bytes");
  return text;
}

std::string as_json(const Report& report, const Machine& machine, const std::string& scheduler) {
  using Json = nlohmann::ordered_json;
  Json shares = Json::object();
  Report::Counts all;
  for (const auto& [kernel, counts] : report.kernels) {
    shares[kernel] = gpu_share(counts);
    all = {all.on_cores + counts.on_cores, all.on_gpus + counts.on_gpus};
  }
  const Json json{
      {"simulated", true},
      {"scheduler", scheduler},
      {"nodes", machine.nodes},
      {"seconds", report.seconds},
      {"gflops", gflops_in(report, report.seconds)},
      {"bound_gflops", gflops_in(report, std::max(report.area_seconds, report.critical_seconds))},
      {"area_seconds", report.area_seconds},
      {"critical_path_seconds", report.critical_seconds},
      {"gpu_share", shares},
      {"tasks", {{"cpu", all.on_cores}, {"gpu", all.on_gpus}, {"nested", report.nested_tasks}}},
      {"bus_bytes", report.bus_bytes},
      {"network_bytes", report.network_bytes}};
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace furl::sim
