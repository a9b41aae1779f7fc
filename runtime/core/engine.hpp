// The state behind a Context.
#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include <furl/context.hpp>
#include <furl/detail/waiting_table.hpp>

#include "core/check.hpp"
#include "core/configuration.hpp"
#include "core/devices.hpp"
#include "core/feeder.hpp"
#include "core/frame_depot.hpp"
#include "core/network.hpp"
#include "core/notifier.hpp"
#include "core/placement.hpp"
#include "core/status_signal.hpp"
#include "core/steal_throttle.hpp"
#include "core/teams.hpp"
#include "model/models.hpp"
#include "sched/queues.hpp"
#include "trace/tracer.hpp"

namespace furl::sim {
class Simulator;
}

namespace furl::core {

class Worker;

class Engine {
 public:
  /// Collective, as is the destructor.
  Engine(std::unique_ptr<Network> network, const Settings& settings);
  ~Engine();

  [[nodiscard]] Network& network() const { return *network_; }
  [[nodiscard]] const Configuration& configuration() const { return configuration_; }
  [[nodiscard]] const Placement& placement() const { return placement_; }
  [[nodiscard]] int threads() const { return static_cast<int>(placement_.workers.size()); }
  [[nodiscard]] Index message_bytes() const {
    return configuration_.message_bytes.value_or((Index{64} << 20) * threads());
  }
  [[nodiscard]] sched::Queues& queues() const { return *queues_; }
  Teams& teams() { return teams_; }
  [[nodiscard]] int gpus() const;
  [[nodiscard]] bool is_simulated() const { return simulator_ != nullptr; }
  /// They are read when first asked for.
  model::Models& models();
  /// Whether tasks are timed for the models, in a pool that uses GPUs or in one that does not.
  [[nodiscard]] bool measures(bool with_gpus) const { return measures_[with_gpus ? 1 : 0]; }
  /// Null without a trace or statistics.
  [[nodiscard]] trace::Recorder* recorder() const {
    return tracer_ ? &tracer_->recorder() : nullptr;
  }
  /// Null if this rank uses no GPU.
  [[nodiscard]] Devices* devices() const { return devices_.get(); }
  FrameDepot& depot() { return depot_; }
  detail::WaitingTable& table() { return table_; }
  Notifier& notifier() { return notifier_; }
  StealThrottle::Race& race() { return race_; }
  /// For the one thread at a time that drives the network.
  [[nodiscard]] Worker& guest() const { return *guest_; }
  [[nodiscard]] bool is_stopping() const { return stopping_.load(std::memory_order_acquire); }

  std::unique_ptr<Pool> start(Context& context, detail::Graph graph, Index priority);
  void start_nested(Pool& pool);
  /// The pool's first unit of activity is the feeder's. A lane has one such pool at a time.
  std::unique_ptr<Pool> start_fed(Context& context, detail::Graph graph, Feeder& feeder);
  void forget_feeder(Lane lane);
  /// Ranks make the matrices of a lane in one order, so all get the same answer.
  std::size_t identify_matrix();
  [[nodiscard]] bool checks_graphs() const { return checker_ != nullptr; }
  /// Forgets a pool that has ended, and adds up what it did.
  void retire(Pool& pool, const Statistics& statistics);
  [[nodiscard]] bool has_running_pool() const {
    return running_count_.load(std::memory_order_relaxed) > 0;
  }
  void fail_running_graphs(const std::string& cause);
  /// Sets a pool's flag and wakes its waiter. The signal is ours and not the pool's, so that it can
  /// be given after the lock is dropped: by then the waiter may have destroyed the pool.
  void announce_end(std::atomic<bool>& finished);
  void wait_for_end(const std::atomic<bool>& finished);
  void count_sent(Index tiles, Index bytes);

  /// Offers the pool's next chunk of start-up tasks to the workers.
  void queue_startup(Pool& pool);
  /// The same with a unit of activity that the caller has. Busy workers take it too if `is_urgent`.
  void offer_startup(Pool& pool, bool is_urgent) noexcept;
  Pool* take_startup();
  /// Whether take_startup() would give a pool's first chunk, which should not wait for idle
  /// workers.
  [[nodiscard]] bool has_new_pool() const { return new_pools_.load(std::memory_order_relaxed) > 0; }

