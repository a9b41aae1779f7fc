// The tasks of a checked graph, on all ranks, by number.
#pragma once

#include <string>
#include <vector>

#include "core/check_keys.hpp"
#include "core/formulas.hpp"

namespace furl::core::check {

/// Thrown for a wrong graph.
struct Fault {
  int line;
  std::string text;
};

/// Thrown for a graph that may be right but cannot be unrolled.
struct Unchecked {
  std::string reason;
};

/// Throws Unchecked if `count` of `what` would take more than a gigabyte or so.
void limit(std::size_t count, std::size_t most, const char* what);

class Tasks {
 public:
  /// Throws a Fault if a task is defined twice.
  explicit Tasks(const detail::Graph& unrolled);

  const detail::Graph& graph;

  [[nodiscard]] Id size() const { return static_cast<Id>(owners_.size()); }
  [[nodiscard]] TaskView operator[](Id task) const;
  /// Or `none`.
  [[nodiscard]] Id find(TaskView task) const;
  [[nodiscard]] int owner(Id task) const { return owners_[task]; }
  [[nodiscard]] int class_of(Id task) const;
  [[nodiscard]] const detail::ClassInfo& info(Id task) const {
    return graph.info->classes[class_of(task)];
  }
  [[nodiscard]] std::string name(Id task) const { return task_name(graph, (*this)[task]); }

  /// A formula that throws is a Fault.
  void ask(Id task, Question question, const Visitors& visitors) const;

 private:
  void list(int task_class, const TaskVisitor& visit) const;

  std::vector<KeyTable> keys_;  ///< By class.
  std::vector<Id> firsts_;      ///< By class.
  std::vector<int> owners_;
};

}  // namespace furl::core::check
