// The faults that a test asks for with --fail and --ignore. Callers hold the lock.
#pragma once

#include <string>
#include <string_view>

namespace fake_gpu {

/// `what` is NAME, NAME:NTH or NAME:every, and NAME is a function or "async".
void add_failure(const std::string& what);
/// `what` is "event-waits", "event-queries", or "write-back" with an optional :NTH or :every.
void add_ignored(const std::string& what);
void clear_faults();

/// Each counts one occurrence of `name`, and says whether that one is struck.
bool fails_now(std::string_view name);
bool ignored_now(std::string_view name);

}  // namespace fake_gpu
