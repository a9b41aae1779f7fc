// One piece of work for a stream, with the memory that it touches.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/allocation.hpp"
#include "core/races.hpp"

namespace fake_gpu {

struct Operation {
  /// Declares an access within `allocation`. Returns where `work` finds the region's first byte.
  std::byte* on_device(const std::shared_ptr<Allocation>& allocation, const Access& access) {
    accesses.push_back(access);
    device_regions.emplace_back(allocation, access.region);
    return allocation->alias(access.region.begin);
  }

  std::vector<Access> accesses;
  std::vector<std::pair<std::shared_ptr<Allocation>, Region>> device_regions;
  std::function<void()> work;
};

}  // namespace fake_gpu
