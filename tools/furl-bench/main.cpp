// furl-bench's command line.
#include <fmt/core.h>

#include <cstdio>
#include <fstream>

#include <cxxopts.hpp>

#include "roster.hpp"
#include "run_probe.hpp"
#include "suites/suites.hpp"

namespace furl::bench {
namespace {

constexpr const char* help = R"(furl-bench measures Furl beside its peers, in one run.

Usage: furl-bench [SUITE...] [options]

Suites (all by default):
{}
Options:
  --runs N          Runs of each contestant, whose median counts (default: 5)
  --order N         Only this order of matrix, in place of the suites' own
  --quick           Tiny sizes, to see that everything works
  --json FILE       Also write the results there
  --svg FILE        Also plot them there
  --parsec PROGRAM  A program that runs the graphs on PaRSEC
  --dplasma FOLDER  Where DPLASMA's testers are
  --mkl LIBRARY     MKL's libmkl_rt.so, if the loader does not find it
  --without PEERS   Leave these out, as in starpu,mkl
  --mpirun COMMAND  The launcher, with its options (default: mpirun)
  -h, --help
)";

struct Suite {
  std::string name;
  std::string summary;
  std::function<void(const Plan&)> measure;
  bool needs_mpi = false;
};

std::vector<Suite> all_suites() {
  const auto alone = [](const char* routine) {
    return [routine](const Plan& plan) { measure_in_one_process(plan, routine); };
  };
  const auto on_ranks = [](const char* routine) {
    return [routine](const Plan& plan) { measure_on_two_ranks(plan, routine); };
  };
  return {
      {"tasks", "The cost of an empty task in four graph shapes, on 1 and 2 threads",
       measure_tasks},
      {"bodies", "The same with bodies of 5 microseconds", measure_bodies},
      {"metg", "The smallest task that keeps half the efficiency, in three patterns", measure_metg},
      {"hops", "The chain across 2 ranks, beside bare MPI messages", measure_hops, true},
      {"insertion", "The cost of an inserted task beside OpenMP's, and its memory",
       measure_insertion},
      {"discovery", "One rank's time for each form of a graph, on grids up to 32x32",
       measure_discovery},
      {"potrf", "Cholesky at N = 8000, 2000 and 500, and the FMA limit", alone("potrf")},
      {"getrf", "The same for LU", alone("getrf")},
      {"geqrf", "The same for QR", alone("geqrf")},
      {"potrf-ranks", "Cholesky at N = 8000 on 2 ranks", on_ranks("potrf"), true},
      {"getrf-ranks", "The same for LU", on_ranks("getrf"), true},
      {"geqrf-ranks", "The same for QR", on_ranks("geqrf"), true},
      {"drop-in", "A ScaLAPACK program at N = 8000 on 2 ranks, with and without Furl preloaded",
       measure_drop_in, true},
      {"small-tiles", "Cholesky at N = 2000 with tiles of 48", measure_small_tiles},
      {"loops", "Cholesky derived from loops, beside the written graph", measure_loops},
      {"mixed", "gesv_mixed at N = 8000, beside gesv", measure_mixed},
      {"hierarchy", "Cholesky at N = 4096 on split tiles, beside the best flat run",
       measure_hierarchy},
      {"growth", "Ten times the tasks, and ten times the memory of N = 2000", measure_growth},
      {"memory", "Peak memory of 100 million tasks, and of the factorisations", measure_memory},
      {"scale", "One rank of a pretended 32x32 grid, among 1.3 billion tasks", measure_scale}};
}

void print_help() {
  std::string suites;
  for (const Suite& suite : all_suites()) {
    suites += fmt::format("  {:<13}{}\n", suite.name, suite.summary);
  }
  fmt::print(help, suites);
}

std::vector<Suite> suites_named(const std::vector<std::string>& names) {
  std::vector<Suite> all = all_suites();
  std::erase_if(all,
                [&](const Suite& suite) { return suite.needs_mpi && !HAS_MPI && names.empty(); });
  if (names.empty()) return all;
  std::vector<Suite> named;
  for (const std::string& name : names) {
    const auto suite = std::ranges::find(all, name, &Suite::name);
    if (suite == all.end()) throw UsageError("there is no suite '" + name + "'");
    if (suite->needs_mpi && !HAS_MPI) throw UsageError(name + " needs a build with MPI");
    named.push_back(*suite);
  }
  return named;
}

class Options {
 public:
  Options(int argc, char** argv) {
    for (const char* const name :
         {"runs", "order", "json", "svg", "parsec", "dplasma", "mkl", "mpirun"}) {
      options_.add_options()(name, "", cxxopts::value<std::string>());
    }
    options_.add_options()("without", "", cxxopts::value<std::vector<std::string>>());
    options_.add_options()("quick", "")("h,help", "");
    try {
      given_ = options_.parse(argc, argv);
    } catch (const cxxopts::exceptions::exception& error) {
      throw UsageError(error.what());
    }
  }

