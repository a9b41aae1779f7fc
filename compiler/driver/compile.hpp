// The compiler's passes, from a .jdf file to C++ files.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace furl::compiler {

struct Compiled {
  bool has_cuda_body;
};

/// Writes `stem`.hpp and `stem` with `extension`, each whole or not at all. Prints the
/// diagnostics, and gives nothing if there is an error among them.
std::optional<Compiled> compile_file(const std::filesystem::path& jdf,
                                     const std::filesystem::path& stem,
                                     const std::string& extension,
                                     const std::vector<std::string>& cpp_flags);

void write_file(const std::filesystem::path& path, const std::string& text);

}  // namespace furl::compiler
