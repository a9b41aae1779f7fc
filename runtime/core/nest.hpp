// A task that has been split, while its nested graphs run.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <furl/detail/task.hpp>
#include <furl/nested.hpp>

#include "model/work.hpp"
#include "trace/clock.hpp"

namespace furl::core {

class Pool;

/// Whether to run the RECURSIVE body of a task that has its data, rather than its CPU body.
bool should_split(detail::Task& task);
/// Whether its size and the settings allow that at all.
bool may_split(detail::Task& task);
/// Whether it would be, if the cores had nothing else to do.
bool splits_among_idle_cores(detail::Task& task);

/// The parent keeps its frame, its holds and one unit of its pool's activity throughout.
class Nest final : public Nested {
 public:
  explicit Nest(detail::Task& parent);
  ~Nest();

  [[nodiscard]] Index inner_tile() const override;
  [[nodiscard]] detail::Task& parent() const { return parent_; }
  /// Whether other tasks may be writing parts of its tiles, which a copy from a GPU would undo.
  [[nodiscard]] bool shares_its_tiles() const;

  /// What the start-up tasks of its current graph waited for, in a trace.
  [[nodiscard]] std::uint64_t cause() const { return cause_; }

  /// Throws if the body has prepared work and then left it undone.
  void check_body() const;

  /// Called after the body and after each graph, by `worker`. Starts the next graph, which then
  /// owns the nest, or else queues the parent again as Task::executed.
  static void go_on(std::unique_ptr<Nest> nest, int worker) noexcept;

 private:
  void note_end();

  [[nodiscard]] Context& context() const override;
  void check(const detail::Split& split) const override;
  void keep(detail::Object object) override { kept_.push_back(std::move(object)); }
  void add(detail::Graph graph) override { graphs_.push_back(std::move(graph)); }

  detail::Task& parent_;
  Pool& outer_;
  std::vector<detail::Object> kept_;
  std::vector<detail::Graph> graphs_;
  std::size_t started_ = 0;
  std::unique_ptr<Pool> running_;
  std::uint64_t cause_ = 0;
  std::optional<model::Work> work_;  ///< Set if it is timed for the models.
  const trace::Ticks began_ticks_ = trace::now();
  const std::int64_t began_nanoseconds_ = trace::steady_nanoseconds();
};

}  // namespace furl::core
