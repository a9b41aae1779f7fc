#include "control.hpp"

#include <array>

#include "core/call.hpp"
#include "core/device.hpp"
#include "core/faults.hpp"
#include "core/report.hpp"
#include "core/stream.hpp"

namespace fake_gpu {
namespace {

constexpr std::array history_fields{
    &Counters::copies_to_device,
    &Counters::bytes_to_device,
    &Counters::copies_to_host,
    &Counters::bytes_to_host,
    &Counters::copies_device_to_device,
    &Counters::bytes_device_to_device,
    &Counters::pageable_copies,
    &Counters::kernels,
    &Counters::library_calls,
    &Counters::blas_calls_without_workspace,
    &Counters::streams_used,
    &Counters::compute_streams_used,
    &Counters::peak_device_bytes,
};
constexpr std::array live_fields{
    &Counters::live_device_bytes,     &Counters::live_allocations,
    &Counters::live_host_allocations, &Counters::live_registered_ranges,
    &Counters::live_streams,          &Counters::live_events,
    &Counters::live_handles,
};
static_assert((history_fields.size() + live_fields.size()) * sizeof(std::int64_t) ==
              sizeof(Counters));

Counters counters(int device) {
  if (device < 0 || device >= device_count()) violation("there is no device {} to count", device);
  const Device& state = device_state(device);
  Counters result = state.counters;
  result.streams_used = std::ssize(state.streams_used);
  result.compute_streams_used = std::ssize(state.compute_streams_used);
  return result;
}

Counters totals() {
  Counters sum;
  for (int device = 0; device < device_count(); ++device) {
    const Counters part = counters(device);
    for (const auto field : history_fields) sum.*field += part.*field;
    for (const auto field : live_fields) sum.*field += part.*field;
  }
  return sum;
}

void reset_counters() {
  reset_call_counts();
  for (int device = 0; device < device_count(); ++device) {
    Device& state = device_state(device);
    for (const auto field : history_fields) state.counters.*field = 0;
    state.counters.peak_device_bytes = state.counters.live_device_bytes;
    state.streams_used.clear();
    state.compute_streams_used.clear();
  }
}

void repair() {
  clear_faults();
  repair_streams();
}

void set_used_bytes(std::int64_t bytes) { settings().used_bytes = bytes; }

void set_delay_us(std::int64_t most) { settings().delay_us = std::max<std::int64_t>(most, 0); }

template <auto Function, typename... Arguments>
auto locked(Arguments... arguments) {
  const std::lock_guard lock(the_lock());
  return Function(arguments...);
}

}  // namespace

extern "C" const Control fake_gpu_control{
    .counters = locked<counters, int>,
    .totals = locked<totals>,
    .calls = locked<call_count, const char*>,
    .reset_counters = locked<reset_counters>,
    .fail = locked<add_failure, const char*>,
    .ignore = locked<add_ignored, const char*>,
    .repair = locked<repair>,
    .set_used_bytes = locked<set_used_bytes, std::int64_t>,
    .set_delay_us = locked<set_delay_us, std::int64_t>,
};

}  // namespace fake_gpu
