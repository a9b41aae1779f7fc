// furlc's command line.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <span>
#include <string_view>

#include <cxxopts.hpp>

#include "driver/build.hpp"
#include "driver/command.hpp"
#include "driver/compile.hpp"
#include "driver/from_loops.hpp"
#include "driver/inspect.hpp"
#include "driver/ptgpp.hpp"
#include "driver/toolchain.hpp"
#include "syntax/spelling.hpp"

namespace {

using namespace furl::compiler;

constexpr const char* help = R"(furlc compiles task graphs written in JDF.

Usage:
  furlc F.jdf -o OUT      Write OUT.hpp and OUT.cpp.
  furlc check F.jdf... [-D N=4] [-v]
                          Only report errors and warnings.
  furlc expand F.jdf      Print the file with its inferred outputs written out.
  furlc graph F.jdf -D N=4 [--json]
                          Print the graph as DOT, or its tasks, edges and critical path as JSON.
  furlc build F.jdf [more .jdf files, sources] -o PROGRAM [-- C++ flags]
                          Make an optimised program, linked with Furl, MPI and the BLAS. Sources
                          include a graph as "F.jdf.hpp". CXX chooses the C++ compiler. NVCC
                          chooses the one for .cu files and for graphs with CUDA bodies, and CC the
                          one for .c files and for programs written for PaRSEC, which include "F.h".
  furlc from-loops F.cpp --function NAME -o F.jdf [-- C++ flags]
                          Derive a graph from a C++ function of affine loops around calls on tiles.
  furlc [-E] -i F.jdf -o OUT [-f NAME]
                          As PaRSEC's ptgpp: write OUT.h, OUT.c and OUT.cpp, and unless -E is given
                          compile them to OUT.o. --showme and --showme:link print their flags.

Options:
  -o, --output PATH
      --cu                Write OUT.cu in place of OUT.cpp, so that a build system gives it to nvcc.
      --function NAME     The function that `from-loops` reads.
  -D, --define NAME=VALUE Fix a global, or a member such as A.nt, for `check` or `graph`.
  -v, --verbose           List what `check` has proved, or show the commands that `build` runs.
  -- FLAGS                Flags of the C++ compiler. Every command reads -I and -D among them.
      --version           Print the release, and whether it has MPI, CUDA and Clang.
  -h, --help

Exit status: 0 success, 1 the input is wrong, 2 bad usage.
)";

GivenSizes given_sizes(const std::vector<std::string>& settings) {
  GivenSizes sizes;
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.rfind('=');
    const char* const end = setting.data() + setting.size();
    const auto [stop, error] =
        std::from_chars(setting.data() + (equals + 1), end, sizes[setting.substr(0, equals)]);
    if (equals == std::string::npos || error != std::errc() || stop != end) {
      throw UsageError(fmt::format("-D {}: expected a name and an integer, as N=4", setting));
    }
  }
  return sizes;
}

struct CommandLine {
  std::string command;  // Empty for compiling one file.
  std::vector<std::string> inputs;
  std::vector<std::string> cpp_flags;
  cxxopts::ParseResult options;

  [[nodiscard]] bool has(const std::string& option) const { return options.count(option) > 0; }

  void allow_only(const Words& allowed) const {
    for (const cxxopts::KeyValue& option : options.arguments()) {
      if (contains(allowed, option.key())) continue;
      throw UsageError(fmt::format(
          "{} takes no --{}", command.empty() ? "compiling" : "'" + command + "'", option.key()));
    }
  }

  [[nodiscard]] const std::string& only_input() const {
    if (inputs.size() == 1) return inputs[0];
    throw UsageError(fmt::format("expected one .jdf file{}, but found '{}' and '{}'",
                                 command.empty() ? ", or a command such as 'check' or 'build'" : "",
                                 inputs[0], inputs[1]));
  }

  [[nodiscard]] std::string output() const {
    if (!has("output")) throw UsageError("-o must say where the output goes");
    return options["output"].as<std::string>();
  }

