#include "core/pool.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <furl/error.hpp>

#include "core/engine.hpp"
#include "core/nest.hpp"
#include "core/worker.hpp"

namespace furl::core {
namespace {

using detail::Task;

// Start-up tasks per class and chunk. A small chunk stays in the cache, but priorities can order
// only the tasks that have been made.
constexpr Index plain_chunk = 256;
constexpr Index prioritised_chunk = 16384;

// A task is split because the cores were chosen for it, so its parts stay there unless they cannot
// or the graph says otherwise.
bool wants_gpus(const detail::ClassInfo& info, bool is_nested) {
  const detail::Steps* const steps = info.steps;
  if (steps == nullptr || steps->cuda_body == nullptr) return false;
  return !is_nested || steps->device != nullptr || steps->cpu_body == nullptr;
}

bool shares_cores(const detail::ClassInfo& info) {
  return info.steps != nullptr && (info.steps->recursive_body != nullptr ||
                                   info.steps->parallelism != detail::Parallelism::none);
}

}  // namespace

Pool::Pool(Engine& owner, Context& users, detail::Graph compiled, Index base_priority, Nest* within,
           Feeder* fed_by)
    : engine(owner),
      context(&users),
      nest(within),
      feeder(fed_by),
      purpose(Purpose::graph),
      lane(lane_of_this_thread(owner.network())),
      graph(std::move(compiled)),
      priority(base_priority),
      classes(graph.info->classes.size()),
      startup_scan_(owner.network().rank()),
      startup_chunk_(plain_chunk) {
  if (engine.recorder() != nullptr) began_at_ = trace::now();
  if (nest == nullptr) blas_.emplace();
  try {
    sign();
    prepare_classes();
  } catch (...) {
    fail_with_current(fmt::format("cannot start {}", graph.info->name));
  }
  is_measured = engine.measures(devices != nullptr);
  is_watched = is_measured || engine.recorder() != nullptr;
  if (devices == nullptr) return;
  counts_queued_ = true;
  devices->open(*this);
}

void Pool::sign() {
  const auto error_with = [&](detail::Signature& sizes) -> std::exception_ptr {
    try {
      graph.info->sign(graph.object.get(), sizes);
      return nullptr;
    } catch (...) {
      return std::current_exception();
    }
  };
  detail::Signature silent(*context, true, false);
  if (nest != nullptr && !error_with(silent)) return;
  detail::Signature sizes(*context, nest != nullptr, true);
  const std::exception_ptr error = error_with(sizes);
  signature = fmt::format("running {}({})", graph.info->name, sizes.text());
  if (error) std::rethrow_exception(error);
}

void Pool::prepare_classes() {
  if (feeder != nullptr) {  // It fills in its classes as they come, and any may want a GPU.
    devices = engine.devices();
    return feeder->attach(*this);
  }
  startups_.reserve(classes.size());
  const bool may_use_gpus = nest == nullptr || !nest->shares_its_tiles();
  for (std::size_t i = 0; i < classes.size(); ++i) {
    const detail::ClassInfo& info = graph.info->classes[i];
    classes[i].info = &info;
    classes[i].pool = this;
    classes[i].frame_lines = detail::frame_lines(info.parameters, info.flows.size());
    if (!is_open_ended()) expected += info.count(graph.object.get(), startup_scan_);
    startups_.push_back(info.start(graph.object.get(), startup_scan_));
    if (info.has_priority) startup_chunk_ = prioritised_chunk;
    if (shares_cores(info)) counts_queued_ = true;
    if (engine.recorder() != nullptr)
      classes[i].label = engine.recorder()->label(*graph.info, info);
    if (may_use_gpus && wants_gpus(info, nest != nullptr)) devices = engine.devices();
  }
}

Pool::Pool(Engine& owner, Purpose why, std::string what)
    : engine(owner),
      purpose(why),
      lane(lane_of_this_thread(owner.network())),
      graph{},
      priority(0),
      signature(std::move(what)),
      startup_scan_(owner.network().rank()) {}

Pool::~Pool() {
  if (devices != nullptr && !is_finished()) devices->close(*this);  // It could not be started.
}

void Pool::add(const Tally& tally) {
  const auto add_to = [](std::atomic<Index>& total, Index amount, std::memory_order order) {
    if (amount != 0) total.fetch_add(amount, order);
  };
  add_to(frames_, tally.frames, std::memory_order_relaxed);
  add_to(tasks_, tally.tasks, std::memory_order_release);
  add_to(hidden_copies_, tally.hidden_copies, std::memory_order_relaxed);
  add_to(points_visited_, tally.points_visited, std::memory_order_relaxed);
}

void Pool::reach_resident(detail::Element& element, detail::Intent intent) {
  std::call_once(first_resident_, [&] {
    has_residents_.store(true, std::memory_order_relaxed);
    engine.devices()->open(*this);
    engine.devices()->wait_for_program();
  });
  engine.devices()->reach(*this, element, intent);
}

void Pool::drain_if_done() {
  // An open-ended pool may be far from done, and without GPUs its writers have no claims.
  const bool has_data_out = devices != nullptr || (has_residents() && !is_open_ended());
  if (!has_data_out || !(feeder != nullptr ? is_complete() : tasks_done() == expected)) return;
  if (!is_draining_.exchange(true, std::memory_order_relaxed)) engine.devices()->drain(*this);
}

// Every class gives to every chunk: one class's tasks may be of no use without another's.
bool Pool::make_startup_tasks(Worker& worker) {
  if (feeder != nullptr) {
    feeder->feed(worker);
    return false;
  }
  bool more = false;
  for (std::size_t i = 0; i < startups_.size() && !is_stopped(); ++i) {
    for (Index made = 0; made < startup_chunk_ && !startups_[i].done(); ++made) {
      if (const auto* task = startups_[i].next()) {
        worker.add_startup_task(classes[i], task->key, task->priority);
      }
    }
    more = more || !startups_[i].done();
  }
  const std::lock_guard lock(lock_);
  while (!postponed_.empty()) worker.add_ready_task(postponed_.take_first());
  has_chunk_due_ = more;
  return more;
}

void Pool::postpone(Task* task) {
  std::unique_lock lock(lock_);
  postponed_.append(task);
  if (std::exchange(has_chunk_due_, true)) return;
  lock.unlock();
  engine.queue_startup(*this);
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

void Pool::fail_like(const Pool& nested, const std::string& where) {
  fail({Failure::Kind::error, fmt::format("{}: {}", where, nested.failure().text)}, nested.cause_);
}

void Pool::give_up() {
  fail({Failure::Kind::tasks_missing, fmt::format("rank {} gave up {} because of an exception",
                                                  engine.network().rank(), signature)});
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
  while (!postponed_.empty()) leftovers.push_back(postponed_.take_first());
  for (Task* const task : leftovers) worker.discard(task);
}

void Pool::finish(Worker& worker, std::optional<std::string> error) {
  if (has_failed() || live_frames() > 0) discard_leftovers(worker);
  if (devices != nullptr || has_residents()) {
    std::optional<std::string> loss = engine.devices()->close(*this);
    if (!error) error = std::move(loss);
  }
  startups_.clear();
  blas_.reset();
  if (began_at_ != 0 && nest == nullptr) {
    engine.recorder()->add_graph(*graph.info, began_at_, trace::now());
  }
  const Index errands = feeder != nullptr ? feeder->errands_done() : 0;
  engine.retire(*this, {.tasks = nest == nullptr ? tasks_done() - errands : 0,
                        .nested_tasks = nest == nullptr ? 0 : tasks_done(),
                        .hidden_copies = hidden_copies_.load(std::memory_order_relaxed),
                        .points_visited = points_visited_.load(std::memory_order_relaxed) +
                                          startup_scan_.take_visited()});
  error_ = std::move(error);
  if (nest != nullptr) return finished_.store(true, std::memory_order_release);  // Nobody waits.
  if (feeder != nullptr) feeder->note_end();
  engine.announce_end(finished_);
}

void Pool::wait() {
  if (link != nullptr) engine.network().attend(*this, [&] { return is_finished(); });
  engine.wait_for_end(finished_);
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
