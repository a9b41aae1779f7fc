// For the rare steps that touch a datum's host memory outside a task's body: hidden copies,
// write-backs to another tile, and freeing. Unlike tasks and sends, they wait for the GPUs.
#pragma once

#include <furl/detail/datum.hpp>

namespace furl::data {

/// If a GPU fails, these fail the pools that use it, and return.
class GpuCopies {
 public:
  virtual void bring_to_host(detail::Datum& datum) noexcept = 0;
  /// For a datum that no task uses. Its value on the host may be left out of date.
  virtual void drop(detail::Datum& datum) noexcept = 0;
  /// For a resident element that no task uses. `value` is on the host.
  virtual void overwrite(detail::Element& element, const detail::Copy& value) noexcept = 0;

 protected:
  ~GpuCopies() = default;
};

// Acquire pairs with the release that clears the pointer, after the last copy to the host.
inline GpuCopies* gpu_copies_of(const detail::Datum& datum) {
  return datum.gpu_copies.load(std::memory_order_acquire);
}

inline bool may_be_on_a_gpu(const detail::Datum& datum) { return gpu_copies_of(datum) != nullptr; }

inline void bring_to_host(detail::Datum& datum) {
  if (GpuCopies* const copies = gpu_copies_of(datum)) copies->bring_to_host(datum);
}

inline void drop_gpu_copies(detail::Datum& datum) {
  if (GpuCopies* const copies = gpu_copies_of(datum)) copies->drop(datum);
}

}  // namespace furl::data
