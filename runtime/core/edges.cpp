// The rare cases of an edge within a rank, which generated code does not inline.
#include <fmt/core.h>

#include <furl/detail/worker.hpp>
#include <furl/error.hpp>

#include "core/formulas.hpp"
#include "core/pool.hpp"

namespace furl::detail {
namespace {

constexpr const char* not_named = "does not name it as an input";

[[noreturn]] void refuse(const TaskClass& type, const Index* key, int flow, const char* problem) {
  const FlowInfo& info = type.info->flows[flow];
  throw Error(fmt::format("it sends to flow {} of {} on line {}, which {}", info.name,
                          core::task_name(*type.info, key), info.line, problem));
}

}  // namespace

Worker::Worker(int rank, int ranks, core::FrameDepot& depot, WaitingTable& table)
    : Scan(rank), frames_(depot), table_(&table), is_destination_(ranks) {}

void Worker::refuse_arrival(int task_class, const Index* key, int flow) const {
  refuse(classes_[task_class], key, flow, not_named);
}

void Worker::refuse_surplus(const TaskClass& type, const Index* key, int flow) {
  refuse(type, key, flow, "already has its input");
}

Index Worker::count_gathered(const TaskClass& type, const Index* key, int flow) {
  const auto task_class = static_cast<int>(&type - type.pool->classes.data());
  const Index inputs =
      core::count_inputs(type.pool->graph, {task_class, {key, key + type.info->parameters}});
  if (inputs == 0) refuse(type, key, flow, not_named);
  return inputs;
}

void Worker::reach_resident(Element& element, Intent intent) {
  classes_->pool->reach_resident(element, intent);
}

}  // namespace furl::detail
