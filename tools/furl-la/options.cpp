#include "options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cxxopts.hpp>
#include <iterator>
#include <limits>
#include <sstream>
#include <string_view>

namespace furl::la::tool {
namespace {

// Values are taken as text, because cxxopts' own complaints about a number do not name its flag.
auto text() { return cxxopts::value<std::string>(); }

cxxopts::Options describe_flags() {
  cxxopts::Options flags("furl-la", "Runs, checks and times a routine of Furl's dense library.\n");
  flags
      .custom_help(
          "ROUTINE [flags]\n  furl-la tune [--seconds S] [--output FILE] [--json] [-c, -g, -o ...]")
      .set_width(100);
  auto problem = flags.add_options("Problem");
  problem("N", "Columns, or the order (default: a file's, or -M, or 2000)", text(), "SIZE");
  problem("M", "Rows (default: a file's, or -N)", text(), "SIZE");
  problem("K,NRHS", "Right-hand sides (default: 1), or inner size (default: -N)", text(), "SIZE");
  problem("precision", "s, d, c or z (default: d; z for a complex file)", text(), "LETTER");
  problem("seed", "Of the generated matrices (default: 1)", text(), "NUMBER");
  problem("input", "Read A from a Matrix Market file", text(), "A.mtx");
  problem("rhs", "Read B from one (default: ones for solvers, else random)", text(), "B.mtx");
  auto variant = flags.add_options("Variant");
  variant("u,uplo", "The triangle that is used (default: L; for copies, both)", text(), "L|U");
  variant("side", "Of A or Q in the product: left or right (default: L)", text(), "L|R");
  variant("trans,transA", "op(A): A, A^T or A^H; also --transA (default: N)", text(), "N|T|C");
  variant("transB", "op(B) (default: N)", text(), "N|T|C");
  variant("diag", "A triangle's diagonal: as stored, or ones (default: N)", text(), "N|U");
  variant("alpha", "Factor of the product (default: 1; for laset 0)", text(), "RE[,IM]");
  variant("beta", "Of the old result (default: 0; for geadd, laset 1)", text(), "RE[,IM]");
  variant("norm", "Largest entry, one, infinity or Frobenius (default: F)", text(), "M|1|I|F");
  variant("direction", "Of the swaps: forward or backward (default: F)", text(), "F|B");
  variant("tree", "auto, flat, binary, or for QR panel (default: auto)", text(), "NAME");
  variant("to-tile", "The copy's tiles (default: the original's)", text(), "SIZE");
  variant("to-P", "Rows of the copy's grid (default: the original's)", text(), "COUNT");
  variant("to-layout", "The copy's layout: tile or lapack (default: tile)", text(), "NAME");
  auto results = flags.add_options("Result");
  results("output", "Write the solution, factor, inverse or product", text(), "X.mtx");
  results("x,check", "Check the result by its scaled residual");
  results("nruns", "Run and report this many times (default: 1)", text(), "COUNT");
  results("json", "Print one JSON object a line, one per run");
  results("h,help", "Print this text");
  auto machine = flags.add_options("Tuning");
  machine("t,MB", "Rows of a tile (default: by the size, workers and GPUs)", text(), "SIZE");
  machine("T,NB", "Columns of a tile (default: -t, as factorisations need)", text(), "SIZE");
  machine("z,HNB", "Cores may split larger tiles into these (default, or 0: auto)", text(), "SIZE");
  machine("P", "Rows of the grid of ranks (default: as square as can be)", text(), "COUNT");
  machine("Q", "Columns of the grid of ranks", text(), "COUNT");
  machine("s", "Tile rows in a super-tile (default: 1)", text(), "COUNT");
  machine("S", "Tile columns in a super-tile (default: 1)", text(), "COUNT");
  machine("c,cores", "Workers per rank (default, or 0: one per core)", text(), "COUNT");
  machine("o,scheduler", "Scheduling policy (default: FURL_SCHEDULER, or auto)", text(), "NAME");
  machine("g,gpus", "GPUs per rank (default: its share of those present)", text(), "COUNT");
  machine("i,IB", "Inner blocking of the tile QR and LQ (default, or 0: auto)", text(), "SIZE");
  machine("seconds", "The time that tune may take (default: 100)", text(), "SECONDS");
  return flags;
}

std::vector<std::string> split(std::string_view words) {
  std::istringstream stream{std::string(words)};
  return {std::istream_iterator<std::string>(stream), {}};
}

bool includes(std::string_view words, std::string_view word) {
  const auto lower_case = [](unsigned char c) { return std::tolower(c); };
  return std::ranges::any_of(split(words), [&](const std::string& one) {
    return std::ranges::equal(one, word, {}, lower_case, lower_case);
  });
}

std::optional<double> finite_number(std::string_view digits) {
  const char* const last = digits.data() + digits.size();
  double value = 0;
  const auto [end, error] = std::from_chars(digits.data(), last, value);
  if (error != std::errc{} || end != last || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::string dashed(std::string_view name) {
  return fmt::format("{}{}", name.size() == 1 ? "-" : "--", name);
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

  [[nodiscard]] std::optional<double> duration(const std::string& name) const {
    const auto given = word(name);
    if (!given) return std::nullopt;
    const auto value = finite_number(*given);
    if (value.value_or(0) <= 0) refuse(name, "a number above 0", *given);
    return value;
  }

  /// A finite number, or two with a comma between them.
  [[nodiscard]] std::optional<std::complex<double>> scalar(const std::string& name) const {
    const auto given = word(name);
    if (!given) return std::nullopt;
    const auto part = [&](std::string_view digits) {
      const auto value = finite_number(digits);
      if (!value) refuse(name, "a number such as -0.5, or a complex one such as 1,-0.5", *given);
      return *value;
    };
    const std::size_t comma = given->find(',');
    return std::complex(part(given->substr(0, comma)),
                        comma == std::string::npos ? 0 : part(given->substr(comma + 1)));
  }

  /// The value whose words, with spaces between them, include the given one in either case.
  template <typename Value>
  [[nodiscard]] std::optional<Value> choice(
      const std::string& name, std::string_view wanted,
      std::initializer_list<std::pair<std::string_view, Value>> choices) const {
    const auto given = word(name);
    if (!given) return std::nullopt;
    for (const auto& [words, value] : choices) {
      if (includes(words, *given)) return value;
    }
    refuse(name, wanted, *given);
  }

  /// Refuses every flag but those.
  void require_only(std::string_view command, const std::vector<std::string>& names) const {
    for (const cxxopts::KeyValue& flag : result_->arguments()) {
      if (std::ranges::count(names, flag.key()) > 0) continue;
      throw UsageError(fmt::format("{} has no use for {}", command, dashed(flag.key())));
    }
  }

  /// Refuses a flag that some routines honour, and `routine` does not.
  void require_honoured(const Options& options) const {
    if (word("seconds")) throw UsageError(fmt::format("{} has no use for --seconds", options.name));
    for (const Chapter& chapter : chapters()) {
      for (const Routine& other : chapter.routines) {
        for (const std::string& name : split(other.flags)) {
          if (result_->count(name) == 0 || includes(options.routine->flags, name)) continue;
          throw UsageError(fmt::format("{} has no use for --{}", options.name, name));
        }
      }
    }
  }

 private:
  [[noreturn]] static void refuse(std::string_view name, std::string_view wanted,
                                  std::string_view found) {
    throw UsageError(fmt::format("{} takes {}, not '{}'", dashed(name), wanted, found));
  }

  const cxxopts::ParseResult* result_;
};

void read_routine(const std::vector<std::string>& words, Options& options) {
  if (words.empty()) throw UsageError("name a routine, such as gemm, posv, gesv or gels");
  if (words.size() > 1) {
    throw UsageError(fmt::format("unexpected '{}' after '{}'", words[1], words[0]));
  }
  options.tunes = includes("tune", words[0]);
  if (!options.tunes) choose_routine(words[0], options);
}

void read_problem(const Given& given, Options& options) {
  options.m = given.number("M", 0);
  options.n = given.number("N", 0);
  options.k = given.number("K", 0);
  const auto letter = given.choice<char>("precision", "s, d, c or z",
                                         {{"s", 's'}, {"d", 'd'}, {"c", 'c'}, {"z", 'z'}});
  if (letter && options.precision.value_or(*letter) != *letter) {
    throw UsageError(fmt::format("--precision {} contradicts the {} in the routine's name", *letter,
                                 *options.precision));
  }
  if (letter) options.precision = letter;
  options.seed = given.number<std::uint64_t>("seed", 0).value_or(options.seed);
  options.input = given.word("input");
  options.rhs = given.word("rhs");
}

void read_variant(const Given& given, Options& options) {
  const auto read = [&]<typename Value>(
                        Value& field, const std::string& name, std::string_view wanted,
                        std::initializer_list<std::pair<std::string_view, Value>> choices) {
    field = given.choice(name, wanted, choices).value_or(field);
  };
  const auto op = [&](const std::string& name) {
    return given.choice<Op>(
        name, "N, T or C",
        {{"n none", Op::none}, {"t transpose", Op::transpose}, {"c adjoint", Op::adjoint}});
  };
  read(options.uplo, "u", "L, U, lower or upper",
       {{"l lower", Uplo::lower}, {"u upper", Uplo::upper}});
  read(options.side, "side", "L, R, left or right",
       {{"l left", Side::left}, {"r right", Side::right}});
  options.op = op("trans");
  options.op_b = op("transB").value_or(Op::none);
  read(options.diag, "diag", "N or U", {{"n non-unit", Diag::non_unit}, {"u unit", Diag::unit}});
  options.alpha = given.scalar("alpha");
  options.beta = given.scalar("beta");
  read(options.norm, "norm", "M, 1, I or F",
       {{"m max", Norm::max},
        {"1 o one", Norm::one},
        {"i inf infinity", Norm::infinity},
        {"f e frobenius", Norm::frobenius}});
  read(options.direction, "direction", "forward or backward",
       {{"f forward", Direction::forward}, {"b backward", Direction::backward}});
  read(options.qr.tree, "tree", "auto, flat, binary or panel",
       {{"auto panel", Tree::automatic}, {"flat", Tree::flat}, {"binary", Tree::binary}});
  options.whole_panels = includes("panel", given.word("tree").value_or(""));
  options.to_tile = given.number("to-tile", 1);
  options.to_grid_rows = given.number<int>("to-P", 1);
  read(options.to_layout, "to-layout", "tile or lapack",
       {{"tile", Layout::tile}, {"lapack", Layout::lapack}});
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
  options.seconds = given.duration("seconds").value_or(options.seconds);
  // Scripts written for DPLASMA's testers pass this, and -K, to every routine.
  options.qr.inner_block = given.number("i", 0).value_or(0);
}

}  // namespace

Options parse_options(int argc, const char* const* argv) try {
  cxxopts::Options flags = describe_flags();
  const cxxopts::ParseResult result = flags.parse(argc, argv);
  const Given given(result);
  Options options;
  options.help = given.flag("h");
  if (options.help) return options;
  read_routine(result.unmatched(), options);
  if (options.tunes) {
    given.require_only("tune", {"seconds", "output", "json", "cores", "gpus", "scheduler"});
  } else {
    given.require_honoured(options);
  }
  read_problem(given, options);
  read_variant(given, options);
  read_results(given, options);
  read_tuning(given, options);
  return options;
} catch (const cxxopts::exceptions::exception& error) {
  throw UsageError(error.what());
}

std::string help_text() {
  std::string help = describe_flags().help({"Problem", "Variant", "Result", "Tuning"}) +
                     "\n Routines, with the flags that only some take:\n";
  for (const Chapter& chapter : chapters()) {
    help += fmt::format("\n  {}\n", chapter.title);
    for (const Routine& routine : chapter.routines) {
      std::string line =
          fmt::format("    {:13}{:46}{}", routine.name, routine.summary, routine.flags);
      help += line.erase(line.find_last_not_of(' ') + 1) + "\n";
    }
  }
  return help +
         "\nLAPACK's names work too: sgemm, zgesv, dormqr, dorglq, dsgesv, zcposv.\n"
         "\ntune searches kernels and tile sizes for this machine, and writes the profile that "
         "the\n"
         "library then uses. FURL_PROFILE=FILE or none names another, and FURL_KERNELS=vendor or\n"
         "a name such as avx2 forces the kernels.\n"
         "\nExit status: 0 success; 1 wrong input, no such GPU, a failed check, info is not 0, or\n"
         "the result is not finite; 2 bad usage.\n"
         "Example: mpirun -np 2 furl-la posv --input A.mtx --output x.mtx -x\n";
}

}  // namespace furl::la::tool
