#include "plan.hpp"

namespace furl::gpu_bench {

std::string Row::name() const {
  if (method == Method::cusolver_resident) return "cuSOLVER, resident";
  if (method == Method::cusolver_with_copies) {
    return routine->part == Part::lower_triangle ? "cuSOLVER, copying the triangle"
                                                 : "cuSOLVER, copying the square";
  }
  return std::string(method == Method::flat ? "Furl, flat" : "Furl, hierarchical") +
         (has_small_pool ? ", 1/4 pool" : "") + (layout == Layout::lapack ? ", LAPACK layout" : "");
}

std::vector<Row> plan_rows(const Routine& routine, const Sizes& sizes) {
  std::vector<Row> rows;
  const auto add = [&](Method method) -> Row& {
    return rows.emplace_back(Row{.routine = &routine, .method = method, .sizes = sizes});
  };
  add(Method::cusolver_with_copies);
  add(Method::cusolver_resident);
  for (const Method method : {Method::flat, Method::hierarchical}) {
    for (const int streams : {1, 2, 4, 8}) add(method).streams = streams;
    add(method).has_small_pool = true;
  }
  for (const Index halves : {1, 3, 4}) add(Method::flat).sizes.tile = (sizes.tile * halves + 1) / 2;
  add(Method::flat).layout = Layout::lapack;
  return rows;
}

}  // namespace furl::gpu_bench
