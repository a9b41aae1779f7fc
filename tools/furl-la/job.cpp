#include "job.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <span>
#include <system_error>

#include <furl/error.hpp>

#include "progress_line.hpp"
#include "residuals.hpp"
#include "routines.hpp"
#include "terminal.hpp"

namespace furl::la::tool {
namespace {

template <typename Number>
Number over_ranks(Context& context, Reduction reduction, Number value) {
  context.all_reduce(std::span(&value, 1), reduction);
  return value;
}

Machine machine_of(Context& context) {
  return {.ranks = context.ranks(),
          .workers = over_ranks<Index>(context, Reduction::sum, context.threads()),
          .gpus = over_ranks<Index>(context, Reduction::sum, context.gpus())};
}

void print(std::FILE* stream, const std::string& text) {
  if (std::fputs(text.c_str(), stream) >= 0 && std::fflush(stream) == 0) return;
  throw Error("cannot print the report: " + std::generic_category().message(errno));
}

}  // namespace

Job::Job(Context& ranks, const Options& asked)
    : context(ranks), options(asked), machine_(machine_of(ranks)) {
  if (options.input) input.emplace(context, *options.input);
  if (options.rhs) rhs.emplace(context, *options.rhs);
  if (options.output) output.emplace(context, *options.output);
}

char Job::precision() const {
  const bool complex = (input && input->is_complex()) || (rhs && rhs->is_complex());
  return options.precision.value_or(complex ? 'z' : 'd');
}

MatrixSpec Job::square_matrix() const {
  if (input && input->rows() != input->columns()) {
    throw Error(fmt::format("{} needs a square matrix, but {} is {} x {}", options.routine->name,
                            *options.input, input->rows(), input->columns()));
  }
  const auto file_order = input ? std::optional(input->rows()) : std::nullopt;
  return square_spec(options, file_order, machine_);
}

MatrixSpec Job::right_hand_sides(const MatrixSpec& matrix) const {
  MatrixSpec spec = matrix;
  spec.columns = options.right_hand_sides.value_or(rhs ? rhs->columns() : 1);
  if (rhs && rhs->columns() != spec.columns) {
    throw UsageError(
        fmt::format("-K is {}, but {} has {} columns", spec.columns, *options.rhs, rhs->columns()));
  }
  if (rhs && rhs->rows() != matrix.rows) {
    throw Error(fmt::format("{} has {} rows, but the matrix has {}", *options.rhs, rhs->rows(),
                            matrix.rows));
  }
  return spec;
}

Timing Job::time(const std::function<void()>& work) {
  const ProgressLine progress(context, std::string(options.routine->name));
  const Statistics before = context.statistics();
  context.barrier();
  const auto start = std::chrono::steady_clock::now();
  work();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  const Statistics after = context.statistics();
  const auto total = [&](Index Statistics::*count) {
    return over_ranks(context, Reduction::sum, after.*count - before.*count);
  };
  const Index gpu_tasks = total(&Statistics::gpu_tasks);
  return {.seconds = over_ranks(context, Reduction::max, elapsed.count()),
          .cpu_tasks = total(&Statistics::tasks) - gpu_tasks,
          .gpu_tasks = gpu_tasks,
          .nested_tasks = total(&Statistics::nested_tasks),
          .tiles_to_gpus = total(&Statistics::tiles_to_gpus),
          .tiles_from_gpus = total(&Statistics::tiles_from_gpus),
          .tiles_between_gpus = total(&Statistics::tiles_between_gpus)};
}

void Job::report(const Outcome& outcome) {
  context.fail_together([&] {
    if (context.rank() != 0) return;
    const Setting setting{options.routine->name, precision(), context.ranks(), context.threads(),
                          machine_.gpus};
    const bool stdout_is_taken = options.output && is_standard_output(*options.output);
    print(stdout_is_taken ? stderr : stdout,
          options.json ? as_json(setting, outcome) : as_text(setting, outcome));
  });
  if (outcome.residual && !passes(*outcome.residual)) {
    throw Error(fmt::format("the check failed: the scaled residual is {:.3g} and its limit is {:g}",
                            *outcome.residual, residual_limit));
  }
}

void Job::warn(const std::string& text) const {
  if (context.rank() == 0) std::fprintf(stderr, "furl-la: warning: %s\n", text.c_str());
}

}  // namespace furl::la::tool
