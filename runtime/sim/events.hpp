// Virtual time.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

#include <furl/tile.hpp>

#include "trace/clock.hpp"

namespace furl::sim {

/// A simulated trace counts nanoseconds.
inline trace::Ticks ticks_of(double seconds) { return std::llround(seconds * 1e9); }

class Events {
 public:
  explicit Events(double start) : now_(start) {}

  [[nodiscard]] double now() const { return now_; }

  /// Actions of one time run in the order in which they were added.
  void at(double time, std::function<void()> action) {
    queue_.push_back({std::max(time, now_), ++added_, std::move(action)});
    std::push_heap(queue_.begin(), queue_.end());
  }

  /// Until none is left.
  void run() {
    while (!queue_.empty()) {
      std::pop_heap(queue_.begin(), queue_.end());
      const Event event = std::move(queue_.back());
      queue_.pop_back();
      now_ = event.time;
      event.action();
    }
  }

 private:
  struct Event {
    double time;
    Index turn;
    std::function<void()> action;

    bool operator<(const Event& other) const {
      return std::pair(time, turn) > std::pair(other.time, other.turn);
    }
  };

  double now_;
  Index added_ = 0;
  std::vector<Event> queue_;
};

}  // namespace furl::sim
