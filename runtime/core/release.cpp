// The parts of detail::Worker that generated code does not inline.
#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include <furl/detail/worker.hpp>
#include <furl/error.hpp>

#include "core/formulas.hpp"
#include "core/pool.hpp"
#include "core/waiting_table.hpp"

namespace furl::detail {
namespace {

[[noreturn]] void refuse(const TaskClass& type, const Index* key, int flow, const char* problem) {
  const FlowInfo& info = type.info->flows[flow];
  throw Error(fmt::format("it sends to flow {} of {} on line {}, which {}", info.name,
                          core::task_name(*type.info, key), info.line, problem));
}

// False if the flow already has all that it waits for.
bool store_input(Task& task, int flow, Handle& data, Index flow_inputs) {
  const ClassInfo& info = *task.type->info;
  if (flow >= info.data_flows) return ++task.signals(info.parameters)[flow] <= flow_inputs;
  Handle& slot = task.data(info.parameters)[flow];
  if (slot) return false;
  slot = std::move(data);
  return true;
}

}  // namespace

Worker::Worker(int rank, int ranks, core::FrameDepot& depot, core::WaitingTable& table)
    : Scan(rank), frames_(depot), table_(&table), is_destination_(ranks) {}

void Worker::refuse_arrival(const TaskClass& type, const Index* key, int flow) {
  refuse(type, key, flow, "waits for no task there");
}

Task* Worker::meet(TaskClass& type, const Index* key, int flow, Handle& data, Index inputs,
                   Index flow_inputs) {
  const std::uint64_t hash = core::WaitingTable::hash(type, key);
  core::WaitingTable::Shard& shard = table_->shard_of(hash);
  std::unique_lock lock(shard.lock);
  Task** const link = shard.find(hash, type, key);
  Task* task = *link;
  const bool is_new = task == nullptr;
  if (is_new) {
    if (inputs == uncounted) inputs = core::count_inputs(type, key);
    if (inputs == 0) refuse_arrival(type, key, flow);
    task = make_task(type, key, type.info->parameters, type.info->flows.size());
    task->missing = inputs;
  }
  if (!store_input(*task, flow, data, flow_inputs)) {
    refuse(type, key, flow, "already has its input");
  }
  if (--task->missing > 0) {
    if (is_new) shard.add(link, task, hash);
    return nullptr;
  }
  if (!is_new) shard.remove(link);
  lock.unlock();
  return make_ready(task);
}

Task* Worker::arrive_at_gather(int task_class, const Index* key, int flow, Handle data) {
  return meet(classes_[task_class], key, flow, data, uncounted, uncounted);
}

void Worker::add_destination(int owner, const Handle& data) {
  if (destinations_.empty()) outgoing_ = data.share();
  destinations_.push_back(owner);
  is_destination_[owner] = 1;
}

void Worker::send_to_destinations(const Task& task, int flow) {
  task.type->pool->link->send(task, flow, outgoing_, destinations_);
  sent_ = true;
  forget_sends();
}

bool Worker::lands_here(int owner, int output, const Handle& data) {
  if (is_mine(owner)) return true;
  const bool is_noted = std::ranges::any_of(write_backs_, [&](const WriteBack& noted) {
    return noted.owner == owner && noted.output == output;
  });
  if (!is_receiving_ && !is_noted) write_backs_.push_back({owner, output, data.share()});
  return false;
}

bool Worker::send_write_backs(Task& task) {
  core::Link& link = *task.type->pool->link;
  task.missing = std::ssize(write_backs_);
  for (const WriteBack& noted : write_backs_) {
    link.write_back(task, noted.output, noted.data, noted.owner);
  }
  sent_ = true;
  write_backs_.clear();
  return true;
}

void Worker::forget_sends() {
  for (const int rank : destinations_) is_destination_[rank] = 0;
  destinations_.clear();
  outgoing_.reset();
  write_backs_.clear();
}

}  // namespace furl::detail
