// Copies and memsets, with the timing of the manual's page "API synchronization behavior".
#include <cstring>
#include <vector>

#include "core/device.hpp"
#include "core/faults.hpp"
#include "core/stream_table.hpp"
#include "runtime/entry.hpp"
#include "runtime/host_memory.hpp"

using namespace fake_gpu;

namespace {

constexpr std::size_t max_pitch_bytes = 0x7fffffff;
// Smaller copies to the host, such as devInfo, do not count for --ignore write-back.
constexpr std::size_t smallest_write_back_bytes = 65;

/// The source or the destination of a copy.
struct End {
  End(const void* start, std::size_t pitch, std::size_t width, std::size_t height)
      : pointer(static_cast<std::byte*>(const_cast<void*>(start))),
        pitch_bytes(pitch),
        region(pitch == width || height == 1 ? Region{address_of(start), width * height}
                                             : Region{address_of(start), width, height, pitch}),
        allocation(allocation_at(region.begin)),
        pageable(!allocation && !is_pinned(region)) {
    require(start != nullptr, "a pointer is null");
    if (!allocation) return;
    require(allocation->holds(region), "{} leave the allocation of {}", describe(region),
            describe(allocation->region()));
  }

  bool is_on(int device) const { return allocation && allocation->device() == device; }
  const char* place() const { return allocation ? "device" : "host"; }

  /// Declares the access, and returns where the stream finds the bytes.
  std::byte* join(Operation& operation, const char* operand, bool writes) const {
    if (allocation) return operation.on_device(allocation, {operand, region, writes});
    if (!pageable) operation.accesses.push_back({operand, region, writes});
    return pointer;
  }

