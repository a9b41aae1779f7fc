#include "tuning/location.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <string_view>

namespace furl::la::tuning {
namespace {

// Virtual machines give many models one name, so the numbers count too. The last two are Arm's.
bool tells_models_apart(std::string_view key) {
  constexpr std::array<std::string_view, 6> keys{"cpu family", "model",           "model name",
                                                 "cpu",        "CPU implementer", "CPU part"};
  return std::ranges::find(keys, key) != keys.end();
}

// Not <cctype>, with which the name would depend on the program's locale.
std::string as_file_name(std::string_view words) {
  std::string name;
  for (char c : words) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) {
      name += c;
    } else if (!name.empty() && name.back() != '-') {
      name += '-';
    }
  }
  return name;
}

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

std::string processor_name() {
  std::ifstream file("/proc/cpuinfo");
  std::string name;
  std::string numbers;
  // An empty line ends the first processor.
  for (std::string line; std::getline(file, line) && !line.empty();) {
    const std::string key = line.substr(0, line.find_first_of("\t:"));
    const std::size_t colon = line.find(": ");
    if (colon == std::string::npos || !tells_models_apart(key)) continue;
    (key == "model name" ? name : numbers) += line.substr(colon + 1);
  }
  return fmt::format("{}, model{}, {} threads", name.empty() ? "Processor" : name.substr(1),
                     numbers, sysconf(_SC_NPROCESSORS_CONF));
}

std::optional<Location> profile_location() {
  const auto named = variable("FURL_PROFILE");
  if (named == "none") return std::nullopt;
  if (named) return Location{*named, true};
  const auto folder = configuration_folder();
  if (!folder) return std::nullopt;
  return Location{fmt::format("{}/furl/{}.json", *folder, as_file_name(processor_name())), false};
}

}  // namespace furl::la::tuning
