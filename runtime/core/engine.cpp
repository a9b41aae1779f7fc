#include "core/engine.hpp"

#include <fmt/format.h>

#include <cstdio>

#include <furl/error.hpp>

#include "core/blas_threads.hpp"
#include "core/exit_status.hpp"
#include "core/policy_queues.hpp"
#include "core/pool.hpp"
#include "core/worker.hpp"
#include "core/worker_thread.hpp"
#include "sched/policies.hpp"
#include "sim/simulator.hpp"

namespace furl::core {
namespace {

constexpr int most_woken_ahead = 8;

bool holds_on_any_rank(Network& network, bool condition) {
  Index any = condition ? 1 : 0;
  network.all_reduce(std::as_writable_bytes(std::span(&any, 1)), Combine::max_index);
  return any != 0;
}

}  // namespace

// Settings and environments may differ, and a rank that gave up alone would leave the rest waiting.
template <typename F>
auto Engine::on_all_ranks(F action) const {
  std::optional<decltype(action())> result;
  share_error(error_of([&] { result = action(); }));
  return std::move(*result);
}

Engine::Engine(std::unique_ptr<Network> network, const Settings& settings)
    : network_(std::move(network)),
      rank_(network_->rank()),
      configuration_(on_all_ranks([&] { return configure(settings); })),
      simulator_(open_simulator()),
      placement_(simulator_ ? Placement{std::vector<Processors>(simulator_->cores())}
                            : place_workers(*network_, configuration_.threads)),
      queues_(on_all_ranks(
          [&] { return make_queues(configuration_.scheduler, threads(), notifier_); })),
      teams_(*this),
      table_(threads()),
      guest_(std::make_unique<Worker>(*this, 0)) {
  if (simulator_) return;
  for (const bool with_gpus : {false, true}) {
    measures_.at(with_gpus ? 1 : 0) =
        configuration_.calibrate ||
        sched::find_policy(configuration_.scheduler, with_gpus).uses_models;
  }
  // A rank that did not check would run its part of a wrong graph.
  if (holds_on_any_rank(*network_, configuration_.check)) checker_ = std::make_unique<Checker>();
  tracer_ = trace::Tracer::open(*this);
  if (tracer_) guest_->record_on(recorder()->arrivals());
  devices_ = open_devices(*this);
  try {
    start_workers();
    if (configuration_.stats) print_placement();
    network_->on_shutdown([this] { leave_network(); });
  } catch (...) {
    stop_workers();
    throw;
  }
}

Engine::~Engine() {
  leave_network();
  stop_workers();
  if (configuration_.stats && tracer_) print_statistics();
}

// It takes the place of the network as well.
std::unique_ptr<sim::Simulator> Engine::open_simulator() {
  if (!holds_on_any_rank(*network_, !configuration_.simulate.empty())) return nullptr;
  if (network_->ranks() > 1) {
    throw Error("a simulation runs in one process; the machine's file says how many nodes it has");
  }
  const Placement real = place_workers(*network_, configuration_.threads);
  auto simulator =
      std::make_unique<sim::Simulator>(configuration_, static_cast<int>(real.workers.size()));
  network_ = simulator->pretended_network();
  return simulator;
}

int Engine::gpus() const {
  if (simulator_) return simulator_->gpus();
  return devices_ ? devices_->count() : 0;
}

model::Models& Engine::models() {
  std::call_once(first_model_, [&] {
    models_ = std::make_unique<model::Models>(model::models_path());
    has_models_.store(true, std::memory_order_release);
  });
  return *models_;
}

void Engine::start_workers() {
  on_all_ranks([&] {
    check_workers();
    for (int i = 0; i < threads(); ++i)
      threads_.emplace_back(run_worker_thread, std::ref(*this), i);
    return true;
  });
}

void Engine::check_workers() const {
  if (threads() > 1 && !configuration_.trust_blas && blas_may_be_unsafe()) {
    throw Error(
        "the serial build of OpenBLAS gives wrong results when several workers call it; use its "
        "pthread build, or FURL_THREADS=1, or FURL_TRUST_BLAS=1 if it was built with USE_LOCKING");
  }
  if (threads() > placement_.cores) {
    fmt::print(stderr,
               "furl: warning: rank {} has {} workers on {} core(s); with mpirun, try "
               "--bind-to none\n",
               network_->rank(), threads(), placement_.cores);
  }
}

void Engine::stop_workers() {
  stopping_.store(true, std::memory_order_release);
  notifier_.wake_all();
  for (std::thread& thread : threads_) thread.join();
  threads_.clear();
}

// A member of a team may add to its track after the pool has ended.
void Engine::write_trace() {
  std::unique_lock lock(lock_);
  pool_ended_.wait(lock, [&] { return running_.empty(); });
  lock.unlock();
  stop_workers();
  tracer_->write();
}

void Engine::leave_network() noexcept {
  if (Feeder* const feeder = feeder_of_this_thread()) {
    wait_in_destructor("an inserter", [&] { feeder->wait(); });
  }
  wait_for_lanes();
  if (std::exchange(has_left_, true)) return;
  if (network_->ranks() > 1) meet_at_end_of_lane();
  if (tracer_) write_trace();
  network_->close();
}

void Engine::refuse_after_shutdown() const {
  if (has_left_) throw Error("a context cannot be used after MPI_Finalize");
}

void Engine::refuse_to_block_a_worker() const {
  if (is_worker_thread_of(*this)) throw Error("a task body must not wait for its own context");
}

std::unique_ptr<Pool> Engine::start(Context& context, detail::Graph graph, Index priority) {
  begin_collective();
  // Workers can wake while we make the pool, unless the calls to wake them would take longer.
  if (threads() <= most_woken_ahead) notifier_.much_work_added();
  auto pool = std::make_unique<Pool>(*this, context, std::move(graph), priority);
  if (simulator_) {
    pool->finish(*guest_, pool->has_failed() ? pool->failure().text : error_of([&] {
      simulator_->run(context, pool->graph, priority);
    }));
    return pool;
  }
  if (checker_) checker_->check(*pool);
  open(*pool);
  offer_startup(*pool, true);
  return pool;
}

// A run that is meant to calibrate stops at a full disk. To any other the models are a mere cache.
void Engine::save_models_before(Pool& pool) {
  if (!has_models_.load(std::memory_order_acquire)) return;
  const std::optional<std::string> error = models_->save_now_and_then();
  if (!error) return;
  configuration_.calibrate ? pool.fail({Failure::Kind::error, *error}) : fail_at_exit(*error);
}

void Engine::open(Pool& pool) {
  save_models_before(pool);
  // Keeps the network from finding the pool idle before its start-up is queued.
  pool.add_activity(1);
  if (network_->ranks() > 1) network_->open(pool);
  note_running(pool);
}

// From here on, other threads know of the pool, and an exception would destroy it under them.
void Engine::note_running(Pool& pool) noexcept try {
  const std::lock_guard lock(lock_);
  if (tracer_ && running_.empty()) tracer_->became_busy();
  running_.push_back(&pool);
  running_count_.store(running_.size(), std::memory_order_relaxed);
  if (is_given_up(pool.lane)) pool.give_up();
} catch (...) {
  end_the_job();
}

std::unique_ptr<Pool> Engine::start_fed(Context& context, detail::Graph graph, Feeder& feeder) {
  refuse_after_shutdown();
  refuse_to_block_a_worker();
  if (simulator_) throw Error("inserted tasks cannot be simulated");
  if (feeder_of_this_thread() != nullptr) {
    throw Error("the context has an inserter already; wait for that one first");
  }
  auto pool = std::make_unique<Pool>(*this, context, std::move(graph), 0, nullptr, &feeder);
  open(*pool);
  const std::lock_guard lock(lock_);
  feeders_.emplace(pool->lane, &feeder);
  return pool;
}

void Engine::forget_feeder(Lane lane) {
  const std::lock_guard lock(lock_);
  feeders_.erase(lane);
}

Feeder* Engine::feeder_of_this_thread() const {
  const std::lock_guard lock(lock_);
  const auto found = feeders_.find(lane_of_this_thread(*network_));
  return found != feeders_.end() ? found->second : nullptr;
}

void Engine::start_nested(Pool& pool) {
  if (checker_) checker_->check(pool);
  pool.add_activity(1);
  offer_startup(pool, true);
}

void Engine::retire(Pool& pool, const Statistics& statistics) {
  const std::lock_guard lock(lock_);
  if (std::erase(running_, &pool) > 0 && running_.empty() && tracer_) tracer_->became_idle();
  running_count_.store(running_.size(), std::memory_order_relaxed);
  statistics_.tasks += statistics.tasks;
  statistics_.nested_tasks += statistics.nested_tasks;
  statistics_.hidden_copies += statistics.hidden_copies;
  statistics_.points_visited += statistics.points_visited;
}

void Engine::fail_running_graphs(const std::string& cause) {
  const std::lock_guard lock(lock_);
  for (Pool* const pool : running_) pool->fail({Failure::Kind::error, cause});
}

void Engine::announce_end(std::atomic<bool>& finished) {
  {
    const std::lock_guard lock(lock_);
    finished.store(true, std::memory_order_release);
  }
  pool_ended_.notify_all();
}

void Engine::wait_for_end(const std::atomic<bool>& finished) {
  std::unique_lock lock(lock_);
  pool_ended_.wait(lock, [&] { return finished.load(std::memory_order_acquire); });
}

void Engine::count_sent(Index tiles, Index bytes) {
  const std::lock_guard lock(lock_);
  statistics_.tiles_sent += tiles;
  statistics_.bytes_sent += bytes;
}

void Engine::queue_startup(Pool& pool) {
  pool.add_activity(1);
  offer_startup(pool, false);
}

void Engine::offer_startup(Pool& pool, bool is_urgent) noexcept try {
  const bool is_for_all = is_urgent && pool.nest == nullptr && pool.expected >= threads();
  {
    const std::lock_guard lock(lock_);
    starting_.insert(is_urgent
                         ? starting_.begin() + new_pools_.fetch_add(1, std::memory_order_relaxed)
                         : starting_.end(),
                     &pool);
    starting_count_.store(starting_.size(), std::memory_order_relaxed);
  }
  is_for_all ? notifier_.much_work_added() : notifier_.work_added();
} catch (...) {
  end_the_job();
}

Pool* Engine::take_startup() {
  if (starting_count_.load(std::memory_order_relaxed) == 0) return nullptr;
  const std::lock_guard lock(lock_);
  if (starting_.empty()) return nullptr;
  Pool* const pool = starting_.front();
  starting_.pop_front();
  if (has_new_pool()) new_pools_.fetch_sub(1, std::memory_order_relaxed);
  starting_count_.store(starting_.size(), std::memory_order_relaxed);
  return pool;
}

void Engine::add_worker(const Worker& worker) {
  const std::lock_guard lock(lock_);
  workers_.push_back(&worker);
}

void Engine::remove_worker(const Worker& worker) {
  const std::lock_guard lock(lock_);
  std::erase(workers_, &worker);
}

Statistics Engine::statistics() const {
  std::unique_lock lock(lock_);
  Statistics all = statistics_;
  lock.unlock();
  if (devices_) devices_->add_to(all);
  return all;
}

Progress Engine::progress() const {
  const std::lock_guard lock(lock_);
  Progress sum;
  for (const Pool* const pool : running_) {
    sum.done += pool->tasks_done();
    sum.total += pool->expected;
  }
  return sum;
}

}  // namespace furl::core
