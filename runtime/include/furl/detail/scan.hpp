// What generated loops over a graph's index spaces report to.
#pragma once

#include <array>
#include <coroutine>
#include <cstddef>
#include <span>
#include <utility>

#include <furl/detail/datum.hpp>
#include <furl/tile.hpp>

namespace furl::detail {

/// A walk over tasks on behalf of one rank.
class Scan {
 public:
  explicit Scan(int rank) : rank_(rank) {}

  [[nodiscard]] bool is_mine(int owner) const { return owner == rank_; }
  /// Counts a step, so that tests can show that a rank pays only for its own tasks.
  void visit() { ++visited_; }
  [[nodiscard]] Index visited() const { return visited_; }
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
    flows,    ///< flow() for each data flow that is untyped or names a region
    exists,   ///< task() if the key names a task
    inputs,   ///< edge(), element() or made() for each input of the key's task that applies
    outputs,  ///< edge() or element() for each of its outputs that does
  };

  /// The part of a tile that a body touches.
  enum class Region { whole, upper, lower, disjoint };

  struct Edge {
    int flow;
    int line;
    int peer_class;
    int peer_flow;
  };

  /// `<- A(i, j)` or `-> A(i, j)`. The collection is asked nothing until the inspector wants it.
  struct Use {
    int flow;
    int line;
    const char* name;
    std::span<const Index> indices;
    const void* collection;
    int (*rank_of)(const Use&);
    Element& (*element)(const Use&);
    Extent (*extent)(const Use&);  ///< Empty for a collection of PaRSEC's interface.
  };

  Inspector(Question asked, bool with_sizes) : question(asked), wants_sizes(with_sizes) {}
  virtual void task(int owner, std::span<const Index> key) = 0;
  virtual void flow(int flow, Region region, bool is_untyped) = 0;
  virtual void edge(const Edge& edge, std::span<const Index> peer_key) = 0;
  virtual void element(const Use& use) = 0;
  /// `<- NEW`, or else `<- NULL`.
  virtual void made(int flow, bool is_new, const Extent& extent) = 0;

  /// Calls element(). Out of line, so that it is compiled once for each type of collection.
  template <typename C, std::size_t N>
  [[gnu::cold, gnu::noinline]] void use(int flow, int line, const char* name, const C& source,
                                        const std::array<Index, N>& indices) {
    using Ask = Asking<C, std::make_index_sequence<N>>;
    element({flow, line, name, indices, &source, Ask::rank_of, Ask::element, Ask::extent});
  }

  const Question question;
  const bool wants_sizes;  ///< Of NEW data. A collection may know only those of this rank.

 protected:
  ~Inspector() = default;

 private:
  template <typename C, typename Dimensions>
  struct Asking;

  template <typename C, std::size_t... D>
  struct Asking<C, std::index_sequence<D...>> {
    [[gnu::cold]] static int rank_of(const Use& use) {
      return static_cast<const C*>(use.collection)->rank_of(use.indices[D]...);
    }
    [[gnu::cold]] static Element& element(const Use& use) {
      return static_cast<const C*>(use.collection)->element(use.indices[D]...);
    }
    [[gnu::cold]] static Extent extent(const Use& use) {
      const C& source = *static_cast<const C*>(use.collection);
      if constexpr (requires { source.extent_of(use.indices[D]...); }) {
        return source.extent_of(use.indices[D]...);
      } else {
        return {};
      }
    }
  };
};

}  // namespace furl::detail