  [[nodiscard]] AnalysisRequest analysis() const {
    AnalysisRequest request{.cpp_flags = cpp_flags, .lists_proofs = has("verbose")};
    if (has("define"))
      request.sizes = given_sizes(options["define"].as<std::vector<std::string>>());
    return request;
  }
};

bool run_from_loops(const CommandLine& line) {
  line.allow_only({"output", "function"});
  if (line.inputs.size() != 1) throw UsageError("'from-loops' takes one C++ file");
  if (!line.has("function")) throw UsageError("--function must name the function with the loops");
  return derive_file(
      {line.inputs[0], line.options["function"].as<std::string>(), line.output(), line.cpp_flags});
}

bool run_command(const CommandLine& line) {
  if (line.command == "from-loops") return run_from_loops(line);
  if (line.inputs.empty()) throw UsageError("no .jdf file was given");
  if (line.command == "check") {
    line.allow_only({"define", "verbose"});
    const auto passes = [&](const std::string& jdf) { return check_file(jdf, line.analysis()); };
    return std::ranges::count_if(line.inputs, passes) == std::ssize(line.inputs);
  }
  if (line.command == "expand") {
    line.allow_only({});
    return expand_file(line.only_input(), line.analysis());
  }
  if (line.command == "graph") {
    line.allow_only({"define", "json"});
    return draw_file(line.only_input(), line.analysis(), line.has("json"));
  }
  if (line.command == "build") {
    line.allow_only({"output", "verbose"});
    return build_program({line.inputs, line.output(), line.cpp_flags, line.has("verbose")});
  }
  const std::string& jdf = line.only_input();
  line.allow_only({"output", "cu", "verbose"});
  const OutputNames output = names_from(jdf, line.output(), line.has("cu") ? ".cu" : ".cpp");
  return compile_file({jdf, output, line.cpp_flags}).has_value();
}

CommandLine read_command_line(std::span<char*> arguments) {
  const auto dashes = std::ranges::find(arguments, std::string_view("--"));
  cxxopts::Options options("furlc");
  options.add_options()("o,output", "", cxxopts::value<std::string>())(
      "D,define", "", cxxopts::value<std::vector<std::string>>())("v,verbose", "")("cu", "")(
      "json", "")("version", "")("h,help", "");
  options.add_options()("function", "", cxxopts::value<std::string>());
  CommandLine line;
  std::vector<const char*> words;
  for (const std::string_view word : std::span(arguments.begin(), dashes)) {
    // Without regular expressions, cxxopts refuses -DN=4.
    const bool is_joined = word.starts_with("-D") && word.size() > 2;
    if (is_joined) words.push_back("-D");
    words.push_back(word.data() + (is_joined ? 2 : 0));
  }
  line.options = options.parse(static_cast<int>(words.size()), words.data());
  line.inputs = line.options.unmatched();
  line.cpp_flags.assign(dashes == arguments.end() ? dashes : dashes + 1, arguments.end());
  if (!line.inputs.empty() && is_subcommand(line.inputs[0])) {
    line.command = line.inputs[0];
    line.inputs.erase(line.inputs.begin());
  }
  return line;
}

bool obey(std::span<char*> arguments) {
  const Command words(arguments.begin() + 1, arguments.end());
  if (is_for_ptgpp(words)) return run_as_ptgpp(words);
  const CommandLine line = read_command_line(arguments);
  if (line.has("help")) {
    fmt::print("{}", help);
    return true;
  }
  if (line.has("version")) {
    fmt::print("{}", version_text());
    return true;
  }
  return run_command(line);
}

int refuse_usage(const std::exception& error) {
  fmt::print(stderr, "furlc: error: {}\nTry 'furlc --help'.\n", error.what());
  return 2;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return obey({argv, argv + argc}) ? 0 : 1;
  } catch (const UsageError& error) {
    return refuse_usage(error);
  } catch (const cxxopts::exceptions::exception& error) {
    return refuse_usage(error);
  } catch (const std::exception& error) {
    fmt::print(stderr, "furlc: error: {}\n", error.what());
    return 1;
  }
}
