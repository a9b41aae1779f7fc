// Nothing records which tasks have run, and a task that has had no input has no frame. So the
// cause is sought in the formulas: an input that its producer does not send, or else a cycle.
#include "core/stall.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <set>

#include "core/engine.hpp"
#include "core/frames.hpp"

namespace furl::core {
namespace {

using Clock = std::chrono::steady_clock;
using Kind = Failure::Kind;

constexpr std::chrono::seconds time_for_each_search{3};
constexpr std::size_t frames_examined = 1000;

// Ends a search from inside the generated loops.
struct Stop {};

class Investigation {
 public:
  explicit Investigation(Pool& pool) : pool_(pool), graph_(pool.graph) {}

  Failure run() {
    const std::vector<WaitingTask> frames = waiting_tasks(pool_, frames_examined);
    search([&] {
      for (const WaitingTask& frame : frames) check_inputs(frame.task);
      for_each_own_task([&](const TaskId& task) { check_inputs(task); });
    });
    search([&] {
      for (const WaitingTask& frame : frames) look_for_cycle(frame.task);
      for_each_own_task([&](const TaskId& task) { look_for_cycle(task); });
    });
    search([&] {
      for (const WaitingTask& frame : frames) name_missing_input(frame);
    });
    if (found_) return *found_;
    if (pool_.is_complete()) return {};
    return {Kind::tasks_missing,
            fmt::format("{}: rank {} ran {} tasks where the graph has {}; do the two ends of each "
                        "edge agree?",
                        graph_.info->file, rank(), pool_.tasks_done(), pool_.expected)};
  }

 private:
  [[nodiscard]] int rank() const { return pool_.engine.network().rank(); }

  void search(const std::function<void()>& steps) {
    if (found_ || pool_.is_complete()) return;
    deadline_ = Clock::now() + time_for_each_search;
    try {
      steps();
    } catch (const Stop&) {
      return;
    }
  }

  void mind_the_time() {
    if (++steps_ % 1024 == 0 && Clock::now() > deadline_) throw Stop{};
  }

  [[noreturn]] void report(Kind kind, const TaskId& task, const Input& input,
                           const std::string& why) {
    found_ = {kind,
              fmt::format("{}:{}: the graph is stuck: {}, {}", graph_.info->file, input.edge.line,
                          waiting_text(graph_, task, input.edge, input.producer.key), why)};
    throw Stop{};
  }

  void for_each_own_task(const std::function<void(const TaskId&)>& visit) {
    for (int type = 0; type < std::ssize(pool_.classes); ++type) {
      for_each_task(graph_, type, [&](int owner, std::span<const Index> key) {
        mind_the_time();
        if (owner == rank()) visit({type, {key.begin(), key.end()}});
      });
    }
  }

  std::vector<Input> inputs_of(const TaskId& task) {
    std::vector<Input> inputs;
    for_each_input(graph_, task, [&](const Edge& edge, std::span<const Index> key) {
      mind_the_time();
      inputs.push_back({edge, {edge.peer_class, {key.begin(), key.end()}}});
    });
    return inputs;
  }

  void check_inputs(const TaskId& task) {
    for (const Input& input : inputs_of(task)) {
      if (!exists(graph_, input.producer)) {
        report(Kind::broken_edge, task, input, "which does not exist");
      }
      bool sent = false;
      for_each_output(graph_, input.producer, [&](const Edge& edge, std::span<const Index> key) {
        mind_the_time();
        sent = sent || (edge.peer_class == task.task_class && edge.peer_flow == input.edge.flow &&
                        edge.flow == input.edge.peer_flow && std::ranges::equal(key, task.key));
      });
      if (sent) continue;
      report(Kind::broken_edge, task, input, unsent_text(graph_, input.edge));
    }
  }

  // Depth first through the inputs, with a stack of our own, as a chain can be very long.
  void look_for_cycle(const TaskId& start) {
    std::vector<std::pair<TaskId, std::vector<Input>>> path;
    std::set<TaskId> on_path;
    const auto descend = [&](const TaskId& task) {
      if (cleared_.contains(task) || !exists(graph_, task)) return;
      on_path.insert(task);
      path.emplace_back(task, inputs_of(task));
    };
    descend(start);
    while (!path.empty()) {
      auto& [task, inputs] = path.back();
      if (inputs.empty()) {
        cleared_.insert(on_path.extract(task));
        path.pop_back();
        continue;
      }
      const Input input = std::move(inputs.back());
      inputs.pop_back();
      if (on_path.contains(input.producer)) {
        report(Kind::cycle, task, input, "which in turn waits for it: the graph has a cycle");
      }
      descend(input.producer);
    }
  }

  void name_missing_input(const WaitingTask& frame) {
    if (const std::optional<Input> input = missing_input(graph_, frame)) {
      report(Kind::task_waiting, frame.task, *input, "or for another of that flow's inputs");
    }
  }

  Pool& pool_;
  const detail::Graph& graph_;
  Clock::time_point deadline_;
  Index steps_ = 0;
  std::set<TaskId> cleared_;
  std::optional<Failure> found_;
};

}  // namespace

void explain_stall(Pool& pool) {
  try {
    pool.fail(pool.feeder != nullptr ? pool.feeder->explain_stall() : Investigation(pool).run());
  } catch (...) {
    pool.fail_with_current(fmt::format("{}: the graph is stuck", pool.graph.info->file));
  }
}

}  // namespace furl::core
