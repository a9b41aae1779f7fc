// The compiler's passes, from a .jdf file to C++ files.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace furl::compiler {

struct Compiled {
  bool has_cuda_body;
};

// Both print their diagnostics, and return false or nothing if there was an error among them.

bool check_file(const std::filesystem::path& jdf);

/// Writes `stem`.hpp and `stem` with `extension`, each whole or not at all.
std::optional<Compiled> compile_file(const std::filesystem::path& jdf,
                                     const std::filesystem::path& stem,
                                     const std::string& extension);

void write_file(const std::filesystem::path& path, const std::string& text);

}  // namespace furl::compiler
