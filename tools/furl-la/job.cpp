#include "job.hpp"

#include <fmt/core.h>

#include <chrono>
#include <cstdio>
#include <limits>
#include <span>

#include <furl/error.hpp>

#include "kernels/packed/choice.hpp"
#include "progress_line.hpp"
#include "terminal.hpp"
#include "tuning/in_use.hpp"

namespace furl::la::tool {
namespace {

template <typename Value>
Value over_ranks(Context& context, Reduction reduction, Value value) {
  context.all_reduce(std::span(&value, 1), reduction);
  return value;
}

std::string kernels_of(char precision) {
  return with_precision(precision, []<Scalar T>(T /*zero*/) {
    const auto& own = packed::chosen<T>();
    return own ? (*own)->name : std::string(tuning::vendor_kernels);
  });
}

bool is_finite(const View& result) {
  const auto largest = [&](auto& a) -> double {
    if (result.part == Part::all) return lange(a.context(), Norm::max, a);
    return lantr(a.context(), Norm::max, uplo_of(result.part), result.diag, a);
  };
  return std::isfinite(typed(largest, result));
}

// With the entries that the view only implies. It may change the stored ones.
Matrix spelled_out(const View& view) {
  if (view.symmetry) {
    const Op op = view.symmetry == Symmetry::hermitian ? Op::adjoint : Op::transpose;
    Matrix whole = view.matrix.zeros(view.rows(), view.columns());
    typed([&](auto& a, auto& b) { transpose(a.context(), op, a, b); }, view, whole);
    view.matrix.copy_to(view.part, whole);
    return whole;
  }
  if (view.part == Part::all) return view.matrix;
  view.matrix.edit(mirrored(view.part), [&](const Block& block) {
    block.for_each([&](Index row, Index column, Number& entry) {
      if (!contains(view.part, row, column)) entry = 0;
      if (row == column && view.diag == Diag::unit) entry = 1;
    });
  });
  return view.matrix;
}

}  // namespace

Job::Job(Context& ranks, const Options& asked)
    : context(ranks),
      options(asked),
      gpus_(over_ranks<Index>(ranks, Reduction::sum, ranks.gpus())),
      a_(ranks, asked, asked.input, asked.seed),
      b_(ranks, asked, asked.rhs, asked.seed + 1),
      c_(ranks, asked, std::nullopt, asked.seed + 2) {
  if (options.output) output_.emplace(context, *options.output);
}

void Job::run() {
  for (Index run = 1; run <= options.runs; ++run) {
    outcome = {};
    const Result result = options.routine->run(*this);
    if (result.check) {
      const ProgressLine progress(context, "checking");
      outcome.residual = result.check();
    }
    report();
    if (outcome.residual && !passes(*outcome.residual)) {
      fail(fmt::format("the check failed: the scaled residual is {:.3g} and its limit is {:g}",
                       *outcome.residual, residual_limit));
    }
    if (!(result.matrix ? is_finite(*result.matrix) : std::isfinite(*outcome.norm))) {
      fail("the result holds NaN or infinity, which the input had or an overflow made");
    }
    if (run < options.runs || !output_) continue;
    const ProgressLine progress(context, "writing");
    typed([&](auto& whole) { output_->write(whole); }, spelled_out(*result.matrix));
  }
}

char Job::precision() const {
  return options.precision.value_or(a_.is_complex() || b_.is_complex() ? 'z' : 'd');
}

void Job::refuse_if(bool condition, std::string_view complaint) const {
  if (condition) throw UsageError(fmt::format("{} {}", options.name, complaint));
}

Op Job::op_other_than(Op refused) const {
  refuse_if(is_complex(precision()) && options.op == refused,
            fmt::format("takes --trans N or {} for complex matrices",
                        refused == Op::transpose ? 'C' : 'T'));
  return op();
}

Coefficient Job::coefficient(std::string_view flag, Number value, bool real) const {
  refuse_if(value.imag() != 0 && (real || !is_complex(precision())),
            fmt::format("takes a real {}{}", flag, real ? "" : " for real matrices"));
  refuse_if(is_single(precision()) && std::abs(value) > std::numeric_limits<float>::max(),
            fmt::format("cannot hold that {} in single precision", flag));
  return {with_precision(precision(), [&]<Scalar T>(T /*zero*/) {
    return Number(from_parts<T>(value.real(), value.imag()));
  })};
}

const Sizes& Job::declare(const Shape& a, const Shape& b, const Shape& c) {
  shapes_ = {a, b, c};
  std::vector<FileShape> files;
  if (options.input) files.push_back(a_.file_shape(a));
  if (options.rhs) files.push_back(b_.file_shape(b));
  sizes_.emplace(options, a + b + c, files, context, precision());
  // An empty matrix knows how the runtime completes the grid.
  sizes_->grid = TiledMatrix<char>(context, {.grid = sizes_->grid}).spec().grid;
  return *sizes_;
}

Check Job::expect(const std::function<Check()>& make) const {
  if (!options.check) return {};
  const ProgressLine progress(context, "preparing the check");
  return make();
}

Timing Job::measure(const std::function<void()>& work) {
  const ProgressLine progress(context, options.name);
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

void Job::stop_unless(FactorStatus status, std::string_view reason) {
  if (status.ok()) return;
  outcome.info = status.info;
  outcome.flops = 0;
  report();
  fail(fmt::format("info = {}: {}", status.info, fmt::format(fmt::runtime(reason), status.info)));
}

void Job::describe_determinant(const Matrix& factors, double power) {
  if (factors.rows() != factors.columns()) return;
  double sum = 0;
  for (const double pivot : absolute_diagonal(factors)) sum += power * std::log(pivot);
  outcome.log_abs_det = sum;
}

void Job::report() {
  context.fail_together([&] {
    if (context.rank() != 0) return;
    const Setting setting{.routine = options.name,
                          .precision = precision(),
                          .sizes = *sizes_,
                          .ranks = context.ranks(),
                          .threads = context.threads(),
                          .gpus = gpus_,
                          .kernels = kernels_of(precision()),
                          .profile = tuning::in_use().path};
    const bool stdout_is_taken = options.output && is_standard_output(*options.output);
    print(stdout_is_taken ? stderr : stdout,
          options.json ? as_json(setting, outcome) : as_text(setting, outcome));
  });
}

void Job::fail(const std::string& reason) const {
  throw Error(output_ ? reason + "; nothing was written to " + *options.output : reason);
}

double frobenius_norm(const Matrix& x) {
  return typed([](auto& a) -> double { return lange(a.context(), Norm::frobenius, a); }, x);
}

}  // namespace furl::la::tool
