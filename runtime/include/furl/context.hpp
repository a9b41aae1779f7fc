// A set of ranks and their workers, on which graphs run.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <furl/detail/graph.hpp>
#include <furl/pending.hpp>
#include <furl/settings.hpp>
#include <furl/taskpool.hpp>
#include <furl/tile.hpp>

namespace furl {

namespace core {
class Engine;
}

/// An MPI communicator, without mpi.h. See <furl/mpi.hpp>.
struct Communicator {
  int fortran_handle;
};

enum class Reduction { sum, min, max };

/// What this rank has done, over the taskpools that have ended.
struct Statistics {
  Index tasks = 0;           ///< Without the nested ones.
  Index gpu_tasks = 0;       ///< Those of `tasks` that ran on a GPU.
  Index nested_tasks = 0;    ///< Of the graphs that RECURSIVE bodies ran.
  Index hidden_copies = 0;   ///< Made because a writer was not a tile's only holder.
  Index points_visited = 0;  ///< Steps taken through the graph's index spaces.
  Index tiles_sent = 0;
  Index bytes_sent = 0;
  Index tiles_to_gpus = 0;  ///< From the host.
  Index tiles_from_gpus = 0;
  Index tiles_between_gpus = 0;
};

/// This rank's tasks in the taskpools that are running.
struct Progress {
  Index done = 0;
  Index total = 0;
};

/// "Collective" means that all ranks of the context make the call, in the same order among its
/// collective calls, and from one thread at a time. Ranks that disagree get an Error, not a hang.
/// Each action of async() has an order of its own. Creating and destroying a context are
/// collective.
class Context {
 public:
  /// Spans MPI_COMM_WORLD if MPI is initialised or a launcher started the process, and then
  /// initialises MPI if need be. Otherwise it has one rank and leaves MPI alone.
  explicit Context(const Settings& settings = {});
  explicit Context(Communicator communicator, const Settings& settings = {});
  explicit Context(std::unique_ptr<core::Engine> engine);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  [[nodiscard]] int rank() const;
  [[nodiscard]] int ranks() const;
  [[nodiscard]] int threads() const;
  /// The GPUs that this rank uses.
  [[nodiscard]] int gpus() const;
  /// Whether Settings::simulate is in force. Then this is rank 0 of the described machine, and
  /// graphs compute nothing.
  [[nodiscard]] bool is_simulated() const;
  /// For each worker, the processors it is bound to, numbered as the operating system does.
  [[nodiscard]] std::vector<std::vector<int>> worker_processors() const;
  [[nodiscard]] Statistics statistics() const;
  /// May be called from any thread.
  [[nodiscard]] Progress progress() const;

  /// Starts a graph made by furlc and returns at once. `priority` is added to its tasks'.
  /// Collective.
  template <typename G>
  Taskpool start(const G& graph, Index priority = 0) {
    return start_graph(furl_instantiate(graph), priority);
  }

  /// Starts a graph and waits for it. Collective.
  template <typename G>
  void run(const G& graph) {
    start(graph).wait();
  }

  /// Calls `action()` on a thread of its own and returns at once: the asynchronous form of anything
  /// collective. The action's collective calls are matched only with those of the same action on
  /// the other ranks, so the caller may go on with its own. Collective.
  template <typename F>
  auto async(F action) {
    using Started = Pending<std::remove_cv_t<std::invoke_result_t<F&>>>;
    const auto result = std::make_shared<typename Started::Result>();
    return Started(result, start_action(Started::storing_in(result, std::move(action))));
  }

  /// These let a program combine results whether or not it runs under MPI. All are collective.
  void barrier();
  void all_reduce(std::span<Index> values, Reduction reduction);
  void all_reduce(std::span<double> values, Reduction reduction);
  void broadcast(std::span<std::byte> bytes, int root);
  /// Calls `action`. If it throws on any rank, every rank throws an Error with that text.
  void fail_together(const std::function<void()>& action);

  /// For Furl's own use.
  [[nodiscard]] core::Engine& engine() const { return *engine_; }

 private:
  Taskpool start_graph(detail::Graph graph, Index priority);
  detail::StartedAction start_action(std::function<void()> action);

  std::unique_ptr<core::Engine> engine_;
};

}  // namespace furl
