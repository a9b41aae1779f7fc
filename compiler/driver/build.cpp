#include "driver/build.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <set>
#include <sstream>
#include <system_error>

#include "build_config.hpp"
#include "driver/compile.hpp"

namespace furl::compiler {
namespace {

namespace fs = std::filesystem;
using Command = std::vector<std::string>;

class ScratchFolder {
 public:
  ScratchFolder() {
    std::string pattern = fs::temp_directory_path() / "furlc-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(), "cannot make " + pattern);
    }
    path = pattern;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path path;
};

void add_words(Command& command, const std::string& text) {
  std::istringstream words(text);
  for (std::string word; words >> word;) command.push_back(word);
}

// The dense library comes first, as it needs the runtime, and is left out if it was not built.
void add_furl(Command& command) {
  const fs::path here = fs::canonical("/proc/self/exe").parent_path();
  const bool is_installed = !fs::exists(here / "build_config.hpp");
  for (const auto& [component, library] :
       {std::pair("dplasma-like", "libfurl_la.so"), std::pair("runtime", "libfurl.so")}) {
    const fs::path headers = is_installed ? here / config::include_folder
                                          : fs::path(config::source_tree) / component / "include";
    const fs::path folder = is_installed ? here / config::library_folder : here / ".." / component;
    if (!fs::exists(folder / library) && component == std::string_view("dplasma-like")) continue;
    command.insert(command.end(), {"-isystem", headers, folder / library, "-Xlinker", "-rpath",
                                   "-Xlinker", folder.lexically_normal()});
  }
}

bool run(Command command) {
  std::vector<char*> arguments;
  for (std::string& argument : command) arguments.push_back(argument.data());
  arguments.push_back(nullptr);
  pid_t child = 0;
  if (const int error =
          posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ)) {
    throw std::system_error(error, std::generic_category(), "cannot run " + command[0]);
  }
  int status = 0;
  return waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

// Adds each input to `command`, a .jdf as the C++ made from it.
bool add_inputs(Command& command, const BuildRequest& request, const fs::path& scratch) {
  bool all_compiled = true;
  std::set<fs::path> names;
  for (const fs::path input : request.inputs) {
    std::error_code absent;
    if (fs::equivalent(input, request.program, absent)) {
      throw std::runtime_error(fmt::format("the program would overwrite {}", input.string()));
    }
    if (input.extension() != ".jdf") {
      command.push_back(input);
      continue;
    }
    if (!names.insert(input.filename()).second) {
      throw std::runtime_error(fmt::format("two inputs are called {}", input.filename().string()));
    }
    const fs::path stem = scratch / input.filename();
    all_compiled &= compile_file(input, stem);
    command.insert(command.end(),
                   {"-iquote", fs::absolute(input).parent_path(), stem.string() + ".cpp"});
  }
  return all_compiled;
}

}  // namespace

bool build_program(const BuildRequest& request) {
  const ScratchFolder scratch;
  Command command;
  const char* const chosen = std::getenv("CXX");
  add_words(command, chosen != nullptr && *chosen != '\0' ? chosen : config::cxx);
  command.insert(command.end(), {"-std=c++20", "-O2", "-pthread", "-I", scratch.path});
  add_words(command, config::flags);
  if (!add_inputs(command, request, scratch.path)) return false;

  const fs::path start_up = scratch.path / "furl_start_up.cpp";
  write_file(
      start_up,
      "namespace furl::detail { bool exit_on_uncaught_exceptions(); }\n"
      "[[maybe_unused]] static const bool set = furl::detail::exit_on_uncaught_exceptions();\n");
  command.insert(command.end(), {start_up, "-o", request.program});
  command.insert(command.end(), request.flags.begin(), request.flags.end());
  command.emplace_back("-Wl,--as-needed");
  add_furl(command);
  add_words(command, config::libraries);
  if (request.verbose) fmt::print(stderr, "{}\n", fmt::join(command, " "));
  return run(command);
}

}  // namespace furl::compiler
