// The values of furl::derived(), as their datum keeps them.
#pragma once

#include <memory>
#include <mutex>

#include <furl/derived.hpp>

namespace furl::detail {

/// A node of a datum's list. Its users share it, so that it may leave the list at any time.
struct Derivative {
  const std::type_info* type = nullptr;
  Index variant = 0;
  std::shared_ptr<Derivative> next;  ///< Guarded by the datum's lock.

  std::mutex making;
  std::atomic<bool> is_made{false};  ///< Its release publishes `value`.
  std::shared_ptr<const void> value;
};

/// Takes the derived values from a datum that no task holds. They are returned, since they may be
/// anything, and so should be destroyed under no lock.
[[gnu::visibility("hidden")]] std::shared_ptr<Derivative> detach_derived_if_free(Datum& datum);

}  // namespace furl::detail
