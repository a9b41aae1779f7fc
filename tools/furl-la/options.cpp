#include "options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cxxopts.hpp>
#include <limits>
#include <string_view>

#include "routines.hpp"

namespace furl::la::tool {
namespace {

// Values are taken as text, because cxxopts' own complaints about a number do not name its flag.
auto text() { return cxxopts::value<std::string>(); }

cxxopts::Options describe_flags() {
  cxxopts::Options flags("furl-la", "Runs, checks and times a routine of Furl's dense library.\n");
  flags.custom_help("ROUTINE [flags]").set_width(100);
  auto problem = flags.add_options("Problem");
  problem("N", "Order of the generated matrix (default: 2000)", text(), "SIZE");
  problem("M", "Its rows, which for these routines equal -N", text(), "SIZE");
  problem("K,NRHS", "Right-hand sides, all ones (default: 1)", text(), "COUNT");
  problem("precision", "s, d, c or z (default: d; z for a complex file)", text(), "LETTER");
  problem("u,uplo", "The triangle that is used: lower or upper (default: lower)", text(), "L|U");
  problem("seed", "Of the generated matrix (default: 1)", text(), "NUMBER");
  problem("input", "Read the matrix from a Matrix Market file", text(), "A.mtx");
  problem("rhs", "Read the right-hand sides from one", text(), "B.mtx");
  auto results = flags.add_options("Result");
  results("output", "Write the solution, or potrf's factor", text(), "X.mtx");
  results("x,check", "Check the result by its scaled residual");
  results("nruns", "Run and report this many times (default: 1)", text(), "COUNT");
  results("json", "Print one JSON object a line, one per run");
  results("h,help", "Print this text");
  auto machine = flags.add_options("Tuning");
  machine("t,MB", "Rows of a tile (default: by the size, workers and GPUs)", text(), "SIZE");
  machine("T,NB", "Columns of a tile, which for these routines equal -t", text(), "SIZE");
  machine("z,HNB", "Cores may split larger tiles into these (default, or 0: 512)", text(), "SIZE");
  machine("P", "Rows of the grid of ranks (default: as square as can be)", text(), "COUNT");
  machine("Q", "Columns of the grid of ranks", text(), "COUNT");
  machine("s", "Tile rows in a super-tile (default: 1)", text(), "COUNT");
  machine("S", "Tile columns in a super-tile (default: 1)", text(), "COUNT");
  machine("c,cores", "Workers per rank (default, or 0: one per core)", text(), "COUNT");
  machine("o,scheduler", "Scheduling policy (default: FURL_SCHEDULER, or steal)", text(), "NAME");
  machine("g,gpus", "GPUs per rank (default: its share of those present)", text(), "COUNT");
  machine("i,IB", "Inner blocking; no effect on these routines", text(), "SIZE");
  return flags;
}

// The flags that were given, by their first name.
class Given {
 public:
  explicit Given(const cxxopts::ParseResult& result) : result_(&result) {}

  [[nodiscard]] bool flag(const std::string& name) const { return (*result_)[name].as<bool>(); }

  [[nodiscard]] std::optional<std::string> word(const std::string& name) const {
    if (result_->count(name) == 0) return std::nullopt;
    const auto& value = (*result_)[name].as<std::string>();
    if (value.empty()) refuse(name, "a value", value);
    return value;
  }

  template <typename Number = Index>
  [[nodiscard]] std::optional<Number> number(const std::string& name,
                                             std::type_identity_t<Number> least) const {
    const auto given = word(name);
    if (!given) return std::nullopt;
    const char* const last = given->data() + given->size();
    Number value = 0;
    const auto [end, error] = std::from_chars(given->data(), last, value);
    if (error == std::errc::result_out_of_range) {
      const auto most = std::numeric_limits<Number>::max();
      refuse(name, fmt::format("a whole number from {} to {}", least, most), *given);
    }
    if (error != std::errc{} || end != last || value < least) {
      refuse(name, fmt::format("a whole number from {} up", least), *given);
    }
    return value;
  }

