// From a checked program to C++.
#pragma once

#include <filesystem>
#include <string>

#include "syntax/ast.hpp"
#include "syntax/source.hpp"

namespace furl::compiler {

struct GeneratedCode {
  std::string header;
  std::string source;
};

/// The files will be `stem`.hpp and `stem` with `extension`. The program has passed check() and
/// check_supported().
GeneratedCode generate(const Program& program, const Source& source,
                       const std::filesystem::path& stem, const std::string& extension);

}  // namespace furl::compiler
