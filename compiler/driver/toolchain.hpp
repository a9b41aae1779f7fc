// The compilers that furlc calls, and the flags by which they find Furl.
#pragma once

#include <filesystem>
#include <string>

#include "driver/command.hpp"

namespace furl::compiler {

/// A temporary folder, which goes with its files.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::filesystem::path path;
};

/// The release, and a line for each of MPI, CUDA and Clang.
std::string version_text();

/// The C++ compiler, and what comes before its sources.
Command cxx_command();
/// What Furl, MPI and the BLAS need of any compiler, apart from header_flags().
Command configured_flags();
/// These come after the user's flags.
Command header_flags();
Command library_flags();

/// The user's flags serve both languages, but for `-std`.
Command without_c_standard(Command flags);
Command c_compilation(const std::filesystem::path& source, const std::filesystem::path& object,
                      const Command& flags);

}  // namespace furl::compiler
