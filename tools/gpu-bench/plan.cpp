#include "plan.hpp"

namespace furl::gpu_bench {
namespace {

Index half(Index size) { return (size + 1) / 2; }

}  // namespace

std::string Row::name() const {
  const std::string vendor = routine->vendor;
  if (method == Method::vendor_resident) return vendor + ", resident";
  if (method == Method::vendor_with_copies) {
    return vendor +
           (routine->part == Part::lower_triangle ? ", copying the triangle" : ", copying");
  }
  if (is_resident) return "Furl, resident";
  return std::string(method == Method::flat ? "Furl, flat" : "Furl, hierarchical") +
         (has_small_pool ? ", 1/4 pool" : "") + (by_panels ? ", panels" : "") +
         (layout == Layout::lapack ? ", LAPACK layout" : "");
}

std::vector<Row> plan_rows(const Sizes& sizes) {
  std::vector<Row> rows;
  Row usual;
  const auto add = [&](Method method) -> Row& {
    rows.push_back(usual);
    rows.back().method = method;
    return rows.back();
  };
  const auto begin = [&](const Routine& routine, Index order, Index tile) {
    usual = {.routine = &routine, .sizes{order, tile, sizes.inner_tile}};
    add(Method::vendor_with_copies);
    add(Method::vendor_resident);
    add(Method::hierarchical);
    Row& resident = add(Method::hierarchical);
    resident.is_resident = true;
    resident.layout = Layout::lapack;
  };
  begin(potrf, sizes.order, sizes.tile);
  add(Method::flat);
  for (const Method method : {Method::flat, Method::hierarchical})
    add(method).has_small_pool = true;

  // The others have 2, 4 and 6 times the work, so half the order keeps them to a few seconds a row.
  for (const Routine* const routine : {&getrf, &geqrf}) {
    begin(*routine, half(sizes.order), sizes.tile);
    add(Method::hierarchical).sizes.tile = half(usual.sizes.tile);
  }
  for (const Index tile : {sizes.tile, half(sizes.tile)}) {
    Row& panels = add(Method::hierarchical);
    panels.by_panels = true;
    panels.sizes.tile = tile;
  }
  begin(gemm, half(sizes.order), sizes.tile);
  add(Method::flat);

  usual = {.routine = &potrf, .sizes = sizes};
  for (const Method method : {Method::flat, Method::hierarchical}) {
    for (const int streams : {1, 2, 8}) add(method).streams = streams;
  }
  for (const Index halves : {1, 3, 4}) add(Method::flat).sizes.tile = half(sizes.tile * halves);
  add(Method::flat).layout = Layout::lapack;
  return rows;
}

}  // namespace furl::gpu_bench
