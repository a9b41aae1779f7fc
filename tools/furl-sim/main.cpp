// furl-sim: runs the real policies and compiled graphs on a described machine, in virtual time.
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <cxxopts.hpp>
#include <system_error>

#include <furl/error.hpp>

#include "../common/usage.hpp"
#include "model/knowledge.hpp"
#include "routines.hpp"
#include "sched/policies.hpp"
#include "sim/simulator.hpp"

namespace furl::sim {
namespace {

using tools::UsageError;

cxxopts::Options make_options() {
  cxxopts::Options options("furl-sim",
                           "Simulates a run on a described machine. Nothing is computed.");
  options.set_width(100);
  options.custom_help(
      "potrf|geqrf|gemm --machine FILE --tiles COUNT [options]\n"
      "  furl-sim ./PROGRAM --machine FILE [options] [-- its arguments]\n"
      "  furl-sim models      Prints what has been measured on this machine");
  const auto text = [] { return cxxopts::value<std::string>(); };
  auto add = options.add_options();
  add("m,machine", "The machine's JSON file, or 'this' for this one's models", text(), "FILE");
  add("o,scheduler", "The policy (default: FURL_SCHEDULER, or auto)", text(), "NAME");
  add("nodes", "In place of the file's number", text(), "COUNT");
  add("c,cores", "Likewise, for each node", text(), "COUNT");
  add("g,gpus", "Likewise", text(), "COUNT");
  add("z,inner-tile", "Larger tiles may be split among the cores (default: 512)", text(), "SIZE");
  add("flat", "Split no task");
  add("trace", "Write a trace for Perfetto or furl-trace", text(), "FILE");
  add("json", "Print one JSON object");
  add("h,help", "Print this");
  auto size = options.add_options("A routine's");
  size("tiles", "Tiles along a side of the matrix", text(), "COUNT");
  size("N", "Or else its order", text(), "ORDER");
  size("t,tile", "The side of a tile (default: 512, or the library's with -N)", text(), "SIZE");
  size("P", "Rows of the grid of nodes (default: the squarest)", text(), "COUNT");
  size("precision", "s or d (default: d)", text(), "LETTER");
  return options;
}

std::optional<Index> count(const cxxopts::ParseResult& given, const std::string& name, Index least,
                           Index most) {
  if (given.count(name) == 0) return std::nullopt;
  const auto& text = given[name].as<std::string>();
  Index value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc{} && *end == '\0' && value >= least && value <= most) return value;
  throw UsageError(fmt::format("{}{} must be a whole number from {} to {}, not '{}'",
                               name.size() == 1 ? "-" : "--", name, least, most, text));
}

// Through the environment, which a user's program reads just as we do.
void choose_settings(const cxxopts::ParseResult& given) {
  const auto pass_word = [&](const char* name, const char* variable) {
    if (given.count(name) > 0) setenv(variable, given[name].as<std::string>().c_str(), 1);
  };
  const auto pass_count = [&](const char* name, const char* variable, Index least, Index most) {
    if (count(given, name, least, most)) pass_word(name, variable);
  };
  if (given.count("machine") == 0 || given["machine"].as<std::string>().empty()) {
    throw UsageError("--machine is missing");
  }
  pass_word("machine", "FURL_SIMULATE");
  pass_word("scheduler", "FURL_SCHEDULER");
  pass_word("trace", "FURL_TRACE");
  pass_count("nodes", nodes_variable, 1, 65536);
  pass_count("cores", "FURL_THREADS", 1, 4096);
  pass_count("gpus", "FURL_GPUS", 0, core::most_gpus);
  pass_count("inner-tile", "FURL_INNER_TILE", 1, 1 << 20);
  if (given.count("flat") > 0) setenv("FURL_SPLITTING", "never", 1);
  if (given.count("json") > 0) setenv(json_variable, "1", 1);
}

Problem problem_of(const cxxopts::ParseResult& given, const std::string& routine) {
  const std::string precision =
      given.count("precision") > 0 ? given["precision"].as<std::string>() : "d";
  if (precision != "s" && precision != "d") throw UsageError("--precision must be s or d");
  Problem problem{.routine = routine,
                  .precision = precision.front(),
                  .order = count(given, "N", 1, 1 << 30),
                  .tiles = count(given, "tiles", 1, 10'000),
                  .tile = count(given, "tile", 1, 1 << 16),
                  .grid_rows = static_cast<int>(count(given, "P", 1, 65536).value_or(0))};
  if (problem.order.has_value() == problem.tiles.has_value()) {
    throw UsageError(routine + " needs either --tiles or -N");
  }
  if (!problem.tile && problem.tiles) problem.tile = 512;
  if (given.count("scheduler") == 0) return problem;
  try {
    sched::find_policy(given["scheduler"].as<std::string>(), false);
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
  return problem;
}

[[noreturn]] void run_program(const cxxopts::ParseResult& given, std::vector<std::string> words) {
  for (const char* const name : {"tiles", "N", "tile", "P", "precision"}) {
    if (given.count(name) == 0) continue;
    throw UsageError(fmt::format("'{}' is a routine's; a program's arguments follow --", name));
  }
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  execv(arguments.front(), arguments.data());
  throw Error(fmt::format("cannot run {}: {}", words[0], std::generic_category().message(errno)));
}

void print_models() {
  const std::optional<std::string> path = model::models_path();
  if (!path) throw Error("no models are kept, since neither XDG_CACHE_HOME nor HOME is set");
  const std::string text = model::listing(model::read_models(*path));
  fmt::print("{}\n{}", *path,
             text.empty() ? "Nothing has been measured; see FURL_CALIBRATE.\n" : text);
}

void run(int argc, const char* const* argv) {
  cxxopts::Options options = make_options();
  const cxxopts::ParseResult given = options.parse(argc, argv);
  if (given.count("help") > 0) return fmt::print("{}", options.help());
  const std::vector<std::string>& words = given.unmatched();
  if (words.empty()) throw UsageError("name a routine, a program, or 'models'");
  const std::string& what = words.front();
  if (what.ends_with(".jdf")) {
    throw UsageError(fmt::format("first make a program of it: furlc build {} -o PROGRAM", what));
  }
  const bool is_program = what.find('/') != std::string::npos;
  if (!is_program && what != "models" && !is_routine(what)) {
    throw UsageError(
        fmt::format("'{0}' is not potrf, geqrf, gemm or models; a program is ./{0}", what));
  }
  if (!is_program && words.size() > 1) throw UsageError("'" + words[1] + "' is not an option");
  if (what == "models") return print_models();
  choose_settings(given);
  if (is_program) run_program(given, words);
  const Problem problem = problem_of(given, what);
  Context context;
  run_routine(context, problem);
}

}  // namespace
}  // namespace furl::sim

int main(int argc, char** argv) {
  return furl::tools::exit_status_of<cxxopts::exceptions::exception>(
      "furl-sim", [&] { furl::sim::run(argc, argv); });
}
