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
  cusolver_with_copies,
  cusolver_resident,
  flat,          ///< Furl, with every task on the GPU.
  hierarchical,  ///< Furl, with cores that take tasks too and split them.
};

struct Row {
  const Routine* routine = nullptr;
  Method method = Method::flat;
  Sizes sizes;
  int streams = 4;
  bool has_small_pool = false;  ///< Of a quarter of the matrix.
  Layout layout = Layout::tile;

  [[nodiscard]] bool is_furl() const {
    return method == Method::flat || method == Method::hierarchical;
  }
  [[nodiscard]] std::string name() const;
};

/// cuSOLVER's rows come first, for the ratios of the others. Those that the goals need come next,
/// in case time runs out.
std::vector<Row> plan_rows(const Routine& routine, const Sizes& sizes);

}  // namespace furl::gpu_bench
