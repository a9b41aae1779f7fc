#include "core/nest.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include <furl/error.hpp>

#include "core/engine.hpp"
#include "core/frame_job.hpp"
#include "core/pool.hpp"
#include "core/worker.hpp"

namespace furl::core {
namespace {

using detail::Task;

Index entries_of(Task& task) {
  Index entries = 0;
  for (const detail::Handle& slot : task.slots()) {
    if (slot) entries += slot->extent.rows * slot->extent.columns;
  }
  return entries;
}

// A graph that runs itself, perhaps through others, on tiles that are no smaller would never end.
bool is_getting_smaller(Task& task) {
  for (const Nest* nest = task.type->pool->nest; nest != nullptr;) {
    Task& ancestor = nest->parent();
    if (ancestor.type->info == task.type->info) return entries_of(task) < entries_of(ancestor);
    nest = ancestor.type->pool->nest;
  }
  return true;
}

// From the first byte to just past the last, of a tile that has entries.
auto addresses_of(const detail::Extent& extent, const detail::Copy& memory) {
  const auto first = reinterpret_cast<std::uintptr_t>(memory.data);
  const Index entries = (extent.columns - 1) * memory.ld + extent.rows;
  return std::pair(first, first + static_cast<std::uintptr_t>(entries * extent.entry_bytes));
}

}  // namespace

bool may_split(Task& task) {
  const Pool& pool = *task.type->pool;
  const Configuration& configuration = pool.engine.configuration();
  if (task.type->info->steps->recursive_body == nullptr) return false;
  if (configuration.splitting == Splitting::never) return false;
  if (!is_getting_smaller(task)) return false;
  return std::ranges::any_of(task.slots(), [&](const detail::Handle& slot) {
    return slot && std::max(slot->extent.rows, slot->extent.columns) > configuration.inner_tile;
  });
}

bool splits_among_idle_cores(Task& task) {
  const Engine& engine = task.type->pool->engine;
  return may_split(task) &&
         (engine.threads() > 1 || engine.configuration().splitting == Splitting::always);
}

// With a task in the queue for every core, none will idle before this one ends, if they are alike.
bool should_split(Task& task) {
  const Pool& pool = *task.type->pool;
  return splits_among_idle_cores(task) &&
         (pool.engine.configuration().splitting == Splitting::always ||
          pool.queued_tasks() < pool.engine.threads());
}

// Only beside GPUs does a policy weigh the task as a whole.
Nest::Nest(Task& parent) : parent_(parent), outer_(*parent.type->pool) {
  if (outer_.is_measured && outer_.engine.gpus() > 0) work_ = work_of(parent);
}

Nest::~Nest() = default;

Index Nest::inner_tile() const { return outer_.engine.configuration().inner_tile; }
Context& Nest::context() const { return *outer_.context; }

// Other memory may be gone when the graphs run, or have a newer value on a GPU.
void Nest::check(const detail::Split& split) const {
  const auto part = addresses_of(split.whole, split.memory);
  const auto holds_it = [&](const detail::Handle& slot) {
    if (!slot) return false;
    const auto [first, end] = addresses_of(slot->extent, slot->host);
    return first <= part.first && part.second <= end;
  };
  if (split.whole.bytes() == 0 || std::ranges::any_of(parent_.slots(), holds_it)) return;
  throw Error(
      "split() takes one of the task's tiles or a part of one; for scratch, add a WRITE flow");
}

void Nest::check_body() const {
  if (!kept_.empty() && graphs_.empty())
    throw Error("its RECURSIVE body splits a tile but runs no graph");
}

bool Nest::shares_its_tiles() const {
  const auto shares = [](const detail::FlowInfo& flow) { return flow.writes && flow.in_place; };
  return std::ranges::any_of(parent_.type->info->flows, shares) ||
         (outer_.nest != nullptr && outer_.nest->shares_its_tiles());
}

void Nest::note_end() {
  Engine& engine = outer_.engine;
  if (engine.recorder() != nullptr) {
    engine.recorder()->add_split(
        {trace::Kind::split, name_of(parent_), parent_of(outer_), began_ticks_, trace::now(), 0});
  }
  if (!work_ || outer_.has_failed()) return;
  const auto nanoseconds = static_cast<double>(trace::steady_nanoseconds() - began_nanoseconds_);
  engine.models().record(*work_, model::split_among(engine.threads()), 1e-9 * nanoseconds);
}

void Nest::go_on(std::unique_ptr<Nest> nest, int worker) noexcept {
  Task& parent = nest->parent_;
  Pool& outer = nest->outer_;
  Engine& engine = outer.engine;
  if (nest->running_ && nest->running_->has_failed()) {
    outer.fail_like(*nest->running_, task_failed(parent));
  }
  if (engine.recorder() != nullptr) {
    nest->cause_ = engine.recorder()->worker(worker).cause_at(trace::now());
  }
  if (!outer.has_failed() && nest->started_ < nest->graphs_.size()) {
    nest->running_ =
        std::make_unique<Pool>(engine, *outer.context, std::move(nest->graphs_[nest->started_++]),
                               parent.priority, nest.get());
    return engine.start_nested(*nest.release()->running_);
  }
  nest->note_end();
  parent.cause = nest->cause_;
  nest.reset();
  parent.missing = Task::executed;
  detail::TaskList again;
  again.append(&parent);
  outer.count_queued(1);
  engine.queues().push(worker, again, false);
  engine.notifier().work_added();
}

}  // namespace furl::core
