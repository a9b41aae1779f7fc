// Finds conflicting accesses that nothing orders. It judges by the calls made, not by when the work
// ran, so a race is found on every run. Callers hold the lock.
#pragma once

#include <optional>
#include <string>

#include "core/clock.hpp"
#include "core/region.hpp"

namespace fake_gpu {

struct Access {
  const char* operand;
  Region region;
  bool writes;
};

/// Checks and remembers an access by the current call, which is the last one of `stream` in
/// `clock`.
void record_access(const Access& access, int stream, const Clock& clock);

/// Describes an access to `region` that the host has not seen complete, if there is one.
std::optional<std::string> pending_access(const Region& region);

/// For memory that is freed, whose addresses may come back.
void forget_accesses(const Region& region);

}  // namespace fake_gpu
