#include "driver/build.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <set>
#include <sstream>
#include <system_error>

#include "analysis/interface.hpp"
#include "build_config.hpp"
#include "driver/command.hpp"
#include "driver/compile.hpp"
#include "driver/nvcc.hpp"
#include "driver/toolchain.hpp"
#include "syntax/spelling.hpp"

namespace furl::compiler {
namespace {

namespace fs = std::filesystem;

constexpr bool has_cuda = *config::nvcc != '\0';

struct Sources {
  Command include_flags;
  std::vector<fs::path> for_cc;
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

// A file with PaRSEC's types may show no sign of how it is called.
Interface caller_of(const fs::path& jdf, const BuildRequest& request) {
  Interface caller = Interface::unknown;
  for (const fs::path input : request.inputs) {
    if (input == jdf || contains({".o", ".a", ".so"}, input.extension().string())) continue;
    std::ostringstream text;
    text << std::ifstream(input).rdbuf();
    const Interface shown = interface_of_caller(text.str(), jdf.filename());
    if (shown == Interface::furl) return shown;
    if (shown == Interface::parsec) caller = shown;
  }
  return caller;
}

// The header of time.jdf must not hide <time.h>, yet any other may be included in <> too.
fs::path place_c_header(const fs::path& jdf, const fs::path& scratch) {
  const fs::path name = jdf.filename().replace_extension(".h");
  fs::create_directory(scratch / "quoted");
  fs::create_directory(scratch / "angled");
  write_file(scratch / "angled" / name, "#include \"../quoted/" + name.string() + "\"\n");
  return scratch / "quoted" / name;
}

bool add_graph(const fs::path& jdf, const BuildRequest& request, const fs::path& scratch,
               Sources& sources) {
  OutputNames output = names_from(jdf, scratch / jdf.filename());
  output.c_header = place_c_header(jdf, scratch);
  const auto compiled = compile_file({jdf, output, request.flags, caller_of(jdf, request)});
  if (!compiled) return false;
  const bool needs_nvcc = compiled->has_cuda_body && !leaves_out_cuda_bodies(request);
  (needs_nvcc ? sources.for_nvcc : sources.for_cxx).push_back(output.source);
  if (compiled->is_c) {
    // A C++ compiler takes a .c file for C++.
    (compiled->has_cpp_code ? sources.for_cxx : sources.for_cc).push_back(output.c_source);
    append(sources.include_flags,
           {"-iquote", scratch / "quoted", "-idirafter", scratch / "angled"});
  }
  append(sources.include_flags, {"-iquote", fs::absolute(jdf).parent_path()});
  return true;
}

// The inputs, with each .jdf replaced by what is made from it. Empty if one has errors.
std::optional<Sources> gather_sources(const BuildRequest& request, const fs::path& scratch) {
  Sources sources{.include_flags = {"-I", scratch}, .for_cc = {}, .for_cxx = {}, .for_nvcc = {}};
  bool all_compiled = true;
  for (const fs::path input : request.inputs) {
    if (input.extension() == ".jdf") {
      all_compiled &= add_graph(input, request, scratch, sources);
    } else if (input.extension() == ".c") {
      sources.for_cc.push_back(input);
    } else {
      (input.extension() == ".cu" ? sources.for_nvcc : sources.for_cxx).push_back(input);
    }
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
  Command command = cxx_command();
  append(command, sources->include_flags);
  Command flags = without_c_standard(request.flags);
  append(flags, header_flags());
  append(flags, library_flags());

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

  Command c_flags = sources->include_flags;
  append(c_flags, request.flags);
  int number = 0;
  for (const fs::path& source : sources->for_cc) {
    const fs::path object = scratch.path / fmt::format("c-{}.o", number++);
    if (!run_for(request, c_compilation(source, object, c_flags))) return false;
    command.push_back(object);
  }
  // For a body's `dyld`, which may name a function of the program.
  if (!sources->for_cc.empty()) flags.emplace_back("-rdynamic");

  command.insert(command.end(), sources->for_cxx.begin(), sources->for_cxx.end());
  command.insert(command.end(), {write_start_up(scratch.path), "-o", request.program});
  std::ranges::remove_copy_if(flags, std::back_inserter(command), is_for_nvcc_alone);
  return run_for(request, command);
}

}  // namespace furl::compiler
