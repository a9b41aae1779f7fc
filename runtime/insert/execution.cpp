#include "insert/execution.hpp"

#include <fmt/core.h>

#include <thread>

#include "core/engine.hpp"
#include "core/worker.hpp"
#include "insert/steps.hpp"
#include "insert/transfers.hpp"

namespace furl::insert {
namespace {

using std::chrono::microseconds;

// A worker that comes back for more this soon is on the program's heels, where each task's cache
// lines go to and fro. It lets the program get ahead. Tuned on furl-bench's `insertion`.
constexpr microseconds too_soon{10};
constexpr microseconds head_start{40};

constexpr std::chrono::seconds long_wait{5};

Partials& partials_of(const Node& node, int operand) {
  return static_cast<Partials&>(*node.operands[operand].cell);
}

template <typename F>
void for_each_partial(const Node& node, F visit) {
  for (int i = 0; i < node.operand_count; ++i) {
    if (steps::is_partial(node.kind->body_type->modes[i])) visit(i, partials_of(node, i));
  }
}

}  // namespace

Execution::Execution(Transfers& transfers, Index window)
    : transfers_(transfers), window_(window), kinds_(Send::body_type(), Send::key_words) {}

detail::Graph Execution::graph() {
  return {&kinds_.graph(), {this, [](void* /*borrowed*/) {}}};
}

void Execution::open(core::Pool& pool) {
  pool_ = &pool;
  kinds_.open(pool);
  turn_.open(pool);
}

// Workers report their tasks late, so this may be too low.
Index Execution::done() const {
  return pool_->tasks_done() + gates_done_.load(std::memory_order_acquire);
}

Index Execution::unfinished() {
  done_seen_ = done();
  return nodes_.taken() - done_seen_;
}

void Execution::grow_if_crowded() {
  while (8 * unfinished() >= 5 * nodes_.capacity()) nodes_.grow();
}

bool Execution::wait_for_room() {
  warning_due_.store(Clock::now() + long_wait, std::memory_order_relaxed);
  const bool has_room = turn_.wait_until(
      [this, due = nodes_.taken() - window_ / 2] { return done() + excused() >= due; });
  warning_due_.store(Clock::time_point::max(), std::memory_order_relaxed);
  return has_room;
}

bool Execution::wait_for_all() {
  return turn_.wait_until([this, due = nodes_.taken()] { return done() >= due; });
}

// It can be no error: the message's other end may merely be slow.
void Execution::warn_if_long_full() {
  if (Clock::now() < warning_due_.load(std::memory_order_relaxed)) return;
  if (std::exchange(has_warned_, true)) return;
  fmt::print(
      stderr,
      "furl: warning: the inserter's window has been full for {} s while a message is "
      "unmatched. If that waits for a later call here, make it earlier or widen the window\n",
      long_wait.count());
}

// A busy worker need come only if the task may overtake its own, or run elsewhere.
void Execution::hand_over(Node& ready) {
  const bool is_urgent = ready.priority != 0 || ready.kind == nullptr || pool_->devices != nullptr;
  const Call call = is_urgent ? Call::to_all_workers : Call::to_idle_workers;
  {
    const detail::SpinLock::Guard lock(ready_lock_);
    ready_.push_back(&ready);
    if (call_ >= call) return;
    call_ = call;
  }
  pool_->add_activity(1);
  pool_->engine.offer_startup(*pool_, is_urgent);
}

void Execution::linger() {
  const Clock::time_point now = Clock::now();
  if (now - fed_at_.load(std::memory_order_relaxed) > too_soon) return;
  if (const detail::SpinLock::Guard lock(ready_lock_); call_ != Call::to_idle_workers) return;
  while (!turn_.is_waiting() && Clock::now() - now < head_start) std::this_thread::yield();
}

void Execution::feed(core::Worker& worker) {
  linger();
  std::vector<Node*> ready;
  {
    const detail::SpinLock::Guard lock(ready_lock_);
    ready.swap(ready_);
    call_ = Call::none;
  }
  constexpr std::size_t fetched_ahead = 8;
  for (std::size_t i = 0; i < ready.size(); ++i) {
    if (i + fetched_ahead < ready.size()) ready[i + fetched_ahead]->prefetch();
    start(*ready[i], worker);
  }
  fed_at_.store(Clock::now(), std::memory_order_relaxed);
}

void Execution::lift(Node& node, core::Worker& worker) {
  if (node.missing.fetch_sub(1, std::memory_order_acq_rel) == 1) start(node, worker);
}

void Execution::start(Node& node, core::Worker& worker) {
  if (node.kind == nullptr) {
    const bool wakes_program = node.wakes_program;
    close(node, worker);
    gates_done_.fetch_add(1, std::memory_order_release);
    if (wakes_program) turn_.check();
  } else if (node.kind->reduces) {
    const std::lock_guard lock(partials_lock_);
    start_with_partials(node, worker);
  } else {
    steps::make_frame(node, worker);
  }
}

void Execution::finish(Node& node, std::span<detail::Handle> slots, core::Worker& worker) {
  if (node.kind->reduces) return_partials(node, slots, worker);
  if (node.kind->is_errand) errands_done_.fetch_add(1, std::memory_order_relaxed);
  for (detail::Handle& slot : slots) slot.reset();
  node.empty();
  close(node, worker);
}

void Execution::close(Node& node, core::Worker& worker) {
  node.successors.close([&](std::span<Node* const> successors) {
    for (const Node* const successor : successors) successor->prefetch();
    for (Node* const successor : successors) {
      // A gate goes the long way round, since a row of them could be deeper than the stack.
      const bool may_recurse = successor->kind != nullptr || successor->wakes_program;
      may_recurse ? lift(*successor, worker) : lift(*successor);
    }
  });
}

// All or none, so that two tasks never wait for each other's. Needs the lock.
void Execution::start_with_partials(Node& node, core::Worker& worker) {
  Partials* exhausted = nullptr;
  for_each_partial(node, [&](int /*operand*/, Partials& partials) {
    if (partials.idle.empty() && partials.unmade == 0) exhausted = &partials;
  });
  if (exhausted != nullptr) return exhausted->waiting.push_back(&node);
  const std::span<detail::Handle> slots = steps::make_frame(node, worker).slots();
  for_each_partial(node, [&](int operand, Partials& partials) {
    if (partials.idle.empty()) {
      --partials.unmade;
      slots[operand] = detail::allocate_later(partials.extent);
    } else {
      slots[operand] = std::move(partials.idle.back());
      partials.idle.pop_back();
    }
  });
}

void Execution::return_partials(Node& node, std::span<detail::Handle> slots, core::Worker& worker) {
  const std::lock_guard lock(partials_lock_);
  for_each_partial(node, [&](int operand, Partials& partials) {
    partials.idle.push_back(std::move(slots[operand]));
  });
  for_each_partial(node, [&](int /*operand*/, Partials& partials) {
    while (!partials.idle.empty() && !partials.waiting.empty()) {
      Node& next = *partials.waiting.front();
      partials.waiting.pop_front();
      start_with_partials(next, worker);
    }
  });
}

}  // namespace furl::insert
