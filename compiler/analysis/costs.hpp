// What a task class tells the scheduler: its kernel's name, its costs, and how it uses cores.
#pragma once

#include <string>

#include "syntax/ast.hpp"
#include "syntax/diagnostics.hpp"

namespace furl::compiler {

/// Each is null if the class does not give it.
struct CostFormulas {
  const Expr* flops = nullptr;
  const Expr* core_seconds = nullptr;
  const Expr* gpu_seconds = nullptr;
  const Expr* cores = nullptr;

  [[nodiscard]] bool any() const {
    return flops != nullptr || core_seconds != nullptr || gpu_seconds != nullptr ||
           cores != nullptr;
  }
};

/// None in a file for PaRSEC's interface, whose costs call on its devices.
CostFormulas cost_formulas(const TaskClass& task_class, const Program& program);

/// The `kernel` property, or else the class's name.
std::string kernel_of(const TaskClass& task_class);

/// "fork_join" or "spmd" if the CPU body runs on several cores, and otherwise "none".
std::string parallelism_of(const TaskClass& task_class);

/// Needs the bodies' types.
void check_costs(const TaskClass& task_class, const Program& program, Diagnostics& diagnostics);

}  // namespace furl::compiler
