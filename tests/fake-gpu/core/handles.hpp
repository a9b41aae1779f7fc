// The live objects of one kind, by the opaque handle that the program holds.
#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "core/call.hpp"
#include "core/report.hpp"

namespace fake_gpu {

/// Handles are never reused, so a stale one is always recognised. Callers hold the lock.
template <typename Handle, typename Object>
class Handles {
 public:
  Handle add(Object object) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a handle is never dereferenced.
    const auto handle = reinterpret_cast<Handle>(last_ += 16);
    live_.emplace(handle, std::move(object));
    return handle;
  }

  Object& at(Handle handle) {
    const auto entry = live_.find(handle);
    if (entry == live_.end()) {
      violation("{} uses {} that was destroyed or never created", current_call().name,
                Object::description);
    }
    return entry->second;
  }

  Object remove(Handle handle) {
    Object object = std::move(at(handle));
    live_.erase(handle);
    return object;
  }

 private:
  std::map<Handle, Object> live_;
  // Starting from the table's own address keeps the handles of different kinds apart.
  std::uintptr_t last_ = reinterpret_cast<std::uintptr_t>(this) << 24;
};

}  // namespace fake_gpu
