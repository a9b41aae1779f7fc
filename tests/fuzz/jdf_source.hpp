// A fuzzer's input, read as furlc reads a file.
#pragma once

#include <optional>

#include "syntax/source.hpp"
#include "target.hpp"

/// Nothing if it is refused.
inline std::optional<furl::compiler::Source> source_of(const std::uint8_t* data,
                                                       std::size_t size) try {
  furl::compiler::Source source = furl::compiler::read_source(file_with(data, size));
  source.path = "fuzzed.jdf";
  return source;
} catch (const std::runtime_error&) {
  return std::nullopt;
}
