// How Furl's tools complain, and the status with which they then exit.
#pragma once

#include <cstdio>
#include <stdexcept>
#include <string>

namespace furl::tools {

/// The command line is wrong: exit status 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Reports what `action` throws. The status is 2 after a UsageError, or the error of the tool's
/// parser of options, and 1 after any other.
template <typename ParserError = UsageError>
int exit_status_of(const char* tool, const auto& action) {
  try {
    action();
    return 0;
  } catch (const std::exception& error) {
    const bool is_usage = dynamic_cast<const UsageError*>(&error) != nullptr ||
                          dynamic_cast<const ParserError*>(&error) != nullptr;
    const std::string hint = is_usage ? std::string(" (see ") + tool + " --help)" : "";
    std::fflush(stdout);
    std::fprintf(stderr, "%s: %s%s\n", tool, error.what(), hint.c_str());
    return is_usage ? 2 : 1;
  }
}

}  // namespace furl::tools
