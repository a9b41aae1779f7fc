// The frame of a task that has an input or is ready, and a list of such frames.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include <furl/detail/datum.hpp>
#include <furl/detail/graph.hpp>

namespace furl::core {
class Pool;
}

namespace furl::detail {

/// Starts to fetch a cache line that will be written. Any address will do, since none is read.
inline void prefetch(const void* address) {
#if defined(__x86_64__)
  // The builtin would fetch it only for reading, unless compiled for a particular processor.
  asm volatile("prefetchw (%0)" : : "r"(address));
#else
  __builtin_prefetch(address, 1);
#endif
}

/// A task class within one taskpool.
struct TaskClass {
  const ClassInfo* info = nullptr;
  core::Pool* pool = nullptr;
  std::uint32_t frame_lines = 0;
  std::uint32_t label = 0;  ///< Its number in the trace.
  /// Set while ready tasks must be shown to Pool::detain() before they run. Relaxed: that call
  /// decides under the pool's lock, and a task that slips through does no harm.
  std::atomic<bool> detained{false};
};

/// One word follows this header for each parameter, and then one for each flow: the Handle of a
/// data flow, or the number of signals that a CTL flow has had.
struct Task {
  // In `missing`, once the task is ready.
  static constexpr Index joined = -1;    ///< It had to wait for several inputs.
  static constexpr Index resumed = -2;   ///< Its write-backs have landed on other ranks.
  static constexpr Index acquired = -3;  ///< It has its data, which may be on a GPU.
  static constexpr Index staged = -4;    ///< That is on the host, and claimed there.
  static constexpr Index executed = -5;  ///< Its nested graphs have ended.

  TaskClass* type;
  Task* next;      ///< For whichever list or table holds the task.
  Index priority;  ///< Once ready. While the task waits, the table keeps its hash here.
  Index missing;
  std::uint64_t cause = 0;  ///< Once ready, and only while a trace is made: see trace/stream.hpp.

  Index* key() { return reinterpret_cast<Index*>(this + 1); }
  [[nodiscard]] const Index* key() const { return reinterpret_cast<const Index*>(this + 1); }
  Handle* data(std::size_t parameters) { return reinterpret_cast<Handle*>(key() + parameters); }
  Index* signals(std::size_t parameters) { return key() + parameters; }

  /// Those of all data flows.
  std::span<Handle> slots() {
    return {data(type->info->parameters), static_cast<std::size_t>(type->info->data_flows)};
  }
  /// Two lines, which is all of most frames.
  void prefetch() const {
    detail::prefetch(this);
    detail::prefetch(this + 2);
  }
  [[nodiscard]] bool is_under_way() const { return missing <= staged; }
};
static_assert(sizeof(Handle) == sizeof(Index));

/// Tasks linked through Task::next.
struct TaskList {
  Task* first = nullptr;
  Task* last = nullptr;

  [[nodiscard]] bool empty() const { return first == nullptr; }

  void append(Task* task) {
    task->next = nullptr;
    (empty() ? first : last->next) = task;
    last = task;
  }

  Task* take_first() {
    Task* const task = first;
    first = task->next;
    return task;
  }
};

}  // namespace furl::detail
