// Keeps names from a user's graph or machine as text in a chart.
#pragma once

#include <string>
#include <string_view>

namespace furl::tools {

/// For the content of an element, not for an attribute.
inline std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    safe += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string(1, c);
  }
  return safe;
}

}  // namespace furl::tools
