// Where this machine's profile is kept.
#pragma once

#include <optional>
#include <string>

namespace furl::la::tuning {

/// An empty variable counts as unset, as the runtime's do.
std::optional<std::string> variable(const char* name);

struct Location {
  std::string path;
  bool is_named;  ///< By FURL_PROFILE, so that the file must exist.
};

/// None with FURL_PROFILE=none, and for a user without a home.
std::optional<Location> profile_location();

}  // namespace furl::la::tuning
