// What every entry point of the three libraries does around its own work.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <functional>
#include <mutex>
#include <string_view>

namespace fake_gpu {

/// "The lock". It guards all of the double's state, and is never held while a stream does work.
std::mutex& the_lock();

struct Call {
  std::string_view name;
  std::int64_t number = 0;  ///< Among the calls of that name, as --fail counts them.
};

/// The call that this thread is in.
const Call& current_call();

/// What a call does once a sticky error has ruined the process.
enum class WhenRuined {
  fails,
  succeeds,
  releases,  ///< Returns the error but still frees its object, so that tests can look for leaks.
};

/// Counts the call, injects a failure if one is due, and runs `body` under the lock. Returns the
/// status of the Refusal that it throws, if any. `name` must be a literal.
cudaError_t serve(std::string_view name, WhenRuined when_ruined, const std::function<void()>& body);

/// Callers hold the lock.
std::int64_t call_count(std::string_view name);
void reset_call_counts();

}  // namespace fake_gpu
