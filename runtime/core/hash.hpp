// A hash of a few numbers, by which ranks compare what they are doing.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string_view>

namespace furl::core {

template <typename... Numbers>
std::size_t hash_of(Numbers... numbers) {
  const std::array words{static_cast<std::uint64_t>(numbers)...};
  return std::hash<std::string_view>{}(
      {reinterpret_cast<const char*>(words.data()), sizeof(words)});
}

}  // namespace furl::core
