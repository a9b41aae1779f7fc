#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <string_view>

#include <furl/detail/processor.hpp>

namespace furl::detail {
namespace {

// Virtual machines give many models one name, so the numbers count too. The last two are Arm's.
bool tells_models_apart(std::string_view key) {
  constexpr std::array<std::string_view, 6> keys{"cpu family", "model",           "model name",
                                                 "cpu",        "CPU implementer", "CPU part"};
  return std::ranges::find(keys, key) != keys.end();
}

}  // namespace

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

// Not <cctype>, with which the name would depend on the program's locale.
std::string processor_file_name() {
  std::string name;
  for (char c : processor_name()) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) {
      name += c;
    } else if (!name.empty() && name.back() != '-') {
      name += '-';
    }
  }
  return name;
}

}  // namespace furl::detail
