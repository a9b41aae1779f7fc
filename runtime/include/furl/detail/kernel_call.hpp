// The first argument of the kernel behind furl::launch.
#pragma once

#include <cstddef>

#include <furl/tile.hpp>

namespace furl::detail {

struct KernelCall {
  Index count;
  /// These describe the second argument, so that a tool without a GPU can run the kernel.
  std::size_t function_bytes;
  void (*on_host)(const void* function, Index index);
};

}  // namespace furl::detail
