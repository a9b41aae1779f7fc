#include "core/pool.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <furl/error.hpp>

#include "core/engine.hpp"
#include "core/worker.hpp"

namespace furl::core {
namespace {

using detail::Task;

// Start-up tasks per class and chunk. A small chunk stays in the cache, but priorities can order
// only the tasks that have been made.
constexpr Index plain_chunk = 256;
constexpr Index prioritised_chunk = 16384;

}  // namespace

Pool::Pool(Engine& owner, const Context& context, detail::Graph compiled, Index base_priority)
    : engine(owner),
      purpose(Purpose::graph),
      graph(std::move(compiled)),
      priority(base_priority),
      classes(graph.info->classes.size()),
      blas_(std::in_place),
      startup_scan_(owner.network().rank()),
      startup_chunk_(plain_chunk) {
  detail::Signature sizes(context, false, true);
  try {
    graph.info->sign(graph.object.get(), sizes);
    for (std::size_t i = 0; i < classes.size(); ++i) {
      const detail::ClassInfo& info = graph.info->classes[i];
      classes[i].info = &info;
      classes[i].pool = this;
      expected += info.count(graph.object.get(), startup_scan_);
      startups_.push_back(info.start(graph.object.get(), startup_scan_));
      if (info.has_priority) startup_chunk_ = prioritised_chunk;
    }
  } catch (...) {
    fail_with_current(fmt::format("cannot start {}", graph.info->name));
  }
  signature = fmt::format("running {}({})", graph.info->name, sizes.text());
}

Pool::Pool(Engine& owner, Purpose why, std::string what)
    : engine(owner),
      purpose(why),
      graph{},
      priority(0),
      signature(std::move(what)),
      startup_scan_(owner.network().rank()) {}

void Pool::add(const Tally& tally) {
  frames_.fetch_add(tally.frames, std::memory_order_relaxed);
  tasks_.fetch_add(tally.tasks, std::memory_order_relaxed);
  hidden_copies_.fetch_add(tally.hidden_copies, std::memory_order_relaxed);
  points_visited_.fetch_add(tally.points_visited, std::memory_order_relaxed);
}

// Every class gives to every chunk: one class's tasks may be of no use without another's.
bool Pool::make_startup_tasks(Worker& worker) {
  bool more = false;
  for (std::size_t i = 0; i < startups_.size(); ++i) {
    for (Index made = 0; made < startup_chunk_ && !startups_[i].done(); ++made) {
      if (const auto* task = startups_[i].next()) {
        worker.add_startup_task(classes[i], task->key, task->priority);
      }
    }
    more = more || !startups_[i].done();
  }
  return more;
}

void Pool::hold_back(detail::TaskClass& type) {
  const std::lock_guard lock(lock_);
  holding_.store(true, std::memory_order_relaxed);
  type.detained.store(true, std::memory_order_relaxed);
}

void Pool::let_go(Worker& worker) {
  std::unique_lock lock(lock_);
  if (has_failed()) return;
  holding_.store(false, std::memory_order_relaxed);
  for (detail::TaskClass& type : classes) type.detained.store(false, std::memory_order_relaxed);
  const detail::TaskList tasks = std::exchange(detained_, {});
  const bool restart = std::exchange(startup_detained_, false);
  lock.unlock();
  worker.requeue(*this, tasks);
  if (restart) engine.queue_startup(*this);
}

bool Pool::detain(Task* task) {
  const std::lock_guard lock(lock_);
  if (!has_failed() && !task->type->detained.load(std::memory_order_relaxed)) return false;
  detained_.append(task);
  return true;
}

bool Pool::detain_startup() {
  if (!has_failed() && !is_holding_back()) return false;
  const std::lock_guard lock(lock_);
  startup_detained_ = has_failed() || is_holding_back();
  return startup_detained_;
}

void Pool::fail(Failure failure, std::exception_ptr cause) {
  const std::lock_guard lock(lock_);
  if (!has_failed() || failure.kind > failure_.kind) {
    failure_ = std::move(failure);
    cause_ = std::move(cause);
  }
  for (detail::TaskClass& type : classes) type.detained.store(true, std::memory_order_relaxed);
  failed_.store(true, std::memory_order_release);
}

void Pool::fail_with_current(const std::string& where) {
  const Network& network = engine.network();
  const std::string rank = network.ranks() > 1 ? fmt::format(" on rank {}", network.rank()) : "";
  fail({Failure::Kind::error, fmt::format("{}{}: {}", where, rank, current_exception_text())},
       std::current_exception());
}

Failure Pool::failure() const {
  const std::lock_guard lock(lock_);
  return failure_;
}

void Pool::discard_leftovers(Worker& worker) {
  std::vector<Task*> leftovers;
  engine.table().sweep(*this, [&](Task& task) {
    leftovers.push_back(&task);
    return true;
  });
  while (!detained_.empty()) leftovers.push_back(detained_.take_first());
  for (Task* const task : leftovers) worker.discard(task);
}

void Pool::finish(Worker& worker, std::optional<std::string> error) {
  if (has_failed()) discard_leftovers(worker);
  startups_.clear();
  blas_.reset();
  engine.retire(*this, {.tasks = tasks_done(),
                        .hidden_copies = hidden_copies_.load(std::memory_order_relaxed),
                        .points_visited = points_visited_.load(std::memory_order_relaxed) +
                                          startup_scan_.take_visited()});
  const std::lock_guard lock(lock_);
  error_ = std::move(error);
  finished_.store(true, std::memory_order_release);
  finishing_.notify_all();  // Under the lock, which the waiter needs before it can destroy us.
}

void Pool::wait() {
  if (link != nullptr) engine.network().attend(*this);
  std::unique_lock lock(lock_);
  finishing_.wait(lock, [&] { return is_finished(); });
}

void Pool::throw_if_failed() const {
  if (has_succeeded()) return;
  if (!cause_) throw Error(*error_);
  try {
    std::rethrow_exception(cause_);
  } catch (...) {
    std::throw_with_nested(Error(*error_));
  }
}

}  // namespace furl::core
