// What generated loops over a graph's index spaces report to.
#pragma once

#include <array>
#include <coroutine>
#include <cstddef>
#include <span>
#include <utility>

#include <furl/tile.hpp>

namespace furl::detail {

/// A walk over tasks on behalf of one rank.
class Scan {
 public:
  explicit Scan(int rank) : rank_(rank) {}

  [[nodiscard]] bool is_mine(int owner) const { return owner == rank_; }
  /// Counts a step, so that tests can show that a rank pays only for its own tasks.
  void visit() { ++visited_; }
  Index take_visited() { return std::exchange(visited_, 0); }

 private:
  int rank_;
  Index visited_ = 0;
};

template <std::size_t Parameters>
struct StartupTask {
  std::array<Index, Parameters> key;
  Index priority = 0;
};

/// A coroutine that yields start-up tasks, so that a loop nest of any shape can be taken in chunks.
class Startup {
 public:
  struct promise_type {  // NOLINT(readability-identifier-naming): the language names it
    const Index* key = nullptr;
    Index priority = 0;

    Startup get_return_object() { return Startup(Coroutine::from_promise(*this)); }
    static std::suspend_always initial_suspend() noexcept { return {}; }
    static std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}  // nvcc 13 crashes if it is static.
    static void unhandled_exception() { throw; }

    template <std::size_t Parameters>
    std::suspend_always yield_value(const StartupTask<Parameters>& task) {
      key = task.key.data();
      priority = task.priority;
      return {};
    }
  };

  Startup(Startup&& other) noexcept : coroutine_(std::exchange(other.coroutine_, {})) {}
  Startup& operator=(Startup&& other) noexcept {
    std::swap(coroutine_, other.coroutine_);
    return *this;
  }
  ~Startup() {
    if (coroutine_) coroutine_.destroy();
  }

  [[nodiscard]] bool done() const { return coroutine_.done(); }

  /// Unless done(). The next task, valid until the next call, or null if there was none left.
  const promise_type* next() {
    coroutine_.resume();
    return coroutine_.done() ? nullptr : &coroutine_.promise();
  }

 private:
  using Coroutine = std::coroutine_handle<promise_type>;
  explicit Startup(Coroutine coroutine) : coroutine_(coroutine) {}

  Coroutine coroutine_;
};

/// Reads a graph's formulas without running it. This is the slow, general way in.
class Inspector {
 public:
  enum class Question {
    tasks,    ///< task() for each task of the class, on all ranks
    exists,   ///< task() if the key names a task
    inputs,   ///< edge() for each task that the key's task waits for
    outputs,  ///< edge() for each task that it sends to
  };

  struct Edge {
    int flow;
    int line;
    int peer_class;
    int peer_flow;
  };

  explicit Inspector(Question asked) : question(asked) {}
  virtual void task(int owner, std::span<const Index> key) = 0;
  virtual void edge(const Edge& edge, std::span<const Index> peer_key) = 0;

  const Question question;

 protected:
  ~Inspector() = default;
};

}  // namespace furl::detail
