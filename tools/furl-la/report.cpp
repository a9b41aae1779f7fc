#include "report.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "checks.hpp"

namespace furl::la::tool {
namespace {

double gflops(const Outcome& outcome) {
  return outcome.timing.seconds > 0 ? outcome.flops / outcome.timing.seconds / 1e9 : 0;
}

std::string counted(Index count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

const char* name_of(Fallback fallback) {
  switch (fallback) {
    case Fallback::none:
      return "none";
    case Fallback::overflow:
      return "overflow";
    case Fallback::factorisation_failed:
      return "factorisation_failed";
    default:
      return "stalled";
  }
}

std::string problem(const Sizes& sizes) {
  std::string text;
  for (const char letter : {'M', 'N', 'K'}) {
    if (sizes.has(letter)) text += fmt::format("{} = {}, ", letter, sizes.of(letter));
  }
  if (sizes.has('R')) text += counted(sizes.k, "right-hand side") + ", ";
  text += fmt::format("tiles of {}", sizes.tile_m);
  return sizes.tile_n == sizes.tile_m ? text : fmt::format("{} x {}", text, sizes.tile_n);
}

std::string heading(const Setting& setting) {
  const Grid& grid = setting.sizes.grid;
  return fmt::format("{}{}: {}, {} ({} x {}) of {}{}\n", setting.precision, setting.routine,
                     problem(setting.sizes), counted(setting.ranks, "rank"), grid.rows,
                     grid.columns, counted(setting.threads, "thread"),
                     setting.gpus > 0 ? ", " + counted(setting.gpus, "GPU") : "");
}

}  // namespace

std::string as_text(const Setting& setting, const Outcome& outcome) {
  std::string text = heading(setting);
  const auto add = [&](std::string_view label, const std::string& value) {
    text += fmt::format("  {:13}{}\n", label, value);
  };
  const Timing& timing = outcome.timing;
  add("time", fmt::format("{:.4f} s", timing.seconds));
  if (outcome.flops > 0) add("rate", fmt::format("{:.2f} GFlop/s", gflops(outcome)));
  add("kernels", setting.kernels);
  add("profile", setting.profile.value_or("none"));
  add("tasks", fmt::format("{} CPU, {} GPU, {} nested", timing.cpu_tasks, timing.gpu_tasks,
                           timing.nested_tasks));
  if (setting.gpus > 0) {
    add("tiles moved", fmt::format("{} to, {} from and {} between GPUs", timing.tiles_to_gpus,
                                   timing.tiles_from_gpus, timing.tiles_between_gpus));
  }
  add("info", std::to_string(outcome.info));
  if (const auto& refinement = outcome.refinement) {
    add("iterations", std::to_string(refinement->iterations));
    add("fallback", name_of(refinement->fallback));
  }
  if (outcome.pivots) add("pivots", fmt::format("{}", fmt::join(*outcome.pivots, " ")));
  if (outcome.norm) add("norm", fmt::format("{}", *outcome.norm));
  if (outcome.log_abs_det) add("log|det A|", fmt::format("{:.10g}", *outcome.log_abs_det));
  if (outcome.x_norm) add("2-norm of x", fmt::format("{:.8g}", *outcome.x_norm));
  if (outcome.residual_norm) add("|b - A x|", fmt::format("{:.8g}", *outcome.residual_norm));
  if (outcome.residual) {
    add("residual", fmt::format("{:.3g} (limit {:g}): {}", *outcome.residual, residual_limit,
                                passes(*outcome.residual) ? "passed" : "FAILED"));
  }
  return text;
}

std::string as_json(const Setting& setting, const Outcome& outcome) {
  const Sizes& sizes = setting.sizes;
  nlohmann::ordered_json json;
  json["routine"] = setting.routine;
  json["precision"] = std::string(1, setting.precision);
  if (sizes.has('M')) json["m"] = sizes.m;
  json["n"] = sizes.n;
  if (sizes.has('K')) json["k"] = sizes.k;
  if (sizes.has('R')) json["nrhs"] = sizes.k;
  json["tile"] = sizes.tile_m;
  if (sizes.tile_n != sizes.tile_m) json["tile_columns"] = sizes.tile_n;
  json["grid"] = {sizes.grid.rows, sizes.grid.columns};
  json["ranks"] = setting.ranks;
  json["threads"] = setting.threads;
  json["gpus"] = setting.gpus;
  json["kernels"] = setting.kernels;
  if (setting.profile) json["profile"] = *setting.profile;
  json["seconds"] = outcome.timing.seconds;
  json["gflops"] = gflops(outcome);
  json["info"] = outcome.info;
  if (outcome.residual) {
    json["residual"] = *outcome.residual;
    json["residual_limit"] = residual_limit;
  }
  if (outcome.log_abs_det) json["log_abs_det"] = *outcome.log_abs_det;
  if (outcome.x_norm) json["x_norm"] = *outcome.x_norm;
  if (outcome.residual_norm) json["residual_norm"] = *outcome.residual_norm;
  if (outcome.norm) json["norm"] = *outcome.norm;
  if (const auto& refinement = outcome.refinement) {
    json["iterations"] = refinement->iterations;
    json["fallback"] = name_of(refinement->fallback);
  }
  if (outcome.pivots) json["pivots"] = *outcome.pivots;
  const Timing& timing = outcome.timing;
  json["tasks"] = {
      {"cpu", timing.cpu_tasks}, {"gpu", timing.gpu_tasks}, {"nested", timing.nested_tasks}};
  if (setting.gpus > 0) {
    json["tiles_moved"] = {{"to_gpus", timing.tiles_to_gpus},
                           {"from_gpus", timing.tiles_from_gpus},
                           {"between_gpus", timing.tiles_between_gpus}};
  }
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace furl::la::tool
