#include "device/stream_watch.hpp"

#include <algorithm>

#include "core/engine.hpp"
#include "core/frame_job.hpp"
#include "core/worker.hpp"

namespace furl::device {

StreamWatch::StreamWatch(trace::Recorder* recorder, int gpu, std::string architecture, int streams)
    : architecture_(std::move(architecture)), lanes_(streams) {
  for (int stream = 0; recorder != nullptr && stream < streams; ++stream) {
    lanes_[stream].track = &recorder->gpu_stream(gpu, stream);
  }
}

void StreamWatch::share_out() {
  const std::int64_t now = trace::steady_nanoseconds();
  const double seconds =
      1e-9 * static_cast<double>(now - std::exchange(shared_until_nanoseconds_, now));
  const auto running = static_cast<double>(std::ranges::count_if(lanes_, &Lane::is_running));
  for (Lane& lane : lanes_) lane.own_seconds += lane.is_running ? seconds / running : 0;
}

void StreamWatch::began(int stream) {
  share_out();
  lanes_[stream] = {lanes_[stream].track, true, trace::now(), 0};
}

void StreamWatch::ended(int stream, detail::Task& task) {
  Lane& lane = lanes_[stream];
  // One that came and went between two polls has no time of its own to learn from.
  const bool was_seen = lane.is_running;
  if (!was_seen) began(stream);
  share_out();
  lane.is_running = false;
  const core::Pool& pool = *task.type->pool;
  if (lane.track != nullptr) {
    const trace::Ticks end = trace::now();
    lane.track->add({trace::Kind::task, core::name_of(task), core::parent_of(pool), lane.began_at,
                     end, task.cause});
    task.cause = lane.track->cause_at(end);
  }
  if (!was_seen || !pool.is_measured || pool.has_failed()) return;
  try {
    pool.engine.models().record(core::work_of(task), architecture_, lane.own_seconds);
  } catch (...) {
    core::Worker::fail(task);
  }
}

}  // namespace furl::device
