#include "core/check_tasks.hpp"

#include <fmt/core.h>

#include <furl/error.hpp>

#include "core/failure.hpp"

namespace furl::core::check {
namespace {

constexpr std::size_t most_tasks = 20'000'000;
constexpr std::size_t most_flows = std::numeric_limits<std::uint16_t>::max();

}  // namespace

void limit(std::size_t count, std::size_t most, const char* what) {
  if (count > most) throw Unchecked{fmt::format("it has more than {} {}", most, what)};
}

// Counting comes first, so that a graph that is too large takes no memory.
Tasks::Tasks(const detail::Graph& unrolled) : graph(unrolled) {
  const std::span classes = graph.info->classes;
  std::size_t total = 0;
  for (int type = 0; type < std::ssize(classes); ++type) {
    limit(classes[type].flows.size(), most_flows, "flows in a class");
    firsts_.push_back(static_cast<Id>(total));
    list(type, [&](int /*owner*/, KeyTable::Key /*key*/) { limit(++total, most_tasks, "tasks"); });
  }
  firsts_.push_back(static_cast<Id>(total));
  owners_.reserve(total);
  for (int type = 0; type < std::ssize(classes); ++type) {
    KeyTable& keys =
        keys_.emplace_back(classes[type].parameters, firsts_[type + 1] - firsts_[type]);
    list(type, [&](int owner, KeyTable::Key key) {
      owners_.push_back(owner);
      if (keys.add(key).second) return;
      throw Fault{classes[type].line,
                  fmt::format("{} is defined twice", task_name(graph, {type, key}))};
    });
    if (size() == firsts_[type + 1]) continue;
    throw Fault{classes[type].line,
                fmt::format("the tasks of {} differ each time that they are listed; C++ in a "
                            "formula must be pure",
                            classes[type].name)};
  }
}

void Tasks::list(int task_class, const TaskVisitor& visit) const {
  try {
    for_each_task(graph, task_class, visit);
  } catch (const Error& error) {
    const detail::ClassInfo& type = graph.info->classes[task_class];
    throw Fault{type.line, fmt::format("in listing the tasks of {}: {}", type.name, error.what())};
  }
}

int Tasks::class_of(Id task) const {
  return static_cast<int>(std::ranges::upper_bound(firsts_, task) - firsts_.begin()) - 1;
}

TaskView Tasks::operator[](Id task) const {
  const int type = class_of(task);
  return {type, keys_[type].key(task - firsts_[type])};
}

Id Tasks::find(TaskView task) const {
  const Id within = keys_[task.task_class].find(task.key);
  return within == none ? none : firsts_[task.task_class] + within;
}

void Tasks::ask(Id task, Question question, const Visitors& visitors) const {
  try {
    core::ask(graph, (*this)[task], question, visitors);
  } catch (const Error& error) {
    throw Fault{info(task).line, fmt::format("in the {} of {}: {}",
                                             question == Question::inputs ? "inputs" : "outputs",
                                             name(task), error.what())};
  }
}

}  // namespace furl::core::check
