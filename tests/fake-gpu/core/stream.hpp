// Streams, each a thread that runs its operations in order, late. Callers hold the lock, which the
// functions that wait give up meanwhile.
#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <random>

#include "core/call.hpp"
#include "core/clock.hpp"
#include "core/operation.hpp"

namespace fake_gpu {

class Stream : public std::enable_shared_from_this<Stream> {
 public:
  explicit Stream(int device);

  int device() const { return device_; }
  int number() const { return number_; }
  /// All that the next operation will come after.
  const Clock& clock() const { return clock_; }

  void order_after(const Clock& other) { merge(clock_, other); }
  /// Reports a violation if the operation races with an earlier one.
  void enqueue(Operation operation);
  /// Lets the thread end once its work is done.
  void close();

 private:
  struct Queued {
    Operation operation;
    Clock after;
    std::int64_t position;
    bool doomed;
  };

  void run_queue();
  void run(Queued queued, std::unique_lock<std::mutex>& lock);
  std::chrono::microseconds next_delay();

  int device_;
  int number_;
  Clock clock_;
  std::deque<Queued> queue_;
  std::condition_variable queue_changed_;
  std::minstd_rand random_;
  bool started_ = false;
  bool closed_ = false;
};

/// Blocks until that work has run. It orders nothing: for waits that CUDA does not promise.
void wait_for(const Clock& clock);
/// Blocks likewise, and orders all later work after it. Refuses the call on a sticky error.
void synchronize(const Clock& clock);

/// The sticky error, if any. It then waits for all streams, so nothing touches memory afterwards.
cudaError_t report_ruin();
/// The sticky error, if a call has already returned it.
cudaError_t reported_ruin();
/// Waits for all streams and clears the sticky error.
void repair_streams();

}  // namespace fake_gpu
