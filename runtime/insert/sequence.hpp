// The calls of an Inserter, in the order in which the program makes them.
#pragma once

#include <list>
#include <optional>

#include <furl/insert.hpp>

#include "core/feeder.hpp"
#include "insert/messages.hpp"
#include "insert/partition.hpp"
#include "insert/reductions.hpp"

namespace furl::insert {

class Sequence;

/// A tile that the program has acquired.
struct Hold {
  Sequence* sequence;
  std::string tile;
  Node* gate = nullptr;  ///< Keeps later users waiting. Null once it is lifted.
  std::shared_ptr<Cell> copy{};
  const detail::Datum* datum = nullptr;
};

class Sequence final : private core::Feeder {
 public:
  Sequence(Context& context, Index window);
  ~Sequence();

  void insert(const TaskOptions& options, const detail::BodyType& body_type, void* body,
              std::span<const detail::Argument> arguments);
  void broadcast(const detail::TileName& tile, std::optional<std::span<const int>> ranks,
                 std::optional<Broadcast> shape);
  void forget(const detail::TileName& tile);
  /// Null if this rank does not have the tile.
  Hold* acquire(const detail::Argument& use);
  void release(Hold& hold) noexcept;
  std::shared_ptr<Partition> partition(const detail::TileName& tile, Index rows, Index columns);
  void join(const std::shared_ptr<Partition>& partition);
  NodeRef start_message(const detail::Argument& tile, const detail::Envelope& envelope);
  void wait_for_message(const NodeRef& ending);
  bool has_ended(const NodeRef& ending);
  void wait() override;

 private:
  using Arguments = std::span<const detail::Argument>;

  /// All that a task does to one tile.
  struct TileUse {
    Place* place;
    const detail::Argument* argument;  ///< The first that names it.
    detail::Mode mode;
    NodeRef checked{};  ///< Done when FURL_CHECK has found our copy current.
  };

  void attach(core::Pool& pool) override { execution_.open(pool); }
  void feed(core::Worker& worker) override { execution_.feed(worker); }
  void note_progress() override { execution_.turn().check(); }
  [[nodiscard]] Index tasks_between_reports() const override { return tasks_between_reports_; }
  [[nodiscard]] bool is_complete() const override;
  [[nodiscard]] Index errands_done() const override { return execution_.errands_done(); }
  core::Failure explain_stall() override;
  void note_failure() override { execution_.turn().revoke(); }
  void note_end() override { execution_.turn().note_end(); }
  void meet() override;

  template <typename F>
  void step(F action);
  template <typename F>
  void step_with_room(F action);
  [[noreturn]] void end_and_throw();
  void wait_for(const NodeRef& node);

  [[nodiscard]] int runner_of(const TaskOptions& options, Arguments arguments) const;
  bool find_plain_places(Arguments arguments);
  void pass_by(Arguments arguments, int runner);
  Draft draft(const TaskOptions& options, const detail::BodyType& body_type, void* body);
  void insert_slowly(const TaskOptions& options, const detail::BodyType& body_type, void* body,
                     Arguments arguments, int runner);
  NodeRef prepare(Place& place, const detail::Argument& argument, detail::Mode use, int runner,
                  std::string_view task);
  void follow_up(Place& place, detail::Mode use, int runner, std::string_view task);
  /// Throws unless tasks may use the tile now.
  Place& place_of(const detail::TileName& name);
  /// The same, with its reduction folded.
  Place& settled_place_of(const detail::TileName& name);

  Context& context_;
  const int rank_;
  const int ranks_;
  const Index tasks_between_reports_;
  std::atomic<bool> is_complete_{false};

  alignas(detail::cache_line_bytes) Index inserted_ = 0;
  // For the task at hand: each argument's place, and the distinct ones among them.
  std::vector<Place*> used_;
  std::vector<TileUse> tiles_;
  Places places_;
  std::list<Hold> holds_;
  Execution execution_;
  Transfers transfers_;
  Copies copies_;
  Reductions reductions_;
  Messages messages_;
  std::unique_ptr<core::Pool> pool_;
};

}  // namespace furl::insert
