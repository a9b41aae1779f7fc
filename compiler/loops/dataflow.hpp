// Finds the task that last wrote each tile that a task uses.
//
// Those are the only edges. A task that overwrites a tile need not wait for the readers of the old
// value, since the runtime gives it a copy while they hold that.
#pragma once

#include "loops/statements.hpp"

namespace furl::compiler::loops {

/// Places in Dataflow::statements, and among the uses of that statement.
struct UseId {
  int statement;
  int use;

  bool operator==(const UseId&) const = default;
};

struct Link {
  UseId from;
  UseId to;
  isl::map sources;  ///< From each receiver to its sender. It is not empty.
};

struct Dataflow {
  /// The calls, and then the classes that read collections for them. The variables of those are a
  /// tile's indices, and have no names yet.
  std::vector<Statement> statements;
  std::vector<Link> links;
};

/// Throws Nest::Refusal.
Dataflow find_dataflow(std::vector<Statement> statements, NestModel& model);

}  // namespace furl::compiler::loops
