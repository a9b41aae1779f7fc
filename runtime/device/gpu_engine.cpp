// A worker cannot drive the GPUs: one long kernel on every core would leave them idle. So a thread
// of their own takes what the others hand it, polls the events, and releases successors itself.
#include "device/gpu_engine.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "core/engine.hpp"
#include "core/failure.hpp"
#include "core/worker_thread.hpp"
#include "device/bus.hpp"
#include "device/pinned_memory.hpp"
#include "device/router.hpp"

namespace furl::device {
namespace {

using core::Pool;
using Clock = std::chrono::steady_clock;
using std::chrono::microseconds;

// The thread sleeps between polls, so as to leave its core to a worker. It sleeps for a part of the
// time that nothing has happened, which bounds what a late poll adds to a kernel's time.
constexpr microseconds shortest_sleep{5};
constexpr microseconds longest_sleep{200};

// Enough for priorities and locality to choose from.
constexpr Index ample_tasks = 4096;

class GpuEngine final : public core::Devices {
 public:
  GpuEngine(core::Engine& engine, std::vector<Device> devices)
      : engine_(engine),
        devices_(std::move(devices)),
        pinned_(*devices_.front().gpu),
        directory_(devices_, pinned_, [this](const std::string& why) { return fail_pools(why); }),
        router_(engine, devices_, directory_),
        thread_([this] { drive(); }) {}

  ~GpuEngine() override {
    post([&] { is_stopping_ = true; });
    thread_.join();
  }

  [[nodiscard]] int count() const override { return static_cast<int>(devices_.size()); }

  void add_to(Statistics& statistics) override {
    statistics.gpu_tasks += router_.gpu_tasks_run();
    directory_.add_to(statistics);
  }

  data::HostMemory& pinned_memory() override { return pinned_; }
  std::shared_ptr<void> pin(std::span<std::byte> bytes) override { return pinned_.pin(bytes); }

  [[nodiscard]] int cuda_device(int gpu) const override { return devices_[gpu].info.ordinal; }

  std::optional<int> cuda_device_at(const void* address) override {
    return devices_.front().gpu->ordinal_at(address);
  }

  void copy_now(const detail::Element& element, const detail::Copy& host, bool to_gpu) override {
    devices_[element.resident_on].gpu->copy_now(element.extent, element.on_gpu, host, to_gpu);
  }

  void wait_for_program() noexcept override {
    const auto error = core::error_of([&] {
      for (const Device& device : devices_) device.gpu->wait_for_default_stream();
    });
    if (error) directory_.give_up(*error);
  }

  void reach(Pool& pool, detail::Element& element, detail::Intent intent) override {
    directory_.visit(element, pool);
    if (pool.devices != nullptr || intent == detail::Intent::replace) return;
    directory_.lend_to_host(element, intent == detail::Intent::write);
  }

  void open(Pool& pool) override {
    const std::lock_guard lock(lock_);
    if (std::ranges::count(pools_, &pool) == 0) pools_.push_back(&pool);
  }

  void place(detail::TaskList tasks) override {
    post([&] {
      while (!tasks.empty()) ready_.append(tasks.take_first());
    });
  }

  void leave_host(detail::Task& task) override {
    if (router_.leave_host(task)) post([] {});
  }

  void when_on_host(Pool& pool, detail::Handle data, Index priority,
                    std::function<void(const detail::Handle&)> action) override {
    const auto held = std::make_shared<detail::Handle>(std::move(data));
    unsent_bytes_.fetch_add((*held)->extent.bytes(), std::memory_order_relaxed);
    add_chore(
        pool, priority, [this, &pool, held, action = std::move(action)](core::Worker& worker) {
          if (!pool.has_failed() && !directory_.try_bring_to_host(**held)) return false;
          const detail::Handle tile = std::move(*held);  // It must not outlast the pool's activity.
          unsent_bytes_.fetch_sub(tile->extent.bytes(), std::memory_order_relaxed);
          if (!pool.has_failed()) action(tile);
          worker.note_sent();
          return true;
        });
  }

  void queue_startup_later(Pool& pool) override {
    add_chore(pool, std::nullopt, [this, &pool](core::Worker& /*worker*/) {
      // The backlog may be waiting for a nested pool.
      const Index backlog = pool.nest == nullptr ? router_.backlog() : 0;
      if (std::max(backlog, pool.queued_tasks()) >= ample_tasks) return false;
      engine_.queue_startup(pool);
      return true;
    });
  }

  void drain(Pool& pool) override {
    directory_.begin_drain(pool);
    add_chore(pool, pool.priority, [this, &pool](core::Worker& /*worker*/) {
      if (!directory_.try_end_drain(pool)) return false;
      if (!pool.has_residents()) forget(pool);  // Those may yet be sent, or written from afar.
      return true;
    });
  }

