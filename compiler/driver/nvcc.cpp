#include "driver/nvcc.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <span>
#include <sstream>
#include <stdexcept>

#include "build_config.hpp"
#include "driver/compile.hpp"
#include "syntax/spelling.hpp"

namespace furl::compiler {
namespace {

namespace fs = std::filesystem;

bool starts_with_any(const std::string& flag, const Words& starts) {
  return std::ranges::any_of(starts, [&](auto start) { return flag.starts_with(start); });
}

bool is_option(const std::string& word) { return word.starts_with('-') || word.starts_with('@'); }

bool value_follows(const std::string& flag) {
  return contains({"-D", "-U", "-I", "-L", "-l", "-iquote", "-isystem", "-idirafter", "-include",
                   "-Xlinker", "--param", "--sysroot"},
                  flag);
}

// nvcc sets the standard itself, and the C++ that it writes is not pedantic.
bool suits_host_compiler(const std::string& flag) {
  return is_option(flag) && !starts_with_any(flag, {"-l", "-L", "-Wl,", "-Xlinker",
                                                    "-std=", "-pedantic", "-Wpedantic", "-flto"});
}

struct Flags {
  Command nvcc;
  Command host;
};

Flags sort_flags(std::span<const std::string> words) {
  Flags flags;
  while (!words.empty()) {
    const std::string& flag = words.front();
    const auto option = words.first(value_follows(flag) && words.size() > 1 ? 2 : 1);
    words = words.subspan(option.size());
    // The host compiler would include the file again in what nvcc has already preprocessed.
    if (is_for_nvcc_alone(flag) || flag == "-include") {
      flags.nvcc.insert(flags.nvcc.end(), option.begin(), option.end());
    } else if (suits_host_compiler(flag)) {
      flags.host.insert(flags.host.end(), option.begin(), option.end());
    }
    if (flag == "-Werror") flags.nvcc.emplace_back("-Werror=all-warnings");
  }
  return flags;
}

// nvcc splits what follows -Xcompiler at commas and hands it to a shell. In a file it stays whole.
std::string response_file(const Command& flags) {
  std::ostringstream text;
  for (const std::string& flag : flags) text << std::quoted(flag) << '\n';
  return text.str();
}

// A dry run shows where this nvcc's toolkit is, in lines such as `#$ INCLUDES="-I/a" "-I/b"`.
std::vector<std::string> ask_for_folders(Command nvcc, const fs::path& scratch) {
  const fs::path answer = scratch / "nvcc-dry-run";
  nvcc.insert(nvcc.end(), {"--dryrun", "-c", "empty.cu"});
  const bool works = run(nvcc, answer);
  std::ifstream lines(answer);
  std::vector<std::string> folders;
  std::string last;
  for (std::string line; std::getline(lines, line); last = line) {
    if (!starts_with_any(line, {"#$ INCLUDES=", "#$ LIBRARIES="})) continue;
    std::istringstream words(line.substr(line.find('=') + 1));
    for (std::string word; words >> std::quoted(word);) folders.push_back(word);
  }
  if (!works) throw std::runtime_error(fmt::format("{} failed: {}", nvcc[0], last));
  return folders;
}

// The static libcudart that nvcc would link is a second CUDA runtime beside libfurl's, and the
// stubs only stand in for a driver, which a program must be able to start without.
Command toolkit_flags_for(const std::vector<std::string>& folders) {
  Command flags;
  for (const std::string& flag : folders) {
    if (!starts_with_any(flag, {"-I", "-L"})) continue;
    const fs::path folder = fs::weakly_canonical(flag.substr(2));
    if (flag.starts_with("-I")) {
      flags.insert(flags.end(), {"-isystem", folder});
    } else if (folder.filename() != "stubs") {
      flags.insert(flags.end(), {"-L", folder, "-Xlinker", "-rpath", "-Xlinker", folder});
    }
  }
  // With the new tags, LD_LIBRARY_PATH can still choose other libraries.
  add_words(flags, "-Wl,--enable-new-dtags -lcusolver -lcublas -lcudart");
  return flags;
}

}  // namespace

bool is_for_nvcc_alone(const std::string& flag) {
  return starts_with_any(flag, {"-arch=", "-gencode="}) || flag == "-lineinfo";
}

Nvcc::Nvcc(const Command& cxx, const fs::path& scratch)
    : command_(chosen_command({"NVCC", "CUDACXX"}, config::nvcc)) {
  // A launcher such as ccache may come before the compiler.
  const auto first_flag = std::find_if(cxx.begin() + 1, cxx.end(), is_option);
  const bool names_host_compiler = std::ranges::any_of(command_, [](const std::string& word) {
    return starts_with_any(word, {"-ccbin", "--compiler-bindir"});
  });
  if (!names_host_compiler) command_.insert(command_.end(), {"-ccbin", *(first_flag - 1)});

  const Flags flags = sort_flags({first_flag, cxx.end()});
  command_.emplace_back("-std=c++20");
  append(command_, flags.nvcc);
  toolkit_flags_ = toolkit_flags_for(ask_for_folders(command_, scratch));

  const fs::path host_flags = scratch / "host-flags";
  write_file(host_flags, response_file(flags.host));
  command_.insert(command_.end(), {"-Xcompiler", "@" + host_flags.string()});
}

Command Nvcc::compile(const fs::path& source, const fs::path& object) const {
  Command command = command_;
  command.insert(command.end(), {"-x", "cu", "-c", source, "-o", object});
  return command;
}

}  // namespace furl::compiler
