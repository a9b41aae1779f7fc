// The parts that order and move ready tasks, each alone.
#include <algorithm>
#include <deque>
#include <random>

#include <furl/detail/worker.hpp>

#include "core/steal_throttle.hpp"
#include "runtime/support.hpp"
#include "sched/ready_queue.hpp"

namespace {

using furl::core::StealThrottle;
using furl::detail::Task;
using furl::detail::TaskList;
using furl::sched::ReadyQueue;

class Frames {
 public:
  Frames() { type_.info = &info_; }

  TaskList make(Index count, Index priority, bool joined) {
    TaskList list;
    for (Index i = 0; i < count; ++i) {
      list.append(&tasks_.emplace_back(Task{&type_, nullptr, priority, joined ? Task::joined : 0}));
    }
    return list;
  }

 private:
  furl::detail::ClassInfo info_{};
  furl::detail::TaskClass type_;
  std::deque<Task> tasks_;
};

// The order that ReadyQueue promises, without its shortcuts.
class PlainQueue {
 public:
  void push(const TaskList& list) {
    auto place = tasks_.begin();
    for (Task* task = list.first; task != nullptr; task = task->next) {
      place = tasks_.insert(task->missing == Task::joined ? tasks_.end() : place, task) + 1;
    }
  }

  Task* pop() {
    if (tasks_.empty()) return nullptr;
    const auto first = std::ranges::max_element(tasks_, {}, &Task::priority);
    Task* const task = *first;
    tasks_.erase(first);
    return task;
  }

  [[nodiscard]] bool empty() const { return tasks_.empty(); }

 private:
  std::vector<Task*> tasks_;
};

// A thief and a victim, on a clock that the test turns.
class Workers {
 public:
  void victim_works(std::chrono::nanoseconds time, std::chrono::nanoseconds per_step) {
    for (const auto end = now_ + time; now_ < end; now_ += per_step) {
      if (victim_.has_ended_lap(++victim_steps_)) victim_.end_lap(victim_steps_, now_);
    }
  }

  void thief_steals(std::chrono::nanoseconds work, Index steps) {
    thief_.stole(thief_steps_, now_);
    victim_works(work, 50ns);
    thief_.ran_out_of_work(thief_steps_ += steps, now_);
  }

  [[nodiscard]] bool thief_may_steal() const { return thief_.may_steal(now_); }

 private:
  StealThrottle::Clock::time_point now_{1h};
  StealThrottle::Race race_;
  StealThrottle thief_{race_};
  StealThrottle victim_{race_};
  Index thief_steps_ = 0;
  Index victim_steps_ = 0;
};

}  // namespace

TEST_CASE("a ready queue keeps its order, and says when it ceases to be empty") {
  const unsigned priorities = GENERATE(1, 3);
  const unsigned widest = GENERATE(2, 400);
  CAPTURE(priorities, widest);
  std::mt19937 random(priorities + widest);
  Frames frames;
  ReadyQueue queue;
  PlainQueue plain;
  for (unsigned round = 0; round < 8000 / widest; ++round) {
    const auto count = static_cast<Index>(1 + random() % widest);
    const auto priority = static_cast<Index>(random() % priorities);
    const TaskList tasks = frames.make(count, priority, random() % 4 != 0);
    const bool was_empty = plain.empty();
    plain.push(tasks);
    if (random() % 2 == 0) {
      REQUIRE(queue.push(tasks) == was_empty);
    } else {
      const auto [next, is_news] = queue.push_and_pop(tasks);
      REQUIRE(next == plain.pop());
      REQUIRE(is_news == (was_empty && !plain.empty()));
    }
    for (auto pops = random() % (widest + 2); pops > 0; --pops) REQUIRE(queue.pop() == plain.pop());
  }
  while (!plain.empty()) REQUIRE(queue.pop() == plain.pop());
  CHECK(queue.top() == ReadyQueue::empty);
}

TEST_CASE("a thief of tiny tasks waits, but only while they last") {
  Workers workers;
  for (int steal = 0; steal < 20; ++steal) workers.thief_steals(10us, 100);
  workers.victim_works(5ms, 50ns);
  CHECK_FALSE(workers.thief_may_steal());
  SECTION("larger ones follow") { workers.victim_works(200us, 5us); }
  SECTION("it tries again in the end") { workers.victim_works(20ms, 50ns); }
  CHECK(workers.thief_may_steal());
}

TEST_CASE("a thief never waits if its steals bring large tasks, or long work") {
  const auto [work, steps] = GENERATE(std::pair(5us, 4), std::pair(500us, 10'000));
  Workers workers;
  for (int steal = 0; steal < 50; ++steal) {
    workers.thief_steals(work, steps);
    CHECK(workers.thief_may_steal());
  }
}

TEST_CASE("holds that were counted in bulk end exactly with their holders") {
  using furl::detail::Handle;
  const std::size_t successors = GENERATE(1, 2, 3, 70'000);
  const bool hands_over = GENERATE(false, true);
  Handle own = furl::detail::allocate({.rows = 1, .columns = 1, .entry_bytes = 8});
  const furl::detail::Datum& datum = *own;
  std::vector<Handle> holds;
  {
    furl::detail::Shares shares(own);
    while (holds.size() < successors) holds.push_back(shares.pass(false));
    if (hands_over) {
      holds.push_back(shares.pass(true));
      CHECK(datum.state.load() == successors + 1);
    }
  }
  CHECK(static_cast<bool>(own) == !hands_over);
  CHECK(datum.state.load() == successors + 1);
}