  [[nodiscard]] bool has(const std::string& name) const { return given_.count(name) > 0; }
  [[nodiscard]] const std::vector<std::string>& suites() const { return given_.unmatched(); }

  template <typename T = std::string>
  [[nodiscard]] T get(const std::string& name, T fallback = {}) const {
    return has(name) ? given_[name].as<T>() : fallback;
  }

  [[nodiscard]] std::optional<Index> number(const std::string& name) const {
    if (!has(name)) return {};
    return Words({get(name)}).large_number("--" + name, 1, 1'000'000);
  }

 private:
  cxxopts::Options options_{"furl-bench"};
  cxxopts::ParseResult given_;
};

void write_files(const Options& options, const Report& report) {
  for (const auto& [name, format] : {std::pair("json", &as_json), std::pair("svg", &as_svg)}) {
    if (options.has(name) && !(std::ofstream(options.get(name)) << format(report) << std::flush)) {
      throw std::runtime_error("cannot write " + options.get(name));
    }
  }
}

void run_suites(const Options& options) {
  const std::vector<Suite> suites = suites_named(options.suites());
  const std::filesystem::path self = std::filesystem::canonical("/proc/self/exe");
  const Roster roster =
      find_peers(self, {options.get("parsec"), options.get("dplasma"), options.get("mkl"),
                        options.get<std::vector<std::string>>("without")});
  Report report{static_cast<int>(options.number("runs").value_or(5)), roster.absent, {}};
  const auto add = [&](const Group& group) {
    fmt::print("\n{}", as_table(group));
    std::fflush(stdout);
    report.groups.push_back(group);
    write_files(options, report);
  };
  const Plan plan{.self = shell_word(self),
                  .drop_in = shell_word(drop_in_library()),
                  .mpirun = HAS_MPI ? options.get<std::string>("mpirun", "mpirun") : "",
                  .peers = roster.present,
                  .order = options.number("order"),
                  .is_quick = options.has("quick"),
                  .runs = report.runs,
                  .report = add};
  write_files(options, report);
  for (const auto& [name, reason] : roster.absent) fmt::print("{} is absent: {}\n", name, reason);
  // A run is long, so one failure does not cost the other suites.
  std::string failed;
  for (const Suite& suite : suites) {
    if (exit_status_of([&] { suite.measure(plan); }) != 0) failed += " " + suite.name;
  }
  if (!failed.empty()) throw std::runtime_error("these suites did not finish:" + failed);
}

void run(int argc, char** argv) {
  if (argc > 1 && std::string_view(argv[1]) == "probe") {
    return print_figures(run_probe(Words({argv + 2, argv + argc})));
  }
  const Options options(argc, argv);
  if (options.has("help")) return print_help();
  run_suites(options);
}

}  // namespace
}  // namespace furl::bench

int main(int argc, char** argv) {
  return furl::bench::exit_status_of([&] { furl::bench::run(argc, argv); });
}
