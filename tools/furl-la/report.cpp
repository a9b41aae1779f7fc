#include "report.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "residuals.hpp"

namespace furl::la::tool {
namespace {

double gflops(const Outcome& outcome) {
  return outcome.timing.seconds > 0 ? outcome.flops / outcome.timing.seconds / 1e9 : 0;
}

std::string counted(Index count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string heading(const Setting& setting, const Outcome& outcome) {
  const MatrixSpec& matrix = outcome.matrix;
  const auto& sides = outcome.right_hand_sides;
  return fmt::format("{}{}: N = {}{}, tiles of {}, {} ({} x {}) of {}{}\n", setting.precision,
                     setting.routine, matrix.columns,
                     sides ? ", " + counted(*sides, "right-hand side") : "", matrix.tile_rows,
                     counted(setting.ranks, "rank"), matrix.grid.rows, matrix.grid.columns,
                     counted(setting.threads, "thread"),
                     setting.gpus > 0 ? ", " + counted(setting.gpus, "GPU") : "");
}

}  // namespace

std::string as_text(const Setting& setting, const Outcome& outcome) {
  std::string text = heading(setting, outcome);
  const auto add = [&](std::string_view label, const std::string& value) {
    text += fmt::format("  {:13}{}\n", label, value);
  };
  const Timing& timing = outcome.timing;
  add("time", fmt::format("{:.4f} s", timing.seconds));
  if (outcome.info == 0) add("rate", fmt::format("{:.2f} GFlop/s", gflops(outcome)));
  add("tasks", fmt::format("{} CPU, {} GPU, {} nested", timing.cpu_tasks, timing.gpu_tasks,
                           timing.nested_tasks));
  if (setting.gpus > 0) {
    add("tiles moved", fmt::format("{} to, {} from and {} between GPUs", timing.tiles_to_gpus,
                                   timing.tiles_from_gpus, timing.tiles_between_gpus));
  }
  add("info", std::to_string(outcome.info));
  if (outcome.log_abs_det) add("log|det A|", fmt::format("{:.10g}", *outcome.log_abs_det));
  if (outcome.x_norm) add("2-norm of x", fmt::format("{:.8g}", *outcome.x_norm));
  if (outcome.residual) {
    add("residual", fmt::format("{:.3g} (limit {:g}): {}", *outcome.residual, residual_limit,
                                passes(*outcome.residual) ? "passed" : "FAILED"));
  }
  return text;
}

std::string as_json(const Setting& setting, const Outcome& outcome) {
  const MatrixSpec& matrix = outcome.matrix;
  nlohmann::ordered_json json;
  json["routine"] = setting.routine;
  json["precision"] = std::string(1, setting.precision);
  json["n"] = matrix.columns;
  if (outcome.right_hand_sides) json["nrhs"] = *outcome.right_hand_sides;
  json["tile"] = matrix.tile_rows;
  json["grid"] = {matrix.grid.rows, matrix.grid.columns};
  json["ranks"] = setting.ranks;
  json["threads"] = setting.threads;
  json["gpus"] = setting.gpus;
  json["seconds"] = outcome.timing.seconds;
  json["gflops"] = gflops(outcome);
  json["info"] = outcome.info;
  if (outcome.residual) {
    json["residual"] = *outcome.residual;
    json["residual_limit"] = residual_limit;
  }
  if (outcome.log_abs_det) json["log_abs_det"] = *outcome.log_abs_det;
  if (outcome.x_norm) json["x_norm"] = *outcome.x_norm;
  const Timing& timing = outcome.timing;
  json["tasks"] = {
      {"cpu", timing.cpu_tasks}, {"gpu", timing.gpu_tasks}, {"nested", timing.nested_tasks}};
  if (setting.gpus > 0) {
    json["tiles_moved"] = {{"to_gpus", timing.tiles_to_gpus},
                           {"from_gpus", timing.tiles_from_gpus},
                           {"between_gpus", timing.tiles_between_gpus}};
  }
  return json.dump() + "\n";
}

}  // namespace furl::la::tool
