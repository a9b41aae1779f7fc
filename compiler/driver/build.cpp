#include "driver/build.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <set>
#include <system_error>

#include "build_config.hpp"
#include "driver/command.hpp"
#include "driver/compile.hpp"
#include "driver/nvcc.hpp"

namespace furl::compiler {
namespace {

namespace fs = std::filesystem;

constexpr bool has_cuda = *config::nvcc != '\0';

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

struct Sources {
  Command include_flags;
  std::vector<fs::path> for_cxx;
  std::vector<fs::path> for_nvcc;
};

void check_inputs(const BuildRequest& request) {
  std::set<fs::path> graphs;
  for (const fs::path input : request.inputs) {
    std::error_code absent;
    if (fs::equivalent(input, request.program, absent)) {
      throw std::runtime_error(fmt::format("the program would overwrite {}", input.string()));
    }
    if (input.extension() == ".jdf" && !graphs.insert(input.filename()).second) {
      throw std::runtime_error(fmt::format("two inputs are called {}", input.filename().string()));
    }
    if (input.extension() == ".cu" && !has_cuda) {
      throw std::runtime_error(
          fmt::format("cannot compile {}: this Furl was built without CUDA. Leave the file out, or "
                      "build Furl with -Dcuda=enabled",
                      input.string()));
    }
  }
}

// The flags that we look for may also be written as two words.
Command with_values_joined(const Command& words) {
  Command flags;
  for (const std::string& word : words) {
    const std::string last = flags.empty() ? "" : flags.back();
    if (last == "-arch" || last == "-gencode") {
      flags.back() += "=" + word;
    } else if (last == "-D" && word.starts_with("FURL_NO_CUDA")) {
      flags.back() += word;
    } else {
      flags.push_back(word);
    }
  }
  return flags;
}

bool leaves_out_cuda_bodies(const BuildRequest& request) {
  return !has_cuda || std::ranges::any_of(request.flags, [](const std::string& flag) {
    return flag == "-DFURL_NO_CUDA" || flag.starts_with("-DFURL_NO_CUDA=");
  });
}

// The inputs, with each .jdf replaced by the C++ made from it. Empty if one has errors.
std::optional<Sources> gather_sources(const BuildRequest& request, const fs::path& scratch) {
  Sources sources;
  bool all_compiled = true;
  for (const fs::path input : request.inputs) {
    if (input.extension() != ".jdf") {
      (input.extension() == ".cu" ? sources.for_nvcc : sources.for_cxx).push_back(input);
      continue;
    }
    const fs::path stem = scratch / input.filename();
    const std::optional<Compiled> compiled = compile_file(input, stem, ".cpp", request.flags);
    all_compiled &= compiled.has_value();
    const bool needs_nvcc = compiled && compiled->has_cuda_body && !leaves_out_cuda_bodies(request);
    (needs_nvcc ? sources.for_nvcc : sources.for_cxx).emplace_back(stem.string() + ".cpp");
    sources.include_flags.insert(sources.include_flags.end(),
                                 {"-iquote", fs::absolute(input).parent_path()});
  }
  if (!all_compiled) return std::nullopt;
  return sources;
}

fs::path write_start_up(const fs::path& scratch) {
  fs::path start_up = scratch / "furl_start_up.cpp";
  write_file(
      start_up,
      "namespace furl::detail { bool exit_on_uncaught_exceptions(); }\n"
      "[[maybe_unused]] static const bool set = furl::detail::exit_on_uncaught_exceptions();\n");
  return start_up;
}

// What comes before the sources.
Command compiler_and_flags(const Sources& sources, const fs::path& scratch) {
  Command command = chosen_command({"CXX"}, config::cxx);
  command.insert(command.end(), {"-std=c++20", "-O2", "-pthread", "-I", scratch});
  add_words(command, config::flags);
  if (!has_cuda) command.emplace_back("-DFURL_NO_CUDA");
  append(command, sources.include_flags);
  return command;
}

// What comes after them.
Command flags_and_libraries(const BuildRequest& request) {
  Command flags = request.flags;
  flags.emplace_back("-Wl,--as-needed");
  add_furl(flags);
  add_words(flags, config::libraries);
  return flags;
}

bool run_for(const BuildRequest& request, const Command& command) {
  if (request.verbose) show(command);
  return run(command);
}

}  // namespace

bool build_program(BuildRequest request) {
  request.flags = with_values_joined(request.flags);
  check_inputs(request);
  const ScratchFolder scratch;
  const std::optional<Sources> sources = gather_sources(request, scratch.path);
  if (!sources) return false;
  Command command = compiler_and_flags(*sources, scratch.path);
  Command flags = flags_and_libraries(request);

  if (!sources->for_nvcc.empty()) {
    Command without_sources = command;
    append(without_sources, flags);
    const Nvcc nvcc(without_sources, scratch.path);
    int number = 0;
    for (const fs::path& source : sources->for_nvcc) {
      const fs::path object = scratch.path / fmt::format("cuda-{}.o", number++);
      if (!run_for(request, nvcc.compile(source, object))) return false;
      command.push_back(object);
    }
    append(flags, nvcc.toolkit_flags());
  }

  command.insert(command.end(), sources->for_cxx.begin(), sources->for_cxx.end());
  command.insert(command.end(), {write_start_up(scratch.path), "-o", request.program});
  std::ranges::remove_copy_if(flags, std::back_inserter(command), is_for_nvcc_alone);
  return run_for(request, command);
}

}  // namespace furl::compiler
