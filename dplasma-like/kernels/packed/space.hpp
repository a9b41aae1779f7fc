// Memory for packed copies.
#pragma once

#include <cstddef>
#include <memory>

namespace furl::la::packed {

struct GiveBack {
  std::size_t size_bytes;
  void operator()(std::byte* block) const noexcept;
};

using Space = std::unique_ptr<std::byte, GiveBack>;

/// Uninitialised, and aligned to a cache line.
Space take_space(std::size_t size_bytes);

}  // namespace furl::la::packed
