#include "core/library.hpp"

#include <algorithm>
#include <cstring>

#include "core/call.hpp"
#include "core/device.hpp"
#include "core/report.hpp"
#include "core/stream_table.hpp"

namespace fake_gpu {
namespace {

// All of a workspace counts as written, but filling 32 MiB in every call would be too slow.
constexpr std::size_t most_scribbled_bytes = 4096;

void require_current(const LibraryHandle& handle) {
  if (handle.device == current_device()) return;
  violation("{} uses a handle of device {} while device {} is current", current_call().name,
            handle.device, current_device());
}

}  // namespace

LibraryHandle LibraryHandle::create() {
  ++counters_of(current_device()).live_handles;
  return {current_device()};
}

void LibraryHandle::count_destroyed() const { --counters_of(device).live_handles; }

void LibraryHandle::set_stream(cudaStream_t new_stream) {
  if (new_stream != nullptr && device_of(new_stream) != device) {
    violation("{} gives a stream of device {} to a handle of device {}", current_call().name,
              device_of(new_stream), device);
  }
  stream = new_stream;
  workspace = {};
}

Routine::Routine(const LibraryHandle& handle) {
  require_current(handle);
  stream_ = use_stream(handle.stream);
}

void Routine::scribbles_on(const Region& workspace, std::size_t alignment) {
  const Access access{"the workspace", workspace, true};
  const auto allocation = allocation_of(access, alignment);
  scribbled_ = allocation->alias(workspace.begin);
  scribbled_bytes_ = std::min(workspace.column_bytes, most_scribbled_bytes);
  operation_.accesses.push_back(access);
  operation_.device_regions.emplace_back(allocation, Region{workspace.begin, scribbled_bytes_});
}

void Routine::require_on_host(const char* name, const void* pointer) {
  require(pointer != nullptr, "{} is null", name);
  if (allocation_at(address_of(pointer))) {
    violation("{} needs {} in host memory", current_call().name, name);
  }
}

void Routine::enqueue(std::function<void()> work) {
  for (const Access& written : operation_.accesses) {
    for (const Access& other : operation_.accesses) {
      if (!written.writes || &written == &other || !overlap(written.region, other.region)) continue;
      violation("{} writes {}, which overlaps {}", current_call().name, written.operand,
                other.operand);
    }
  }
  Device& device = device_state(stream_->device());
  ++device.counters.library_calls;
  device.compute_streams_used.insert(stream_->number());
  operation_.work = [scribbled = scribbled_, bytes = scribbled_bytes_, work = std::move(work)] {
    if (bytes > 0) std::memset(scribbled, poison_byte, bytes);
    work();
  };
  stream_->enqueue(std::move(operation_));
}

Region Routine::region_of(const Matrix<const void>& matrix, std::size_t element_bytes) {
  const auto& [name, data, rows, columns, ld, shape] = matrix;
  require(rows >= 0 && columns >= 0, "{} is {} by {}", name, rows, columns);
  require(ld >= std::max<std::int64_t>(rows, 1), "{} has {} rows but a leading dimension of {}",
          name, rows, ld);
  const auto count = static_cast<std::size_t>(columns);
  const std::size_t column_bytes = rows * element_bytes;
  if (shape == Shape::full && ld == rows) return {address_of(data), column_bytes * count};
  return {address_of(data), column_bytes, count, ld * element_bytes, shape, element_bytes};
}

std::shared_ptr<Allocation> Routine::allocation_of(const Access& access,
                                                   std::size_t alignment) const {
  const auto complain = [&](const std::string& problem) {
    violation("{}: {} ({}) {}", current_call().name, access.operand, describe(access.region),
              problem);
  };
  auto allocation = allocation_at(access.region.begin);
  if (!allocation) complain("is not in device memory");
  if (!allocation->holds(access.region)) {
    complain("leaves the allocation of " + describe(allocation->region()));
  }
  if (allocation->device() != stream_->device()) {
    complain(fmt::format("is on device {}, and the handle on device {}", allocation->device(),
                         stream_->device()));
  }
  if (access.region.begin % alignment != 0) complain("is misaligned");
  return allocation;
}

std::byte* Routine::declare(const Access& access, std::size_t alignment) {
  if (access.region.empty()) return nullptr;
  return operation_.on_device(allocation_of(access, alignment), access);
}

}  // namespace fake_gpu
