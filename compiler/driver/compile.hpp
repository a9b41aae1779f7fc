// The compiler's passes, from a .jdf file to C++ files.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "emit/generate.hpp"

namespace furl::compiler {

struct CompileRequest {
  std::filesystem::path jdf;
  OutputNames output;
  std::vector<std::string> cpp_flags;
  Interface caller = Interface::unknown;
};

struct Compiled {
  bool has_cuda_body;
  bool is_c;
  bool has_cpp_code;  ///< In its C half, all the same.
};

/// `stem` with .hpp, `extension`, .h and .c. The C name is that of `jdf`.
OutputNames names_from(const std::filesystem::path& jdf, const std::filesystem::path& stem,
                       const std::string& extension = ".cpp");

/// Writes each file whole or not at all. Prints the diagnostics, and gives nothing if there is an
/// error among them.
std::optional<Compiled> compile_file(const CompileRequest& request);

/// Throws if there is such a file, and its first line does not say that furlc wrote it.
void check_may_replace(const std::filesystem::path& path);

void write_file(const std::filesystem::path& path, const std::string& text);

}  // namespace furl::compiler
