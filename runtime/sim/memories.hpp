// Where a simulated node's data is, and when it can be elsewhere.
#pragma once

#include <list>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <furl/detail/datum.hpp>

#include "sched/job.hpp"
#include "sim/events.hpp"
#include "sim/machine.hpp"
#include "trace/recorder.hpp"

namespace furl::sim {

class Memories;

/// A datum on one node. It has a size and places, but no entries.
class Value {
 public:
  /// NEW data is nowhere until it is written.
  Value(const detail::Extent& size, bool is_new)
      : extent(size), on_host_at_(is_new ? std::nullopt : std::optional(0.0)) {}
  Value(const Value&) = delete;
  Value& operator=(const Value&) = delete;
  ~Value();

  const detail::Extent extent;

  [[nodiscard]] sched::Operand as_operand(bool writes) const;

 private:
  friend class Memories;

  struct Copy {
    bool has_room = false;
    std::optional<double> valid_at;
    int users = 0;
    std::list<Value*>::iterator place;  ///< Among the unused, if it has room and no user.
  };

  std::optional<double> on_host_at_;
  Memories* memories_ = nullptr;  ///< Set with the first copy.
  std::vector<Copy> copies_;      ///< By GPU.
};

struct Access {
  Value* value;
  bool writes;
};

/// Each GPU has a bus of its own, which carries one tile at a time in each direction, in the order
/// in which they were asked for. Tiles go between GPUs through the host. It outlives its values.
class Memories {
 public:
  Memories(const Machine& machine, const Events& events, trace::Recorder* recorder);

  /// Makes room for the data by evicting the least recently used, and fetches it. Returns when it
  /// will all be there, or nothing if the tasks that hold claims leave no room.
  std::optional<double> claim(int gpu, std::span<const Access> accesses);
  /// After the task has run.
  void release(int gpu, std::span<const Access> accesses);

  /// Returns when the host will have it.
  double bring_home(Value& value);
  void written_on_host(Value& value);

  [[nodiscard]] Index bytes_moved() const { return bytes_moved_; }
  /// When the last copy to the host ends.
  [[nodiscard]] double quiet_at() const;

 private:
  friend class Value;

  struct Lane {
    double free_at = 0;
    trace::Stream* track = nullptr;
  };

  struct Gpu {
    Index free_bytes;
    Index unused_bytes = 0;
    std::list<Value*> unused{};  ///< The least recently used first.
    Lane in{};
    Lane out{};
  };

  Value::Copy& copy_of(Value& value, int gpu);
  double carry(Lane& lane, std::uint32_t label, Index bytes, double earliest);
  double make_room(int gpu, Index bytes);
  void drop(Value& value, int gpu);
  void outdate_copies(Value& value);

  const model::Link bus_;
  const Events& events_;
  std::vector<Gpu> gpus_;
  Index bytes_moved_ = 0;
};

}  // namespace furl::sim
