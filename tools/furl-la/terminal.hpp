// Where this process's output ends up.
#pragma once

#include <string>

namespace furl::la::tool {

/// Directly, or through an mpirun that started this process and whose own standard error is one.
bool stderr_reaches_terminal();

bool is_standard_output(const std::string& path);

}  // namespace furl::la::tool