  // A wrong graph may have run more tasks after it seemed done, and was drained.
  std::optional<std::string> close(Pool& pool) override {
    if (forget(pool) || pool.has_failed()) directory_.drain_now(pool);
    return pool.has_residents() ? directory_.end_visits(pool) : std::nullopt;
  }

 private:
  template <typename F>
  void post(F change) {
    const std::lock_guard lock(lock_);
    change();
    has_news_ = true;
    news_.notify_one();
  }

  // One without a priority goes aside.
  void add_chore(Pool& pool, std::optional<Index> priority, Chore attempt) {
    pool.add_activity(1);
    Chore chore = [&pool, attempt = std::move(attempt)](core::Worker& worker) {
      try {
        if (!attempt(worker)) return false;
      } catch (...) {
        pool.fail_with_current("cannot move a tile");
      }
      worker.settle(pool);
      return true;
    };
    post([&] { chores_.emplace_back(priority, std::move(chore)); });
  }

  // True if the pool was still open.
  bool forget(Pool& pool) {
    const std::lock_guard lock(lock_);
    return std::erase(pools_, &pool) > 0;
  }

  std::string fail_pools(const std::string& reason) {
    const core::Network& network = engine_.network();
    const std::string rank = network.ranks() > 1 ? fmt::format(" of rank {}", network.rank()) : "";
    std::string text = fmt::format("a GPU{} failed: {}", rank, reason);
    const std::lock_guard lock(lock_);
    for (Pool* const pool : pools_) pool->fail({core::Failure::Kind::error, text});
    return text;
  }

  // False when it is time to stop. Sets `is_new` if anything was handed over.
  bool take_news(std::optional<Clock::duration> sleep, bool& is_new) {
    std::unique_lock lock(lock_);
    if (!sleep) {
      news_.wait(lock, [&] { return has_news_; });
    } else if (*sleep > Clock::duration::zero()) {
      news_.wait_for(lock, *sleep, [&] { return has_news_; });
    }
    if (is_stopping_) return false;
    is_new = std::exchange(has_news_, false);
    const detail::TaskList ready = std::exchange(ready_, {});
    auto chores = std::exchange(chores_, {});
    lock.unlock();
    router_.route(ready);
    Chores& begun = router_.chores();
    for (auto& [priority, chore] : chores) {
      priority ? begun.add(*priority, std::move(chore)) : begun.add_aside(std::move(chore));
    }
    return true;
  }

  void bind_near_gpus() const {
    core::Processors near;
    for (const Device& device : devices_) {
      const core::Processors own =
          nearest_processors(device.info, engine_.placement().processors());
      near.insert(near.end(), own.begin(), own.end());
    }
    core::bind_this_thread(near);
  }

  void drive() {
    core::mark_as_thread_of(engine_);
    bind_near_gpus();
    // Linux would otherwise stretch each sleep by 50 microseconds.
    prctl(PR_SET_TIMERSLACK, 1000);
    Clock::time_point last_event = Clock::now();
    std::optional<Clock::duration> sleep;
    for (bool is_new = false; take_news(sleep, is_new);) {
      // The network's flow control sees a tile only when it has reached the host.
      const bool may_stage =
          unsent_bytes_.load(std::memory_order_relaxed) <= engine_.message_bytes();
      const bool has_advanced = router_.advance(may_stage);
      if (has_advanced || is_new) last_event = Clock::now();
      const Clock::duration quiet = Clock::now() - last_event;
      sleep = has_advanced ? Clock::duration::zero()
                           : std::clamp<Clock::duration>(quiet / 8, shortest_sleep, longest_sleep);
      if (!router_.is_busy() && !directory_.is_busy()) sleep.reset();
    }
  }

  core::Engine& engine_;
  const std::vector<Device> devices_;
  PinnedMemory pinned_;
  Directory directory_;
  Router router_;
  std::atomic<Index> unsent_bytes_{0};  // Relaxed: it only steers.

  // Guards what follows. The directory's lock may be held when it is taken, never the reverse.
  std::mutex lock_;
  std::condition_variable news_;
  bool has_news_ = false;
  bool is_stopping_ = false;
  detail::TaskList ready_;
  std::vector<std::pair<std::optional<Index>, Chore>> chores_;
  std::vector<Pool*> pools_;  ///< Those that may have values on a GPU.

  std::thread thread_;
};

}  // namespace

std::unique_ptr<core::Devices> make_gpu_engine(core::Engine& engine, std::vector<Device> devices) {
  return std::make_unique<GpuEngine>(engine, std::move(devices));
}

}  // namespace furl::device
