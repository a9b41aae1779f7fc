// The rows of the table.
#pragma once

#include <string>
#include <vector>

#include <furl/matrix_spec.hpp>

#include "routine.hpp"

namespace furl::gpu_bench {

struct Sizes {
  Index order = 0;
  Index tile = 0;
  Index inner_tile = 0;
};

enum class Method {
  vendor_with_copies,
  vendor_resident,
  flat,          ///< Furl, with every task on the GPU.
  hierarchical,  ///< Furl, with cores that take tasks too and split them.
};

struct Row {
  const Routine* routine = nullptr;
  Method method = Method::flat;
  Sizes sizes;
  int streams = 4;
  bool has_small_pool = false;  ///< Of a quarter of the matrix.
  bool is_resident = false;     ///< Furl's matrices are in device memory.
  bool by_panels = false;
  Layout layout = Layout::tile;

  [[nodiscard]] bool is_furl() const {
    return method == Method::flat || method == Method::hierarchical;
  }
  [[nodiscard]] std::string name() const;
};

/// A routine's rows begin with the vendor's, for the ratios of the others. Those that only vary
/// potrf's settings come last, in case time runs out.
std::vector<Row> plan_rows(const Sizes& sizes);

}  // namespace furl::gpu_bench
