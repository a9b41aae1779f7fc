// All that the core knows of inserted tasks. See insert/.
#pragma once

#include <furl/tile.hpp>

#include "core/failure.hpp"

namespace furl::core {

class Pool;
class Worker;

/// Gives a pool its tasks while it runs, in place of formulas. It holds a unit of the pool's
/// activity whenever the program could add more.
class Feeder {
 public:
  /// From the pool's constructor, and so before any other call.
  virtual void attach(Pool& pool) = 0;

  // For workers, several at a time.
  /// Makes the frames of the tasks that were ready when they were inserted.
  virtual void feed(Worker& worker) = 0;
  /// A worker has added to the pool's tally.
  virtual void note_progress() = 0;
  [[nodiscard]] virtual Index tasks_between_reports() const = 0;

  // For whoever ends the pool.
  [[nodiscard]] virtual bool is_complete() const = 0;
  /// Those of the pool's finished tasks that were not the program's.
  [[nodiscard]] virtual Index errands_done() const = 0;
  /// For a pool that is stuck on all ranks.
  virtual Failure explain_stall() = 0;
  /// Lets a failed pool fall idle, if the program is busy elsewhere.
  virtual void note_failure() = 0;
  virtual void note_end() = 0;

  // For the program's thread.
  /// Returns once all ranks have called it. This precedes any other collective call, in which a
  /// rank that never comes because it is stuck here would go unnoticed.
  virtual void meet() = 0;
  virtual void wait() = 0;

 protected:
  ~Feeder() = default;
};

}  // namespace furl::core
