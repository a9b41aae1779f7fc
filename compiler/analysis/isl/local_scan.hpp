// Loops that visit one rank's share of a set of tasks without visiting the rest.
//
// isl inverts the affinity: the outer loops run over the collection's indices, and the inner ones
// over the tasks placed on that element. The grid stays out of isl, where `i mod P` would not be
// affine; the outer loops ask the collection for its next local index instead.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "syntax/ast.hpp"

namespace furl::compiler {

/// A statement of the loop nest. Its expressions are C++.
struct ScanNode {
  enum class Kind {
    loop,        ///< `variable` from `first` to `last` by `step`
    local_loop,  ///< the same, over this rank's indices in `dimension` of the collection
    branch,      ///< `condition`, with `otherwise`
    if_local,    ///< if this rank owns the element whose indices are `values`
    point,       ///< `values` has one entry for each variable of the scan
  };

  Kind kind = Kind::point;
  std::string variable{};
  std::string first{};
  std::string last{};
  std::string step = "1";
  int dimension = 0;
  std::string condition{};
  std::vector<std::string> values{};
  std::vector<ScanNode> body{};
  std::vector<ScanNode> otherwise{};
};

struct LocalScan {
  std::vector<ScanNode> nodes;
  bool checks_owner = false;  ///< Otherwise some points may be another rank's.
};

/// How the generated code spells things.
struct ScanSpelling {
  /// For an expression that does not depend on the scan's variables.
  std::function<std::string(const Expr&)> expression;
  /// A name like `hint` that nothing else in scope has.
  std::function<std::string(const std::string& hint)> variable;
  std::string helpers;  ///< The namespace of lesser(), greater() and floor_divide().
};

// Each gives nothing if the loops' bounds are not affine, or cost isl too much.

/// The class's tasks, in no particular order. The variables are its ranged definitions.
std::optional<LocalScan> scan_tasks(const Program& program, const TaskClass& task_class,
                                    const ScanSpelling& spelling);

/// At least the tasks that wait for no other, as near to the order of the definitions as can be.
std::optional<LocalScan> scan_startup(const Program& program, const TaskClass& task_class,
                                      const ScanSpelling& spelling);

/// The targets of an output. The variables are `indices` and then the ranges among its arguments.
std::optional<LocalScan> scan_targets(const Program& program, const BracketIndices& indices,
                                      const Endpoint& target, const ScanSpelling& spelling);

}  // namespace furl::compiler
