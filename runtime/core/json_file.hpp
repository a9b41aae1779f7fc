// Reads a JSON file whose size is limited, since its tree can take 70 times as much memory.
#pragma once

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <nlohmann/json.hpp>
#include <string>
#include <system_error>

#include <furl/error.hpp>

namespace furl::core {

inline nlohmann::json read_json(const std::string& path, std::size_t most_mebibytes) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (std::array<char, 1 << 14> block{}; file;) {
    file.read(block.data(), block.size());
    text.append(block.data(), file.gcount());
    if (text.size() > most_mebibytes << 20) {
      throw Error(fmt::format("it is over {} MiB", most_mebibytes));
    }
  }
  if (!file.is_open() || file.bad()) throw Error(std::generic_category().message(errno));
  return nlohmann::json::parse(text);
}

}  // namespace furl::core
