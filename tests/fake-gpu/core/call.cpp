#include "core/call.hpp"

#include <cstdio>
#include <map>

#include "core/faults.hpp"
#include "core/report.hpp"
#include "core/settings.hpp"
#include "core/stream.hpp"

namespace fake_gpu {
namespace {

using CallCounts = std::map<std::string_view, std::int64_t>;

thread_local Call this_call;

cudaError_t fitting_error(std::string_view name) {
  const auto has = [&](std::string_view part) { return name.find(part) != name.npos; };
  if (has("Malloc") || has("Alloc") || has("HostRegister") || has("Create")) {
    return cudaErrorMemoryAllocation;
  }
  if (has("Memset")) return cudaErrorInvalidValue;
  if (has("Launch")) return cudaErrorLaunchOutOfResources;
  if (has("GetDeviceCount")) return cudaErrorInsufficientDriver;
  return cudaErrorUnknown;
}

}  // namespace

std::mutex& the_lock() {
  static std::mutex lock;
  return lock;
}

const Call& current_call() { return this_call; }

cudaError_t serve(std::string_view name, WhenRuined when_ruined,
                  const std::function<void()>& body) {
  if (name.ends_with("_v2")) name.remove_suffix(3);
  const std::lock_guard lock(the_lock());
  this_call = {name, ++immortal<CallCounts>()[name]};
  if (fails_now(name)) return fitting_error(name);
  if (device_count() == 0) return cudaErrorNoDevice;
  const cudaError_t sticky = when_ruined == WhenRuined::succeeds ? cudaSuccess : report_ruin();
  if (sticky != cudaSuccess && when_ruined == WhenRuined::fails) return sticky;
  try {
    body();
  } catch (const Refusal& refusal) {
    if (!refusal.reason.empty()) {
      fmt::print(stderr, "fake-gpu: {} is refused: {}\n", name, refusal.reason);
    }
    return refusal.status;
  }
  return sticky;
}

std::int64_t call_count(std::string_view name) {
  if (name.ends_with("_v2")) name.remove_suffix(3);
  const auto& counts = immortal<CallCounts>();
  const auto entry = counts.find(name);
  return entry == counts.end() ? 0 : entry->second;
}

void reset_call_counts() { immortal<CallCounts>().clear(); }

}  // namespace fake_gpu
