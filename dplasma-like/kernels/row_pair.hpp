// One exchange of rows between two tiles, or within one.
#pragma once

#include <cstdint>

namespace furl::la {

struct RowPair {
  std::int32_t in_a;
  std::int32_t in_b;
};

}  // namespace furl::la
