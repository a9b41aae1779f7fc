#include "core/nest.hpp"

#include <algorithm>

#include "core/engine.hpp"
#include "core/pool.hpp"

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

}  // namespace

bool may_split(Task& task) {
  const Pool& pool = *task.type->pool;
  const Configuration& configuration = pool.engine.configuration();
  if (task.type->info->steps->recursive_body == nullptr) return false;
  if (configuration.splitting == Splitting::never) return false;
  // A graph that runs itself on tiles that are no smaller would never end.
  if (pool.nest != nullptr && pool.graph.info == pool.nest->parent().type->pool->graph.info &&
      entries_of(task) >= entries_of(pool.nest->parent())) {
    return false;
  }
  return std::ranges::any_of(task.slots(), [&](const detail::Handle& slot) {
    return slot && std::max(slot->extent.rows, slot->extent.columns) > configuration.inner_tile;
  });
}

// With a task in the queue for every core, none will idle before this one ends, if they are alike.
bool should_split(Task& task) {
  if (!may_split(task)) return false;
  const Pool& pool = *task.type->pool;
  if (pool.engine.configuration().splitting == Splitting::always) return true;
  return pool.engine.threads() > 1 && pool.queued_tasks() < pool.engine.threads();
}

Nest::Nest(Task& parent) : parent_(parent), outer_(*parent.type->pool) {}
Nest::~Nest() = default;

Index Nest::inner_tile() const { return outer_.engine.configuration().inner_tile; }
Context& Nest::context() const { return *outer_.context; }

bool Nest::shares_its_tiles() const {
  const auto shares = [](const detail::FlowInfo& flow) { return flow.writes && flow.in_place; };
  return std::ranges::any_of(parent_.type->info->flows, shares) ||
         (outer_.nest != nullptr && outer_.nest->shares_its_tiles());
}

void Nest::go_on(std::unique_ptr<Nest> nest, int worker) noexcept {
  Task& parent = nest->parent_;
  Pool& outer = nest->outer_;
  Engine& engine = outer.engine;
  if (nest->running_ && nest->running_->has_failed()) {
    outer.fail_like(*nest->running_, task_failed(parent));
  }
  if (!outer.has_failed() && nest->started_ < nest->graphs_.size()) {
    nest->running_ =
        std::make_unique<Pool>(engine, *outer.context, std::move(nest->graphs_[nest->started_++]),
                               parent.priority, nest.get());
    return engine.start_nested(*nest.release()->running_);
  }
  nest.reset();
  parent.missing = Task::executed;
  detail::TaskList again;
  again.append(&parent);
  outer.count_queued(1);
  engine.policy().push(worker, again, false);
  engine.notifier().work_added();
}

}  // namespace furl::core
