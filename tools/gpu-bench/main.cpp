// gpu-bench's command line, and that of the probes that it starts.
#include <fmt/core.h>

#include <cstdio>
#include <filesystem>
#include <fstream>

#include <cxxopts.hpp>

#include "../common/usage.hpp"
#include "furl-bench/contest.hpp"
#include "probe.hpp"
#include "report.hpp"

namespace furl::gpu_bench {
namespace {

constexpr const char* help =
    R"(gpu-bench measures Furl beside cuSOLVER and cuBLAS on one GPU, and checks both.

Usage: gpu-bench [options]

  -N ORDER         The order for potrf; getrf, geqrf and gemm get half of it
                   (default: 40000; on the test double, 500)
  -t SIZE          The tile for gemm, and for potrf with 1/2, 3/2 and 2 times it;
                   getrf and geqrf also get 1/2 of it (2048; 64)
  -z SIZE          The inner tile of the hierarchical rows (256; 24)
  --only ROUTINE   Just the rows of potrf, getrf, geqrf or gemm
  --runs N         Timed runs of each row, whose median counts (3; 1)
  --row-seconds S  Stop a row after this long (60)
  --seconds S      Stop all rows after this long (420)
  --json FILE      Also write the results there, after each row
  --machine        Only describe the machine
  -h, --help

The status is 1 if there is no GPU, or a row is wrong or unfinished. A missed goal leaves it 0.
)";

using tools::UsageError;

struct Options {
  Sizes sizes;
  int runs = 0;
  int row_seconds = 0;
  int seconds = 0;
  std::string only{};  ///< A routine's name, or empty for all.
};

cxxopts::ParseResult parse(int argc, char** argv) {
  cxxopts::Options options("gpu-bench");
  for (const char* const name : {"N", "t", "z", "runs", "row-seconds", "seconds", "probe"}) {
    options.add_options()(name, "", cxxopts::value<int>());
  }
  for (const char* const name : {"json", "only"}) {
    options.add_options()(name, "", cxxopts::value<std::string>());
  }
  options.add_options()("machine", "")("h,help", "");
  cxxopts::ParseResult given = options.parse(argc, argv);
  if (!given.unmatched().empty()) throw UsageError("unexpected '" + given.unmatched()[0] + "'");
  return given;
}

std::string only_routine(const cxxopts::ParseResult& given) {
  if (given.count("only") == 0) return "";
  const auto name = given["only"].as<std::string>();
  for (const Routine* const routine : routines) {
    if (name == routine->name) return routine->name;
  }
  throw UsageError("--only needs potrf, getrf, geqrf or gemm, not '" + name + "'");
}

Options options_from(const cxxopts::ParseResult& given, bool is_test_double) {
  const auto number = [&](const std::string& name, int on_gpu, int on_double) {
    if (given.count(name) == 0) return is_test_double ? on_double : on_gpu;
    constexpr int most = 1'000'000;
    const int value = given[name].as<int>();
    if (value >= 1 && value <= most) return value;
    throw UsageError(fmt::format("{}{} must be from 1 to {}, not {}", name.size() > 1 ? "--" : "-",
                                 name, most, value));
  };
  return {.sizes{number("N", 40'000, 500), number("t", 2048, 64), number("z", 256, 24)},
          .runs = number("runs", 3, 1),
          .row_seconds = number("row-seconds", 60, 60),
          .seconds = number("seconds", 420, 420),
          .only = only_routine(given)};
}

std::string probe_command(const Options& options, std::size_t index, int limit_seconds) {
  return fmt::format(
      "timeout --foreground -s KILL {} {} --probe {} -N {} -t {} -z {} --runs {}", limit_seconds,
      bench::shell_word(std::filesystem::canonical("/proc/self/exe").string()), index,
      options.sizes.order, options.sizes.tile, options.sizes.inner_tile, options.runs);
}

Outcome measure_row(const Options& options, std::size_t index, int limit_seconds) {
  Outcome outcome{plan_rows(options.sizes)[index]};
  if (limit_seconds < 1) return {.row = outcome.row, .fault = "NO TIME LEFT"};
  const double seconds = bench::seconds_of([&] {
    try {
      outcome.figures = bench::measure(probe_command(options, index, limit_seconds));
    } catch (const std::runtime_error& error) {
      fmt::print(stderr, "gpu-bench: {}\n", error.what());
    }
  });
  if (outcome.figures.empty()) {
    outcome.fault = seconds >= limit_seconds ? "TIMED OUT" : "FAILED";
  } else if (outcome.figures.at("residual") >= residual_limit) {
    outcome.fault = "WRONG";
  }
  return outcome;
}

void write_file(const std::string& path, const std::string& text) {
  if (!(std::ofstream(path) << text << std::endl)) throw Error("cannot write " + path);
}

void run_table(const Machine& machine, const Options& options,
               const std::optional<std::string>& json_path) {
  Report report(stdout, machine, options.sizes, options.runs);
  double seconds_left = options.seconds;
  const std::vector<Row> rows = plan_rows(options.sizes);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!options.only.empty() && options.only != rows[i].routine->name) continue;
    const int limit_seconds = std::min(options.row_seconds, static_cast<int>(seconds_left));
    seconds_left -= bench::seconds_of([&] { report.add(measure_row(options, i, limit_seconds)); });
    if (json_path) write_file(*json_path, report.json());
  }
  report.print_goals();
  if (report.faults() > 0) throw Error(fmt::format("{} rows are not ok", report.faults()));
}

void run(int argc, char** argv) {
  const cxxopts::ParseResult given = parse(argc, argv);
  if (given.count("help") > 0) return fmt::print("{}", help);
  // Before looking for a GPU, so that bad usage is reported without one too.
  const Options options = options_from(given, false);
  if (given.count("probe") > 0) {
    const Row row = plan_rows(options.sizes).at(given["probe"].as<int>());
    for (const auto& [name, value] : probe(row, options.runs)) fmt::print("{} {}\n", name, value);
    return;
  }
  const Machine machine = look_at_machine();
  if (given.count("machine") > 0) {
    for (const auto& [name, value] : machine.facts) fmt::print("{}: {}\n", name, value);
    return;
  }
  run_table(
      machine, options_from(given, machine.is_test_double),
      given.count("json") > 0 ? std::optional(given["json"].as<std::string>()) : std::nullopt);
}

}  // namespace
}  // namespace furl::gpu_bench

int main(int argc, char** argv) {
  return furl::tools::exit_status_of<cxxopts::exceptions::exception>(
      "gpu-bench", [&] { furl::gpu_bench::run(argc, argv); });
}
