// Streams and events. An event is the clock of its stream at the time of recording.
#include "core/device.hpp"
#include "core/faults.hpp"
#include "core/handles.hpp"
#include "core/stream_table.hpp"
#include "runtime/entry.hpp"

using namespace fake_gpu;

namespace {

struct Event {
  static constexpr const char* description = "an event";
  int device;
  Clock clock = {};
};

auto& events() { return immortal<Handles<cudaEvent_t, Event>>(); }

cudaError_t new_stream(std::string_view name, cudaStream_t* stream, unsigned flags) {
  return runtime_call(name, [&] {
    require(flags == cudaStreamDefault || flags == cudaStreamNonBlocking, "unknown flags");
    cudaStream_t& result = output(stream);
    result = create_stream(flags == cudaStreamDefault);
  });
}

cudaError_t new_event(std::string_view name, cudaEvent_t* event, unsigned flags) {
  return runtime_call(name, [&] {
    require((flags & ~(cudaEventBlockingSync | cudaEventDisableTiming)) == 0, "unknown flags");
    cudaEvent_t& result = output(event);
    result = events().add({current_device()});
    ++counters_of(current_device()).live_events;
  });
}

void query(const Clock& clock) {
  if (!is_complete(clock)) throw Refusal{cudaErrorNotReady};
  observe(clock);
}

}  // namespace

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return new_stream(__func__, stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return new_stream(__func__, stream, flags);
}

// A priority is only a hint, and CUDA clamps one that is out of range.
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
  return new_stream(__func__, stream, flags);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return runtime_call(__func__, WhenRuined::releases, [&] { destroy_stream(stream); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return runtime_call(__func__, [&] { synchronize(work_of_stream(stream)); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return runtime_call(__func__, [&] { query(work_of_stream(stream)); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return runtime_call(__func__, [&] {
    require(flags == cudaEventWaitDefault, "flags must be 0");
    const auto waiter = use_stream(stream);
    const Clock& awaited = events().at(event).clock;
    if (!ignored_now("event-waits")) waiter->order_after(awaited);
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return new_event(__func__, event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return new_event(__func__, event, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return runtime_call(__func__, WhenRuined::releases,
                      [&] { --counters_of(events().remove(event).device).live_events; });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return runtime_call(__func__, [&] {
    Event& recorded = events().at(event);
    if (recorded.device != device_of(stream)) {
      throw Refusal{cudaErrorInvalidResourceHandle,
                    fmt::format("the event is of device {} and the stream of device {}",
                                recorded.device, device_of(stream))};
    }
    recorded.clock = use_stream(stream)->clock();
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return runtime_call(__func__, [&] {
    const Clock& awaited = events().at(event).clock;
    if (!ignored_now("event-queries")) query(awaited);
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return runtime_call(__func__, [&] { synchronize(events().at(event).clock); });
}
