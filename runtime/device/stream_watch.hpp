// Times the tasks on one GPU's streams, for the models and the trace.
#pragma once

#include <string>
#include <vector>

#include <furl/detail/task.hpp>

#include "trace/recorder.hpp"

namespace furl::device {

/// It goes by when the driving thread sees a task begin and end. Tasks that run side by side share
/// the time equally, so that a model says what a task costs the whole GPU.
class StreamWatch {
 public:
  StreamWatch(trace::Recorder* recorder, int gpu, std::string architecture, int streams);

  [[nodiscard]] bool is_running(int stream) const { return lanes_[stream].is_running; }
  void began(int stream);
  /// Leaves the end in the task's `cause`, for its successors.
  void ended(int stream, detail::Task& task);

 private:
  struct Lane {
    trace::Stream* track = nullptr;
    bool is_running = false;
    trace::Ticks began_at = 0;
    double own_seconds = 0;
  };

  void share_out();

  std::string architecture_;
  std::vector<Lane> lanes_;
  std::int64_t shared_until_nanoseconds_ = 0;
};

}  // namespace furl::device
