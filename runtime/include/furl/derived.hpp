// Values that a body computes from a READ flow, and that the tile's other readers can share.
#pragma once

#include <memory>
#include <type_traits>
#include <typeinfo>

#include <furl/detail/datum.hpp>
#include <furl/tile.hpp>

namespace furl {
namespace detail {

/// The datum behind a whole READ flow of the task that this thread runs, if that task holds it.
Datum* held_for_reading(const void* data, Index rows, Index columns);

struct Recipe {
  const std::type_info* type;
  Index variant;
  std::shared_ptr<const void> (*make)(void* maker);
  void* maker;
};

std::shared_ptr<const void> derive(Datum& datum, const Recipe& recipe);

}  // namespace detail

/// What `make()` returns, which must depend only on the entries of `tile` and on `variant`.
///
/// If `tile` is a READ flow of the running task, the value is made once for all of this rank's
/// tasks that hold the same version of that tile and ask for the same type and variant. It is
/// destroyed after the last of them. For any other tile it is simply made.
template <typename T, typename Make>
auto derived(Tile<const T> tile, Index variant, Make make) {
  using Value = std::remove_const_t<std::invoke_result_t<Make&>>;
  const auto run = [](void* maker) -> std::shared_ptr<const void> {
    return std::make_shared<const Value>((*static_cast<Make*>(maker))());
  };
  detail::Datum* const datum = detail::held_for_reading(tile.data, tile.rows, tile.columns);
  return std::static_pointer_cast<const Value>(
      datum != nullptr ? detail::derive(*datum, {&typeid(Value), variant, run, &make})
                       : run(&make));
}

/// Whether a value derived from `tile` may serve another task too, or have been made by one.
template <typename T>
bool has_other_readers(Tile<const T> tile) {
  const detail::Datum* const datum = detail::held_for_reading(tile.data, tile.rows, tile.columns);
  // Relaxed: the answer is only advice.
  return datum != nullptr &&
         (datum->state.load(std::memory_order_relaxed) & detail::Datum::holds) > 1;
}

}  // namespace furl
