#include "driver/toolchain.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <system_error>

#include "build_config.hpp"
#include "driver/nvcc.hpp"

namespace furl::compiler {
namespace {

namespace fs = std::filesystem;

struct Component {
  const char* folder;  ///< In the source and the build trees.
  const char* library;
  const char* installed_headers;
};

// Each needs the runtime, which comes last.
constexpr std::array components{Component{"runtime/compat", "libfurl_parsec.so", "furl/compat"},
                                Component{"dplasma-like", "libfurl_la.so", ""},
                                Component{"runtime", "libfurl.so", ""}};

fs::path own_folder() { return fs::canonical("/proc/self/exe").parent_path(); }

// Only a build folder has this file.
fs::path source_tree_note() { return own_folder() / "source_tree.txt"; }

bool is_installed() { return !fs::exists(source_tree_note()); }

fs::path source_tree() {
  std::string path;
  std::getline(std::ifstream(source_tree_note()), path);
  return path;
}

bool is_standard(const std::string& flag, bool of_cpp) {
  return flag.starts_with("-std=") && (flag.find("++") != std::string::npos) == of_cpp;
}

}  // namespace

ScratchFolder::ScratchFolder() {
  std::string pattern = fs::temp_directory_path() / "furlc-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot make " + pattern);
  }
  path = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

std::string version_text() {
  const auto line = [](bool has, const char* name, const char* loss) {
    return has ? fmt::format("Built with {}.\n", name)
               : fmt::format("Built without {}: {}.\n", name, loss);
  };
  return fmt::format("furlc {}\n", config::version) +
         line(config::has_mpi, "MPI", "programs run on one rank") +
         line(*config::nvcc != '\0', "CUDA", "CUDA bodies are left out, and .cu files refused") +
         line(config::has_clang, "Clang", "no from-loops, and proofs do not see into C or C++");
}

Command configured_flags() {
  Command flags{"-pthread"};
  add_words(flags, config::flags);
  if (*config::nvcc == '\0') flags.emplace_back("-DFURL_NO_CUDA");
  return flags;
}

Command cxx_command() {
  Command command = chosen_command({"CXX"}, config::cxx);
  append(command, {"-std=c++20", "-O2"});
  append(command, configured_flags());
  return command;
}

Command header_flags() {
  Command flags;
  for (const Component& component : components) {
    const fs::path folder =
        is_installed() ? own_folder() / config::include_folder / component.installed_headers
                       : source_tree() / component.folder / "include";
    // Named here, it would come before the C++ library's headers and break their #include_next.
    std::error_code ignored;
    if (fs::equivalent(folder, "/usr/include", ignored)) continue;
    append(flags, {"-isystem", folder.lexically_normal()});
  }
  return flags;
}

// A library other than the runtime is left out if it was not built.
Command library_flags() {
  Command flags{"-Wl,--as-needed"};
  for (const Component& component : components) {
    const fs::path folder = (own_folder() / (is_installed() ? config::library_folder
                                                            : fs::path("..") / component.folder))
                                .lexically_normal();
    if (!fs::exists(folder / component.library) && &component != &components.back()) continue;
    append(flags, {folder / component.library, "-Xlinker", "-rpath", "-Xlinker", folder});
  }
  add_words(flags, config::libraries);
  return flags;
}

Command without_c_standard(Command flags) {
  std::erase_if(flags, [](const std::string& flag) { return is_standard(flag, false); });
  return flags;
}

// The C++ compiler's driver compiles C too, and is sure to suit the libraries.
Command c_compilation(const fs::path& source, const fs::path& object, const Command& flags) {
  Command command = chosen_command({"CC"}, config::cxx);
  // PaRSEC's programs are built with _GNU_SOURCE, and reach one struct through another's type.
  append(command, {"-O2", "-D_GNU_SOURCE=", "-fno-strict-aliasing", "-c", "-x", "c", source, "-x",
                   "none", "-o", object});
  append(command, configured_flags());
  for (const std::string& flag : flags) {
    const fs::path extension = flag.starts_with('-') ? "" : fs::path(flag).extension();
    const bool is_linked = extension == ".o" || extension == ".a" || extension == ".so";
    if (!is_linked && !is_standard(flag, true) && !is_for_nvcc_alone(flag)) command.push_back(flag);
  }
  append(command, header_flags());
  return command;
}

}  // namespace furl::compiler
