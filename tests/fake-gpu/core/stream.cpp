#include "core/stream.hpp"

#include <cstdlib>
#include <thread>

#include "core/device.hpp"
#include "core/faults.hpp"
#include "core/report.hpp"

namespace fake_gpu {
namespace {

struct AllStreams {
  // Work must not run on into the destruction of the program's statics and of OpenBLAS.
  AllStreams() {
    std::atexit([] {
      const std::lock_guard lock(the_lock());
      wait_for(unobserved_work());
    });
  }

  std::condition_variable progressed;
  cudaError_t sticky = cudaSuccess;
  bool sticky_reported = false;
};

AllStreams& all() { return immortal<AllStreams>(); }

void drain() {
  const Clock everything = unobserved_work();
  wait_for(everything);
  observe(everything);
}

}  // namespace

Stream::Stream(int device) : device_(device), number_(new_stream_number()) {
  std::seed_seq seeds{settings().seed, static_cast<std::uint64_t>(number_)};
  random_.seed(seeds);
}

void Stream::enqueue(Operation operation) {
  Clock after = clock_;
  const std::int64_t position = next_position(number_);
  merge(clock_, {{number_, position}});
  for (const Access& access : operation.accesses) record_access(access, number_, clock_);
  device_state(device_).streams_used.insert(number_);
  queue_.push_back({std::move(operation), std::move(after), position, fails_now("async")});
  queue_changed_.notify_one();
  if (std::exchange(started_, true)) return;
  all();  // The wait at exit must be registered before there is a thread to wait for.
  std::thread([self = shared_from_this()] { self->run_queue(); }).detach();
}

void Stream::close() {
  closed_ = true;
  queue_changed_.notify_one();
}

void Stream::run_queue() {
  std::unique_lock lock(the_lock());
  while (true) {
    queue_changed_.wait(lock, [this] { return closed_ || !queue_.empty(); });
    if (queue_.empty()) return;
    Queued next = std::move(queue_.front());
    queue_.pop_front();
    const std::int64_t position = next.position;
    run(std::move(next), lock);
    mark_complete(number_, position);
    all().progressed.notify_all();
  }
}

void Stream::run(Queued queued, std::unique_lock<std::mutex>& lock) {
  wait_for(queued.after);
  if (all().sticky != cudaSuccess) return;
  const auto delay = next_delay();
  lock.unlock();
  std::this_thread::sleep_for(delay);
  if (!queued.doomed) {
    const Operation operation = std::move(queued.operation);
    for (const auto& [allocation, region] : operation.device_regions) {
      allocation->poison_if_fresh(region);
    }
    operation.work();
  }
  lock.lock();
  if (queued.doomed) all().sticky = cudaErrorIllegalAddress;
}

// Half of the operations run at once, because a program can also be wrong about early work.
std::chrono::microseconds Stream::next_delay() {
  const std::int64_t most = settings().delay_us;
  const std::int64_t drawn = std::uniform_int_distribution<std::int64_t>(-most, most)(random_);
  return std::chrono::microseconds(std::max<std::int64_t>(drawn, 0));
}

void wait_for(const Clock& clock) {
  std::unique_lock lock(the_lock(), std::adopt_lock);
  // A copy, since other threads may add to a stream's or an event's clock meanwhile.
  all().progressed.wait(lock, [awaited = clock] { return is_complete(awaited); });
  lock.release();
}

void synchronize(const Clock& clock) {
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): `clock` may change in the wait.
  const Clock awaited = clock;
  wait_for(awaited);
  if (const cudaError_t sticky = report_ruin(); sticky != cudaSuccess) throw Refusal{sticky};
  observe(awaited);
}

cudaError_t report_ruin() {
  const cudaError_t sticky = all().sticky;
  if (sticky == cudaSuccess) return sticky;
  all().sticky_reported = true;
  drain();
  return sticky;
}

cudaError_t reported_ruin() { return all().sticky_reported ? all().sticky : cudaSuccess; }

void repair_streams() {
  drain();
  all().sticky = cudaSuccess;
  all().sticky_reported = false;
}

}  // namespace fake_gpu
