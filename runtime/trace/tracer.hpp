// Records a context's run, and at its end brings all ranks' records into one trace.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "trace/recorder.hpp"
#include "trace/trace_file.hpp"

namespace furl::core {
class Engine;
}

namespace furl::trace {

class Tracer {
 public:
  /// Null if no rank wants a trace, and this one no statistics. Collective.
  static std::unique_ptr<Tracer> open(core::Engine& engine);

  /// With an empty path it only keeps totals. Collective if it has one.
  Tracer(core::Engine& engine, const std::string& path);

  Recorder& recorder() { return *recorder_; }

  // Under the engine's lock: when its first graph starts, and when none is left.
  void became_busy() { busy_since_ = now(); }
  void became_idle() { busy_ticks_ += now() - busy_since_; }

  // Once no graph runs.
  /// Collective. A failure fails the program at its exit.
  void write();
  [[nodiscard]] std::string summary() const;

 private:
  /// One moment, by this rank's ticks and by the first rank's clock.
  struct Moment {
    Ticks ticks;
    std::int64_t nanoseconds;
  };

  [[nodiscard]] Moment synchronise() const;
  std::optional<std::string> send_events(const Timeline& timeline, TraceFile::Addition* output);
  void relay_events_of(int rank, TraceFile::Addition* output) const;

  const core::Engine& engine_;
  std::string path_;
  std::optional<TraceFile> file_;  ///< On the first rank.
  std::optional<Spool> spool_;
  std::optional<Recorder> recorder_;
  int first_track_ = 0;
  const Moment made_{now(), steady_nanoseconds()};  ///< By our own clock.
  Moment opened_{};
  Ticks busy_since_ = 0;
  Ticks busy_ticks_ = 0;
};

}  // namespace furl::trace
