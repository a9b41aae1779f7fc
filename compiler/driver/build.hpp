// `furlc build`: from .jdf files to a program.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace furl::compiler {

struct BuildRequest {
  std::vector<std::string> inputs;  ///< .jdf and .cu files, and what that the C++ compiler takes.
  std::filesystem::path program;
  std::vector<std::string> flags;
  bool verbose = false;
};

/// False if furlc, nvcc or the C++ compiler has reported an error.
bool build_program(BuildRequest request);

}  // namespace furl::compiler
