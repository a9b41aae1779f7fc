// From a checked program to C++.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "syntax/ast.hpp"
#include "syntax/source.hpp"

namespace furl::compiler {

struct OutputNames {
  std::filesystem::path header;  ///< Of C++.
  std::filesystem::path source;
  // Only of a file for PaRSEC's interface:
  std::filesystem::path c_header;
  std::filesystem::path c_source;
  std::string c_name;  ///< The F of parsec_F_new().
};

struct GeneratedFile {
  std::filesystem::path path;
  std::string text;
};

/// The program has passed check() and check_supported().
std::vector<GeneratedFile> generate(const Program& program, const Source& source,
                                    const OutputNames& output);

}  // namespace furl::compiler
