#include "tuning/location.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include <furl/detail/processor.hpp>

namespace furl::la::tuning {
namespace {

std::optional<std::string> configuration_folder() {
  // The XDG specification has a relative path ignored.
  if (auto folder = variable("XDG_CONFIG_HOME"); folder && folder->starts_with('/')) return folder;
  if (const auto home = variable("HOME")) return *home + "/.config";
  return std::nullopt;
}

}  // namespace

std::optional<std::string> variable(const char* name) {
  const char* const value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::optional<Location> profile_location() {
  const auto named = variable("FURL_PROFILE");
  if (named == "none") return std::nullopt;
  if (named) return Location{*named, true};
  const auto folder = configuration_folder();
  if (!folder) return std::nullopt;
  return Location{fmt::format("{}/furl/{}.json", *folder, detail::processor_file_name()), false};
}

}  // namespace furl::la::tuning
