// The compiler's passes, from a .jdf file to C++ files.
#pragma once

#include <filesystem>

namespace furl::compiler {

// Both print their diagnostics and return false if there was an error among them.

bool check_file(const std::filesystem::path& jdf);

/// Writes `stem`.hpp and `stem`.cpp, each whole or not at all.
bool compile_file(const std::filesystem::path& jdf, const std::filesystem::path& stem);

void write_file(const std::filesystem::path& path, const std::string& text);

}  // namespace furl::compiler
