// furl-bench's command line, and that of the probes that it starts.
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include <cxxopts.hpp>
#include <nlohmann/json.hpp>

#include "contest.hpp"
#include "suites.hpp"

namespace {

using namespace furl::bench;
using Words = std::vector<std::string>;

constexpr const char* help = R"(furl-bench measures Furl beside its peers, in one run.

Usage: furl-bench [SUITE...] [options]

Suites (all by default):
  tasks      The cost of a task in four graph shapes, beside OpenMP and PaRSEC
  potrf      Cholesky at N = 8000, beside threaded LAPACK and, on 2 ranks, ScaLAPACK
  getrf      The same for LU
  geqrf      The same for QR
  mixed      gesv_mixed at N = 8000, beside gesv
  hierarchy  Cholesky at N = 4096 on tiles of 2048 that the cores split, beside the best flat run
  memory     Peak memory of 100 million tasks, and of the factorisations
  scale      One rank of a pretended 32x32 grid, in a graph of 1.3 billion tasks

Options:
  --parsec PROGRAM  Also time `PROGRAM SHAPE N THREADS`, which prints "seconds 1.23"
  --peer PROGRAM    Also time `PROGRAM ROUTINE N` beside the factorisations; may be repeated
  --mpirun COMMAND  The launcher, with its options (default: mpirun)
  --runs N          Runs of each contestant, whose median counts (default: 5)
  --quick           Tiny sizes, to see that everything works
  --json            One object a line
  -h, --help
)";

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

Figures probe(const Words& words) {
  const std::string& name = words.at(1);
  const auto number = [&](std::size_t i) { return std::stoi(words.at(i)); };
  if (name == "furl-shape") return furl_shape(words.at(2), number(3), number(4));
  if (name == "openmp-shape") return openmp_shape(words.at(2), number(3), number(4));
  const auto trial = [&] { return Trial{words.at(2), number(3), number(4), number(5)}; };
  if (name == "furl-factor") return furl_factor(trial());
  if (name == "furl-split-factor") return furl_split_factor(trial(), number(6));
  if (name == "furl-solve") return furl_solve(trial());
  if (name == "lapack-factor") return lapack_factor(words.at(2), number(3));
  if (name == "pretended-rank") return pretended_rank(number(2), number(3));
  if constexpr (HAS_SCALAPACK) {
    if (name == "scalapack-factor") return scalapack_factor(trial());
  }
  throw UsageError("there is no probe " + name);
}

void print_text(const Row& row) {
  std::string line =
      fmt::format("{:<34}{:<32}{:>9.4g} {:<8}", row.work, row.who, row.value, row.unit);
  if (row.spread) line += fmt::format(" spread {:>3.0f}%", 100 * *row.spread);
  if (row.furl_speedup) line += fmt::format("   Furl is {:.2f} times as fast", *row.furl_speedup);
  fmt::print("{}\n", line);
  std::fflush(stdout);
}

void print_json(const Row& row) {
  nlohmann::ordered_json object{
      {"work", row.work}, {"who", row.who}, {"value", row.value}, {"unit", row.unit}};
  if (row.spread) object["spread"] = *row.spread;
  if (row.furl_speedup) object["furl_speedup"] = *row.furl_speedup;
  fmt::print("{}\n", object.dump());
  std::fflush(stdout);
}

void run_suites(const Words& wanted, const Plan& plan) {
  using Suite = std::pair<std::string, std::function<void(const Plan&)>>;
  const auto factorisation = [](const char* routine) {
    return Suite{routine, [routine](const Plan& asked) { measure_factorisation(asked, routine); }};
  };
  const std::vector<Suite> suites{{"tasks", measure_tasks},   factorisation("potrf"),
                                  factorisation("getrf"),     factorisation("geqrf"),
                                  {"mixed", measure_mixed},   {"hierarchy", measure_hierarchy},
                                  {"memory", measure_memory}, {"scale", measure_scale}};
  for (const std::string& name : wanted) {
    if (std::ranges::count(suites, name, &Suite::first) == 0) {
      throw UsageError(
          "there is no suite '" + name +
          "'; there are tasks, potrf, getrf, geqrf, mixed, hierarchy, memory and scale");
    }
  }
  if (plan.runs < 1) throw UsageError("--runs must be at least 1");
  for (const auto& [name, measure_suite] : suites) {
    if (wanted.empty() || std::ranges::count(wanted, name) > 0) measure_suite(plan);
  }
}

void run(int argc, char** argv) {
  cxxopts::Options options("furl-bench");
  options.add_options("", {{"parsec", "", cxxopts::value<std::string>()->default_value("")},
                           {"peer", "", cxxopts::value<std::string>()},
                           {"mpirun", "", cxxopts::value<std::string>()->default_value("mpirun")},
                           {"runs", "", cxxopts::value<int>()->default_value("5")},
                           {"quick", ""},
                           {"json", ""},
                           {"h,help", ""}});
  const cxxopts::ParseResult given = options.parse(argc, argv);
  const Words& words = given.unmatched();
  if (given.count("help") > 0) return fmt::print("{}", help);
  if (!words.empty() && words[0] == "probe") {
    for (const auto& [name, value] : probe(words)) fmt::print("{} {}\n", name, value);
    return;
  }
  Words peers;
  for (const cxxopts::KeyValue& option : given.arguments()) {
    if (option.key() == "peer") peers.push_back(option.value());
  }
  run_suites(words, {.self = shell_word(std::filesystem::canonical("/proc/self/exe").string()),
                     .mpirun = HAS_MPI ? given["mpirun"].as<std::string>() : "",
                     .parsec = given["parsec"].as<std::string>(),
                     .peers = peers,
                     .has_scalapack = HAS_SCALAPACK,
                     .is_quick = given.count("quick") > 0,
                     .runs = given["runs"].as<int>(),
                     .report = given.count("json") > 0 ? print_json : print_text});
}

int complain(const std::exception& error, int status) {
  fmt::print(stderr, "furl-bench: error: {}\n", error.what());
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    run(argc, argv);
    return 0;
  } catch (const UsageError& error) {
    return complain(error, 2);
  } catch (const cxxopts::exceptions::exception& error) {
    return complain(error, 2);
  } catch (const std::exception& error) {
    return complain(error, 1);
  }
}
