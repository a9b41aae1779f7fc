#include "core/stream_table.hpp"

#include <array>

#include "core/device.hpp"
#include "core/handles.hpp"

namespace fake_gpu {
namespace {

struct NamedStream {
  static constexpr const char* description = "a stream";
  std::shared_ptr<Stream> stream;
  bool blocking;
};

struct DeviceStreams {
  std::shared_ptr<Stream> default_stream;
  std::map<cudaStream_t, NamedStream> live;
  // Destroying a stream does not end its work.
  Clock left_by_destroyed;
  Clock left_by_destroyed_blocking;
};

auto& handles() { return immortal<Handles<cudaStream_t, NamedStream>>(); }

DeviceStreams& streams_of(int device) {
  auto& streams = immortal<std::array<DeviceStreams, max_devices>>()[device];
  if (!streams.default_stream) streams.default_stream = std::make_shared<Stream>(device);
  return streams;
}

bool is_default(cudaStream_t handle) {
  if (handle == cudaStreamPerThread) {
    throw Refusal{cudaErrorNotSupported, "the double has no per-thread default stream"};
  }
  return handle == nullptr || handle == cudaStreamLegacy;
}

}  // namespace

cudaStream_t create_stream(bool blocking) {
  const int device = current_device();
  const NamedStream named{std::make_shared<Stream>(device), blocking};
  cudaStream_t handle = handles().add(named);
  streams_of(device).live.emplace(handle, named);
  ++counters_of(device).live_streams;
  return handle;
}

void destroy_stream(cudaStream_t handle) {
  if (is_default(handle)) {
    throw Refusal{cudaErrorInvalidResourceHandle, "the default stream cannot be destroyed"};
  }
  const auto [stream, blocking] = handles().remove(handle);
  auto& streams = streams_of(stream->device());
  streams.live.erase(handle);
  merge(streams.left_by_destroyed, stream->clock());
  if (blocking) merge(streams.left_by_destroyed_blocking, stream->clock());
  stream->close();
  --counters_of(stream->device()).live_streams;
}

int device_of(cudaStream_t handle) {
  return is_default(handle) ? current_device() : handles().at(handle).stream->device();
}

std::shared_ptr<Stream> use_stream(cudaStream_t handle) {
  const auto& default_stream = streams_of(device_of(handle)).default_stream;
  if (is_default(handle)) {
    default_stream->order_after(work_of_stream(handle));
    return default_stream;
  }
  const auto& [stream, blocking] = handles().at(handle);
  if (blocking) stream->order_after(default_stream->clock());
  return stream;
}

Clock work_of_stream(cudaStream_t handle) {
  if (!is_default(handle)) return handles().at(handle).stream->clock();
  const auto& streams = streams_of(current_device());
  Clock clock = streams.default_stream->clock();
  merge(clock, streams.left_by_destroyed_blocking);
  for (const auto& [name, named] : streams.live) {
    if (named.blocking) merge(clock, named.stream->clock());
  }
  return clock;
}

Clock work_of_device(int device) {
  const auto& streams = streams_of(device);
  Clock clock = streams.default_stream->clock();
  merge(clock, streams.left_by_destroyed);
  for (const auto& [name, named] : streams.live) merge(clock, named.stream->clock());
  return clock;
}

}  // namespace fake_gpu