  /// Returns once every rank has come to do `what`, and throws if one came for something else.
  /// After it, the network's collectives cannot hang on a mismatch.
  void meet(const std::string& what);
  /// The text of the first rank that gives one. Unguarded, like the network's collectives. A rank
  /// that threw half way would leave the others waiting.
  [[nodiscard]] std::optional<std::string> first_given(
      const std::optional<std::string>& text) const noexcept;
  /// Throws on every rank if `error` is set on any. Unguarded too.
  void share_error(const std::optional<std::string>& error) const;
  /// Throws if the caller could never be answered, being one of our own workers.
  void refuse_to_block_a_worker() const;

  /// A lane for an action, which may use it once `announcement` has succeeded. Collective.
  Lane open_lane(Pool& announcement);
  /// Fails the lane's graphs, both those that run and those to come.
  void give_up_lane(Lane lane);
  /// Returns once every rank has come to the end of the calling thread's lane. Until then it keeps
  /// meeting the others' calls, each of which fails. The result has what they failed with.
  std::vector<std::string> meet_at_end_of_lane();
  /// The engine may be destroyed as soon as this has returned.
  void close_lane(Lane lane);
  void wait_for_lanes();

  /// So that SIGUSR1 can say what it is running.
  void add_worker(const Worker& worker);
  void remove_worker(const Worker& worker);

  [[nodiscard]] Statistics statistics() const;
  [[nodiscard]] Progress progress() const;

 private:
  struct OpenLane {
    Lane parent;  ///< In which its action was started.
    bool is_given_up;
  };

  /// Needs `lock_`.
  [[nodiscard]] bool is_given_up(Lane lane) const;
  template <typename F>
  auto on_all_ranks(F action) const;
  std::unique_ptr<sim::Simulator> open_simulator();
  void start_workers();
  void check_workers() const;
  void stop_workers();
  void write_trace();
  void save_models_before(Pool& pool);
  void open(Pool& pool);
  void note_running(Pool& pool) noexcept;
  void attend(Pool& meeting);
  // status.cpp
  void print_placement() const;
  void print_statistics() const;
  void print_status() const;

  [[nodiscard]] Feeder* feeder_of_this_thread() const;
  void begin_collective() const;
  void refuse_after_shutdown() const;
  void leave_network() noexcept;

  std::unique_ptr<Network> network_;
  const int rank_;
  Configuration configuration_;
  std::unique_ptr<sim::Simulator> simulator_;  ///< If set, no worker runs.
  Placement placement_;
  Notifier notifier_;
  std::unique_ptr<sched::Queues> queues_;
  Teams teams_;
  std::array<bool, 2> measures_{};
  std::once_flag first_model_;
  std::unique_ptr<model::Models> models_;
  std::atomic<bool> has_models_{false};  ///< Released once they are read.
  std::unique_ptr<trace::Tracer> tracer_;
  FrameDepot depot_;
  detail::WaitingTable table_;
  StealThrottle::Race race_;
  std::unique_ptr<Worker> guest_;
  std::unique_ptr<Checker> checker_;  ///< Null unless graphs are to be checked.
  bool has_left_ = false;

  // The lock guards the pools, lanes and statistics. The counts are written under it, and spare
  // workers the lock when there is nothing to take. Relaxed: the notifier's fences order them.
  mutable std::mutex lock_;
  std::vector<Pool*> running_;
  std::atomic<std::size_t> running_count_{0};
  std::vector<Pool*> meetings_;
  std::vector<const Worker*> workers_;
  std::deque<Pool*> starting_;
  std::atomic<std::size_t> starting_count_{0};
  Statistics statistics_;
  std::map<Lane, OpenLane> lanes_;  ///< All but the main one.
  std::map<Lane, Feeder*> feeders_;
  std::map<Lane, Index> matrices_made_;
  std::condition_variable lane_closed_;
  std::condition_variable pool_ended_;

  // Read after every task, so away from what is written for every chunk.
  alignas(detail::cache_line_bytes) std::atomic<int> new_pools_{0};  ///< The first in starting_.
  std::atomic<bool> stopping_{false};
  std::vector<std::thread> threads_;
  // Last, since their threads use the rest.
  std::unique_ptr<Devices> devices_;
  StatusSignal status_signal_{[this] { print_status(); }};
};

}  // namespace furl::core
