// `furlc from-loops`.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace furl::compiler {

struct LoopsRequest {
  std::filesystem::path source;
  std::string function;
  std::filesystem::path jdf;
  std::vector<std::string> cpp_flags;
};

/// Writes the file whole, once it has passed every check, or else prints the diagnostics.
bool derive_file(const LoopsRequest& request);

}  // namespace furl::compiler
