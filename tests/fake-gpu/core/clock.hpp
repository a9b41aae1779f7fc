// Vector clocks over streams: what an operation comes after. Callers hold the lock.
#pragma once

#include <cstdint>
#include <map>

namespace fake_gpu {

/// For some streams, how many of their operations come before a point. Work that the host has seen
/// complete comes before everything enqueued later, so clocks leave it out and stay short.
using Clock = std::map<int, std::int64_t>;

/// Starts the history of a new stream, and returns its number. Numbers are not reused.
int new_stream_number();
/// The position, from 1, of one more operation on that stream.
std::int64_t next_position(int stream);
void mark_complete(int stream, std::int64_t position);

void merge(Clock& clock, const Clock& other);
/// Whether all that work has really run.
bool is_complete(const Clock& clock);
/// Notes that the host has been told of the completion of all that work.
void observe(const Clock& clock);
/// Whether an operation is certain to end before one that waits for `clock` starts.
bool comes_before(int stream, std::int64_t position, const Clock& clock);

/// All work enqueued so far that the host has not seen complete, on any stream, even destroyed.
Clock unobserved_work();

}  // namespace fake_gpu
