// furlc's command line.
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <span>
#include <string_view>

#include <cxxopts.hpp>

#include "build_config.hpp"
#include "driver/build.hpp"
#include "driver/compile.hpp"

namespace {

using namespace furl::compiler;

constexpr const char* help = R"(furlc compiles task graphs written in JDF.

Usage:
  furlc F.jdf -o OUT      Write OUT.hpp and OUT.cpp.
  furlc check F.jdf...    Only report errors and warnings.
  furlc build F.jdf [more .jdf files, sources] -o PROGRAM [-- C++ flags]
                          Make an optimised program, linked with Furl, MPI and the BLAS. Sources
                          include a graph as "F.jdf.hpp". CXX chooses the C++ compiler. NVCC
                          chooses the one for .cu files and for graphs with CUDA bodies.

Options:
  -o, --output PATH
      --cu                Write OUT.cu in place of OUT.cpp, so that a build system gives it to nvcc.
  -v, --verbose           Show the commands that `build` runs.
      --version
  -h, --help

Exit status: 0 success, 1 the input is wrong, 2 bad usage.
)";

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

bool run_command(BuildRequest request, bool writes_cu) {
  std::vector<std::string>& inputs = request.inputs;
  std::string command;
  if (!inputs.empty() && (inputs[0] == "check" || inputs[0] == "build")) {
    command = inputs[0];
    inputs.erase(inputs.begin());
  }
  if (inputs.empty()) throw UsageError("no .jdf file was given");
  if (command != "build" && !request.flags.empty())
    throw UsageError("only 'build' takes C++ flags");
  if (!command.empty() && writes_cu) throw UsageError(fmt::format("'{}' takes no --cu", command));
  if (command == "check") {
    if (!request.program.empty()) throw UsageError("'check' writes nothing, so it takes no -o");
    return std::ranges::count_if(inputs, check_file) == std::ssize(inputs);
  }
  if (command.empty() && inputs.size() > 1) {
    throw UsageError(
        fmt::format("expected one .jdf file, or the command 'check' or 'build', "
                    "but found '{}' and '{}'",
                    inputs[0], inputs[1]));
  }
  if (request.program.empty()) throw UsageError("-o must say where the output goes");
  if (command == "build") return build_program(request);
  return compile_file(inputs[0], request.program, writes_cu ? ".cu" : ".cpp").has_value();
}

bool run(std::span<char*> arguments) {
  const auto dashes = std::ranges::find(arguments, std::string_view("--"));
  cxxopts::Options options("furlc");
  options.add_options()("o,output", "", cxxopts::value<std::string>()->default_value(""))(
      "v,verbose", "")("cu", "")("version", "")("h,help", "");
  const cxxopts::ParseResult given =
      options.parse(static_cast<int>(dashes - arguments.begin()), arguments.data());
  if (given.count("help") > 0) {
    fmt::print("{}", help);
    return true;
  }
  if (given.count("version") > 0) {
    fmt::print("furlc {}\n", config::version);
    return true;
  }
  return run_command({.inputs = given.unmatched(),
                      .program = given["output"].as<std::string>(),
                      .flags = {dashes == arguments.end() ? dashes : dashes + 1, arguments.end()},
                      .verbose = given.count("verbose") > 0},
                     given.count("cu") > 0);
}

int refuse_usage(const std::exception& error) {
  fmt::print(stderr, "furlc: error: {}\nTry 'furlc --help'.\n", error.what());
  return 2;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run({argv, argv + argc}) ? 0 : 1;
  } catch (const UsageError& error) {
    return refuse_usage(error);
  } catch (const cxxopts::exceptions::exception& error) {
    return refuse_usage(error);
  } catch (const std::exception& error) {
    fmt::print(stderr, "furlc: error: {}\n", error.what());
    return 1;
  }
}
