// Runs the reader. It is a program of its own so that furlc loads Clang only when there is C++ to
// read, and outlives whatever that C++ does to Clang.
#pragma once

#include <string>
#include <vector>

#include "clang/findings.hpp"

namespace furl::compiler {

/// Reads `unit` as if it stood beside `jdf_path`, with those of the C++ compiler's `flags` that
/// find headers or define macros. Throws std::runtime_error, naming the cause, if the reader fails.
Findings run_reader(const std::string& unit, const std::string& jdf_path,
                    const std::vector<std::string>& flags);

/// From the folder of an installed furlc.
extern const char* const installed_reader;
extern const char* const built_reader;

}  // namespace furl::compiler
