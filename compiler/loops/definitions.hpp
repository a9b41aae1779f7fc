// The ranges that define the tasks of a statement.
#pragma once

#include "loops/statements.hpp"

namespace furl::compiler::loops {

/// The values of each variable. A class needs a parameter, and has no guard, so there may be one
/// range more: it is `1 .. 1` for each task, and empty where the others give too many.
std::vector<Expr> ranges_of(const Statement& statement, NestModel& model);

/// Whether a set of tasks that comes from no loops is simple enough for one class.
bool has_short_ranges(const Statement& statement, NestModel& model);

}  // namespace furl::compiler::loops
