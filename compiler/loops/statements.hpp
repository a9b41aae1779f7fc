// The calls of a nest as sets of tasks, with the tiles that they use.
#pragma once

#include "loops/nest_model.hpp"

namespace furl::compiler::loops {

/// Throws what `step` throws, but for isl's failures, which become a Nest::Refusal at `location`.
template <typename Step>
void attempt(const NestModel& model, const Location& location, const Step& step) {
  const char* const reason = "the formulas here are too intricate for exact dataflow analysis";
  model.start_step();
  try {
    step();
  } catch (const TooIntricate&) {
    throw Nest::Refusal{location, reason};
  } catch (const isl::exception&) {
    throw Nest::Refusal{location, reason};
  }
}

/// Becomes a flow. A call that is given one tile twice has one use of it.
struct Use {
  int collection;
  std::vector<Expr> indices;
  bool is_written;
  std::string name;  ///< As the callee has it, if it does.
  Location location;
  isl::map tiles;    ///< From each task.
  isl::set takes;    ///< The tasks that get the tile from its collection.
  isl::set returns;  ///< Those that write it back.
};

/// Becomes a task class.
struct Statement {
  const Nest::Call* call;  ///< Null for a class that only reads a collection for others.
  Location location;
  Names variables;
  isl::set tasks;
  std::vector<Use> uses{};
  std::vector<int> use_of_argument{};  ///< -1 for what is not a tile.
  int home = 0;                        ///< The use whose tile says where a task runs.
};

/// One for each call that can happen. Throws Nest::Refusal.
std::vector<Statement> statements_of(const Nest& nest, NestModel& model);

}  // namespace furl::compiler::loops
