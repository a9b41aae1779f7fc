// Where this process's output ends up.
#pragma once

#include <cstdio>
#include <string>

namespace furl::la::tool {

/// Directly, or through an mpirun that started this process and whose own standard error is one.
bool stderr_reaches_terminal();

bool is_standard_output(const std::string& path);

/// Flushes too, and throws Error if either fails.
void print(std::FILE* stream, const std::string& text);

}  // namespace furl::la::tool
