#include "core/clock.hpp"

#include <algorithm>
#include <vector>

#include "core/settings.hpp"

namespace fake_gpu {
namespace {

struct Progress {
  std::int64_t enqueued = 0;
  std::int64_t complete = 0;
  std::int64_t observed = 0;
};

std::vector<Progress>& streams() { return immortal<std::vector<Progress>>(); }

}  // namespace

int new_stream_number() {
  streams().emplace_back();
  return static_cast<int>(streams().size()) - 1;
}

std::int64_t next_position(int stream) { return ++streams()[stream].enqueued; }

void mark_complete(int stream, std::int64_t position) { streams()[stream].complete = position; }

void merge(Clock& clock, const Clock& other) {
  for (const auto& [stream, position] : other) clock[stream] = std::max(clock[stream], position);
  std::erase_if(clock,
                [](const auto& entry) { return entry.second <= streams()[entry.first].observed; });
}

bool is_complete(const Clock& clock) {
  return std::ranges::all_of(
      clock, [](const auto& entry) { return entry.second <= streams()[entry.first].complete; });
}

void observe(const Clock& clock) {
  for (const auto& [stream, position] : clock) {
    streams()[stream].observed = std::max(streams()[stream].observed, position);
  }
}

bool comes_before(int stream, std::int64_t position, const Clock& clock) {
  if (position <= streams()[stream].observed) return true;
  const auto entry = clock.find(stream);
  return entry != clock.end() && position <= entry->second;
}

Clock unobserved_work() {
  Clock clock;
  for (int stream = 0; stream < std::ssize(streams()); ++stream) {
    const Progress& progress = streams()[stream];
    if (progress.observed < progress.enqueued) clock[stream] = progress.enqueued;
  }
  return clock;
}

}  // namespace fake_gpu