  std::byte* pointer;
  std::size_t pitch_bytes;
  Region region;
  std::shared_ptr<Allocation> allocation;
  bool pageable;
};

struct Copy {
  End to;
  End from;
  std::size_t width;
  std::size_t height;
};

void copy_columns(std::byte* to, std::size_t to_pitch, const std::byte* from,
                  std::size_t from_pitch, std::size_t width, std::size_t height) {
  for (std::size_t column = 0; column < height; ++column) {
    std::memcpy(to + column * to_pitch, from + column * from_pitch, width);
  }
}

void check(const Copy& copy, cudaMemcpyKind kind, int device) {
  const auto& [to, from, width, height] = copy;
  const std::string_view name = current_call().name;
  if (kind > cudaMemcpyDefault) throw Refusal{cudaErrorInvalidMemcpyDirection};
  const cudaMemcpyKind from_device =
      to.allocation ? cudaMemcpyDeviceToDevice : cudaMemcpyDeviceToHost;
  const cudaMemcpyKind from_host = to.allocation ? cudaMemcpyHostToDevice : cudaMemcpyHostToHost;
  if (kind != cudaMemcpyDefault && kind != (from.allocation ? from_device : from_host)) {
    violation("{} goes from {} to {} memory, which is not what its kind says", name, from.place(),
              to.place());
  }
  if (overlap(to.region, from.region)) violation("{} copies between overlapping ranges", name);
  if ((to.allocation || from.allocation) && !to.is_on(device) && !from.is_on(device)) {
    violation("{} is on a stream of device {}, which holds neither of its ends", name, device);
  }
}

void count(const Copy& copy, int device) {
  const auto bytes = static_cast<std::int64_t>(copy.width * copy.height);
  Counters& counters = counters_of(copy.to.allocation ? copy.to.allocation->device() : device);
  if (copy.to.allocation && copy.from.allocation) {
    ++counters.copies_device_to_device;
    counters.bytes_device_to_device += bytes;
  } else if (copy.to.allocation) {
    ++counters.copies_to_device;
    counters.bytes_to_device += bytes;
  } else if (copy.from.allocation) {
    ++counters.copies_to_host;
    counters.bytes_to_host += bytes;
  }
  if (copy.to.pageable || copy.from.pageable) ++counters.pageable_copies;
}

Operation operation_for(const Copy& copy) {
  const std::size_t width = copy.width;
  const std::size_t height = copy.height;
  Operation operation;
  const std::byte* from = copy.from.join(operation, "the source", false);
  std::byte* to = copy.to.join(operation, "the destination", true);
  const std::size_t to_pitch = copy.to.pitch_bytes;
  const std::size_t from_pitch = copy.from.pitch_bytes;
  const bool is_write_back =
      copy.from.allocation && !copy.to.allocation && width * height >= smallest_write_back_bytes;
  if (is_write_back && ignored_now("write-back")) {
    operation.work = [] {};
  } else if (copy.from.pageable && copy.to.allocation) {
    std::vector<std::byte> staged(width * height);
    copy_columns(staged.data(), width, from, from_pitch, width, height);
    operation.work = [=, staged = std::move(staged)] {
      copy_columns(to, to_pitch, staged.data(), width, width, height);
    };
  } else {
    operation.work = [=] { copy_columns(to, to_pitch, from, from_pitch, width, height); };
  }
  return operation;
}

enum class Timing { synchronous, asynchronous };

void start(const Copy& copy, cudaMemcpyKind kind, cudaStream_t handle, Timing timing) {
  const auto stream = use_stream(handle);
  check(copy, kind, stream->device());
  count(copy, stream->device());
  const bool staged = copy.from.pageable && copy.to.allocation;
  const bool synchronous = timing == Timing::synchronous;
  // Even cudaMemcpy returns as soon as a pageable source is staged.
  if (synchronous && staged) synchronize(stream->clock());
  stream->enqueue(operation_for(copy));
  if (staged || (copy.to.allocation && copy.from.allocation)) return;
  if (synchronous || (!copy.to.allocation && !copy.from.allocation)) {
    synchronize(stream->clock());
  } else if (copy.to.pageable) {
    wait_for(stream->clock());  // This only "might be" synchronous, so it orders nothing.
  }
}

void copy_bytes(void* to, const void* from, std::size_t size, cudaMemcpyKind kind,
                cudaStream_t stream, Timing timing) {
  if (size == 0) return;
  start({{to, size, size, 1}, {from, size, size, 1}, size, 1}, kind, stream, timing);
}

void copy_matrix(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                 std::size_t width, std::size_t height, cudaMemcpyKind kind, cudaStream_t stream,
                 Timing timing) {
  if (width == 0 || height == 0) return;
  if (width > std::min(to_pitch, from_pitch) || std::max(to_pitch, from_pitch) > max_pitch_bytes) {
    throw Refusal{
        cudaErrorInvalidPitchValue,
        fmt::format("the pitches are {} and {} for a width of {}", to_pitch, from_pitch, width)};
  }
  require(height <= max_pitch_bytes, "the height is {}", height);
  start({{to, to_pitch, width, height}, {from, from_pitch, width, height}, width, height}, kind,
        stream, timing);
}

void require_on(int device, const void* pointer) {
  require_device(device);
  const auto allocation = allocation_at(address_of(pointer));
  require(allocation && allocation->device() == device, "{} is not on device {}", pointer, device);
}

void fill(void* pointer, int value, std::size_t size, cudaStream_t handle) {
  if (size == 0) return;
  const auto stream = use_stream(handle);
  require_on(stream->device(), pointer);
  Operation operation;
  std::byte* bytes = End(pointer, size, size, 1).join(operation, "the destination", true);
  operation.work = [=] { std::memset(bytes, value, size); };
  stream->enqueue(std::move(operation));
}

}  // namespace

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t size, cudaMemcpyKind kind) {
  return runtime_call(__func__,
                      [&] { copy_bytes(to, from, size, kind, nullptr, Timing::synchronous); });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return runtime_call(__func__,
                      [&] { copy_bytes(to, from, size, kind, stream, Timing::asynchronous); });
}

cudaError_t cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                         std::size_t width, std::size_t height, cudaMemcpyKind kind) {
  return runtime_call(__func__, [&] {
    copy_matrix(to, to_pitch, from, from_pitch, width, height, kind, nullptr, Timing::synchronous);
  });
}

cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from,
                              std::size_t from_pitch, std::size_t width, std::size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream) {
  return runtime_call(__func__, [&] {
    copy_matrix(to, to_pitch, from, from_pitch, width, height, kind, stream, Timing::asynchronous);
  });
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                std::size_t size, cudaStream_t stream) {
  return runtime_call(__func__, [&] {
    if (size == 0) return;
    require_on(to_device, to);
    require_on(from_device, from);
    copy_bytes(to, from, size, cudaMemcpyDeviceToDevice, stream, Timing::asynchronous);
  });
}

// On device memory even this form is asynchronous.
cudaError_t cudaMemset(void* pointer, int value, std::size_t size) {
  return runtime_call(__func__, [&] { fill(pointer, value, size, nullptr); });
}

cudaError_t cudaMemsetAsync(void* pointer, int value, std::size_t size, cudaStream_t stream) {
  return runtime_call(__func__, [&] { fill(pointer, value, size, stream); });
}