  /// The first letter of one of `choices`, which may be given in either case.
  [[nodiscard]] std::optional<char> letter(const std::string& name,
                                           std::initializer_list<std::string_view> choices,
                                           std::string_view wanted) const {
    const auto given = word(name);
    if (!given) return std::nullopt;
    const auto lower_case = [](unsigned char c) { return std::tolower(c); };
    for (const std::string_view choice : choices) {
      if (std::ranges::equal(*given, choice, {}, lower_case)) return choice.front();
    }
    refuse(name, wanted, *given);
  }

 private:
  [[noreturn]] static void refuse(std::string_view name, std::string_view wanted,
                                  std::string_view found) {
    throw UsageError(
        fmt::format("{}{} takes {}, not '{}'", name.size() == 1 ? "-" : "--", name, wanted, found));
  }

  const cxxopts::ParseResult* result_;
};

const Routine* choose_routine(const std::vector<std::string>& words) {
  std::string names;
  for (const Routine& routine : routines()) {
    if (words.size() == 1 && words[0] == routine.name) return &routine;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", routine.name);
  }
  if (words.empty()) throw UsageError("name a routine: " + names);
  if (words.size() > 1) {
    throw UsageError(fmt::format("unexpected '{}' after '{}'", words[1], words[0]));
  }
  throw UsageError(fmt::format("there is no routine '{}'; there are: {}", words[0], names));
}

void read_problem(const Given& given, Options& options) {
  options.rows = given.number("M", 0);
  options.columns = given.number("N", 0);
  options.right_hand_sides = given.number("K", 0);
  options.precision = given.letter("precision", {"s", "d", "c", "z"}, "s, d, c or z");
  if (const auto letter = given.letter("u", {"l", "lower", "u", "upper"}, "L, U, lower or upper")) {
    options.uplo = *letter == 'l' ? Uplo::lower : Uplo::upper;
  }
  options.seed = given.number<std::uint64_t>("seed", 0).value_or(options.seed);
  options.input = given.word("input");
  options.rhs = given.word("rhs");
  if (options.rhs && !options.routine->solves) {
    throw UsageError(fmt::format("{} has no right-hand sides for --rhs", options.routine->name));
  }
}

void read_results(const Given& given, Options& options) {
  options.output = given.word("output");
  options.check = given.flag("x");
  options.runs = given.number("nruns", 1).value_or(options.runs);
  options.json = given.flag("json");
}

void read_tuning(const Given& given, Options& options) {
  options.tile_rows = given.number("t", 1);
  options.tile_columns = given.number("T", 1);
  options.grid = {.rows = given.number<int>("P", 1).value_or(0),
                  .columns = given.number<int>("Q", 1).value_or(0),
                  .super_rows = given.number("s", 1).value_or(1),
                  .super_columns = given.number("S", 1).value_or(1)};
  if (const auto cores = given.number<int>("c", 0); cores > 0) options.settings.threads = cores;
  options.settings.scheduler = given.word("o");
  options.settings.gpus = given.number<int>("g", 0);
  if (const auto inner = given.number("z", 0); inner > 0) options.settings.inner_tile = inner;
  // Scripts written for DPLASMA's testers pass this to every routine.
  static_cast<void>(given.number("i", 0));
}

}  // namespace

Options parse_options(int argc, const char* const* argv) try {
  cxxopts::Options flags = describe_flags();
  const cxxopts::ParseResult result = flags.parse(argc, argv);
  const Given given(result);
  Options options;
  options.help = given.flag("h");
  if (options.help) return options;
  options.routine = choose_routine(result.unmatched());
  read_problem(given, options);
  read_results(given, options);
  read_tuning(given, options);
  return options;
} catch (const cxxopts::exceptions::exception& error) {
  throw UsageError(error.what());
}

std::string help_text() {
  std::string help = describe_flags().help({"Problem", "Result", "Tuning"}) + "\n Routines:\n";
  for (const Routine& routine : routines()) {
    help += fmt::format("  {:8}{}\n", routine.name, routine.summary);
  }
  return help +
         "\nExit status: 0 success; 1 wrong input, no such GPU, a failed check, or info is not 0;\n"
         "2 bad usage.\n"
         "Example: mpirun -np 2 furl-la posv --input A.mtx --output x.mtx -x\n";
}

}  // namespace furl::la::tool
