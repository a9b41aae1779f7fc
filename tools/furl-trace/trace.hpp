// A trace in memory, small enough for ten million events.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <utility>

namespace furl::trace_tool {

using Nanoseconds = std::int64_t;

enum class Kind : std::uint8_t { task, finish, member, split, arrival, message, transfer, graph };

struct Slice {
  Nanoseconds start;
  Nanoseconds end;
  Nanoseconds wait;  ///< Since it was made ready. Negative for a start-up task.
  const char* name;
  int from;  ///< The track, of the same rank, on which it was made ready.
  Kind kind;

  /// The name without the parameters.
  [[nodiscard]] std::string_view task_class() const {
    const std::string_view whole = name;
    return whole.substr(0, whole.find('('));
  }
  [[nodiscard]] bool computes() const { return kind == Kind::task || kind == Kind::finish; }
};

struct Track {
  std::string name;
  int order = 0;
  std::deque<Slice> slices;  ///< By their starts.
};

/// A rank and a track's number.
using TrackId = std::pair<int, int>;

struct Trace {
  std::map<TrackId, Track> tracks;
  std::deque<std::string> names;  ///< The slices', many to a string. None has a control character.
};

/// Throws std::runtime_error with what is wrong.
Trace read_trace(const std::string& path);

/// "12.3 ms"
std::string time_text(double nanoseconds);

}  // namespace furl::trace_tool
