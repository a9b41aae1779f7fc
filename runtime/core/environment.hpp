// The process's environment, in which an empty variable counts as unset.
#pragma once

#include <cstdlib>
#include <optional>
#include <string_view>

namespace furl::core {

inline std::optional<std::string_view> variable(const char* name) {
  const char* const value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

}  // namespace furl::core
