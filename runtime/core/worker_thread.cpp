#include "core/worker_thread.hpp"

#include <chrono>
#include <thread>

#include <furl/detail/drop_in.hpp>

#include "core/blas_threads.hpp"
#include "core/engine.hpp"
#include "core/steal_throttle.hpp"
#include "core/worker.hpp"

namespace furl::core {
namespace {

using detail::Task;
using Clock = std::chrono::steady_clock;
using std::chrono::microseconds;

// A search outlasts the gaps in and between small graphs, since waking a worker whose core has gone
// to sleep takes tens of microseconds. While messages may come it lasts longer still, because they
// wake nobody: once all workers are parked, the network's own thread polls.
constexpr microseconds search_time{500};
constexpr microseconds polling_search_time{2000};
// After this a searcher yields, in case another thread or rank is waiting for its core. It does
// so at once when the last pool has ended, for the thread that waited for it.
constexpr microseconds busy_search_time{10};
// Between tasks, polling more often than this would show in the cost of small ones.
constexpr microseconds polling_period{20};

thread_local const Engine* engine_of_this_thread = nullptr;

class WorkerThread {
 public:
  WorkerThread(Engine& engine, int index)
      : engine_(engine),
        network_(engine.network()),
        notifier_(engine.notifier()),
        queues_(engine.queues()),
        teams_(engine.teams()),
        worker_(engine, index),
        throttle_(engine.race()),
        index_(index),
        has_peers_(network_.ranks() > 1) {}

  void run() {
    worker_.adopt_this_thread();
    engine_.add_worker(worker_);
    if (engine_.recorder() != nullptr) worker_.record_on(engine_.recorder()->worker(index_));
    while (!engine_.is_stopping()) {
      run_from(next_task());
      if (!teams_.is_called(index_)) continue;
      worker_.leave();
      teams_.serve(index_);
    }
    worker_.leave();
    engine_.remove_worker(worker_);
  }

 private:
  void run_from(Task* task) {
    while (task != nullptr) {
      task = worker_.execute(task);
      const Index steps = worker_.steps();
      if (throttle_.has_ended_lap(steps)) throttle_.end_lap(steps, Clock::now());
      if (has_peers_) poll_between_tasks();
      if (engine_.has_new_pool()) task = start_new_pool(task);
      if (teams_.is_called(index_)) return put_back(task);
      if (task == nullptr) task = find_own_task();
    }
  }

  void put_back(Task* task) {
    if (task == nullptr) return;
    detail::TaskList list;
    list.append(task);
    queues_.push(index_, list, false);
    notifier_.work_added();
  }

  Task* find_own_task() {
    for (;;) {
      if (Task* const task = queues_.pop(index_)) return task;
      Pool* const starting = engine_.take_startup();
      if (starting == nullptr) return nullptr;
      if (Task* const task = worker_.start_up(*starting)) return task;
    }
  }

  Task* steal() {
    Task* const stolen = queues_.steal(index_);
    if (stolen != nullptr) throttle_.stole(worker_.steps(), Clock::now());
    return stolen;
  }

  // Otherwise a long graph would keep a later, perhaps more urgent one from even being seen.
  Task* start_new_pool(Task* next) {
    Pool* const starting = engine_.take_startup();
    if (starting == nullptr) return next;
    put_back(next);
    return worker_.start_up(*starting);
  }

  [[nodiscard]] bool is_wanted_elsewhere() const {
    return engine_.is_stopping() || teams_.is_called(index_);
  }

  // Null when the engine stops, or a team calls.
  Task* next_task() {
    if (is_wanted_elsewhere()) return nullptr;
    if (Task* const task = find_own_task()) return task;
    notifier_.start_search();
    Task* task = nullptr;
    while (task == nullptr && !is_wanted_elsewhere()) {
      task = search();
      if (task == nullptr && !is_wanted_elsewhere()) task = park();
    }
    notifier_.end_search();
    return task;
  }

  Task* search() {
    Clock::time_point since = Clock::now();
    throttle_.ran_out_of_work(worker_.steps(), since);
    for (;;) {
      worker_.leave();
      if (teams_.is_called(index_)) return nullptr;
      const bool had_news = has_peers_ && network_.progress(index_);
      if (Task* const task = find_own_task()) return task;
      const Clock::time_point now = Clock::now();
      if (had_news) since = now;
      const bool may_steal = throttle_.may_steal(now);
      if (Task* const task = may_steal ? steal() : nullptr) return task;
      const bool polls = has_peers_ && network_.wants_polling();
      const Clock::duration idle = now - since;
      if (may_steal && idle > (polls ? polling_search_time : search_time)) return nullptr;
      const bool yields = idle > busy_search_time || !engine_.has_running_pool();
      yields ? std::this_thread::yield() : detail::pause_briefly();
    }
  }

  Task* park() {
    const Notifier::Ticket ticket = notifier_.prepare_to_park();
    Task* task = find_own_task();
    if (task == nullptr) task = steal();
    if (task == nullptr && !is_wanted_elsewhere()) {
      worker_.leave();
      notifier_.park(ticket);
    }
    notifier_.unpark();
    return task;
  }

  void poll_between_tasks() {
    if (!worker_.take_sent()) {
      const Clock::time_point now = Clock::now();
      if (now - last_poll_ < polling_period) return;
      last_poll_ = now;
    }
    network_.progress(index_);
  }

  Engine& engine_;
  Network& network_;
  Notifier& notifier_;
  sched::Queues& queues_;
  Teams& teams_;
  Worker worker_;
  StealThrottle throttle_;
  const int index_;
  const bool has_peers_;
  Clock::time_point last_poll_;
};

}  // namespace

void run_worker_thread(Engine& engine, int index) {
  mark_as_thread_of(engine);
  bind_this_thread(engine.placement().workers[index]);
  use_one_blas_thread_here();
  WorkerThread(engine, index).run();
}

void mark_as_thread_of(const Engine& engine) { engine_of_this_thread = &engine; }

bool is_worker_thread_of(const Engine& engine) { return engine_of_this_thread == &engine; }

}  // namespace furl::core

bool furl::detail::is_furls_thread() { return core::engine_of_this_thread != nullptr; }
