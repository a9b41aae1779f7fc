// For a file that was lost where nothing can be thrown, or where that would lose results too.
#pragma once

#include <string>

namespace furl::core {

/// Prints the error. The program goes on, and if it ends with status 0, that becomes 1.
void fail_at_exit(const std::string& error);

}  // namespace furl::core
