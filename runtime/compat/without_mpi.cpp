// Without MPI a datatype is a basic type's size, or else the address of its layout.
#ifndef FURL_NO_MPI
#define FURL_NO_MPI  // For the linter, which reads this file in a build with MPI too.
#endif

#include <algorithm>
#include <optional>
#include <utility>

#include <furl/error.hpp>

#include "compat/fatal.hpp"
#include "compat/platform.hpp"

namespace furl::compat {
namespace {

constexpr parsec_datatype_t largest_basic_type = 64;

Layout* derived(parsec_datatype_t type) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return type > largest_basic_type ? reinterpret_cast<Layout*>(type) : nullptr;
}

parsec_datatype_t kept(Layout layout) {
  return reinterpret_cast<parsec_datatype_t>(new Layout(std::move(layout)));
}

}  // namespace

Layout layout_of(parsec_datatype_t type) {
  if (is_null(type)) throw Error("a datatype is PARSEC_DATATYPE_NULL");
  if (const Layout* const layout = derived(type)) return *layout;
  Layout basic;
  basic.add(0, type);
  basic.extent = type;
  return basic;
}

Communicator communicator_of(intptr_t /*handle*/) {
  throw Error("this Furl was built without MPI, so it takes no communicator");
}

}  // namespace furl::compat

using namespace furl::compat;

int parsec_type_size(parsec_datatype_t type, int* size) {
  return or_exit([&] { *size = static_cast<int>(layout_of(type).size_bytes); });
}

int parsec_type_extent(parsec_datatype_t type, ptrdiff_t* lb, ptrdiff_t* extent) {
  return or_exit([&] {
    const Layout layout = layout_of(type);
    *lb = layout.lower_bound;
    *extent = layout.extent;
  });
}

int parsec_type_free(parsec_datatype_t* type) {
  delete derived(std::exchange(*type, PARSEC_DATATYPE_NULL));
  return PARSEC_SUCCESS;
}

int parsec_type_create_contiguous(int count, parsec_datatype_t old, parsec_datatype_t* made) {
  const ptrdiff_t start = 0;
  return parsec_type_create_struct(1, &count, &start, &old, made);
}

int parsec_type_create_struct(int count, const int lengths[], const ptrdiff_t starts_bytes[],
                              const parsec_datatype_t types[], parsec_datatype_t* made) {
  return or_exit([&] {
    Layout whole;
    std::optional<std::pair<furl::Index, furl::Index>> bounds;
    for (int i = 0; i < count; ++i) {
      if (lengths[i] <= 0) continue;
      const Layout part = layout_of(types[i]);
      whole.add(part, starts_bytes[i], lengths[i]);
      const furl::Index lower = starts_bytes[i] + part.lower_bound;
      const furl::Index upper = lower + lengths[i] * part.extent;
      if (!bounds) bounds.emplace(lower, upper);
      bounds = {std::min(bounds->first, lower), std::max(bounds->second, upper)};
    }
    whole.lower_bound = bounds ? bounds->first : 0;
    whole.extent = bounds ? bounds->second - bounds->first : 0;
    *made = kept(std::move(whole));
  });
}

int parsec_type_create_resized(parsec_datatype_t old, ptrdiff_t lb, ptrdiff_t extent,
                               parsec_datatype_t* made) {
  return or_exit([&] {
    Layout layout = layout_of(old);
    layout.lower_bound = lb;
    layout.extent = extent;
    *made = kept(std::move(layout));
  });
}
