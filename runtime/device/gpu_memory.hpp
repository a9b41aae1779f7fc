// One GPU's pool, and which of the copies in it go first when it is full.
#pragma once

#include <cstdint>
#include <map>

#include "device/arena.hpp"
#include "device/record.hpp"

namespace furl::device {

/// Copies that nobody uses are in one of two lists, clean or dirty, by the time of their last use.
/// A residence is in neither, and is never freed.
class GpuMemory {
 public:
  GpuMemory(std::byte* pool, Index size_bytes);

  /// Gives the replica memory. False if no free block is large enough.
  bool allocate(Replica& replica);
  void free(Replica& replica);

  /// Puts the replica in the list for its state, which has just changed.
  void file(Replica& replica);
  void use(Replica& replica);
  /// A transfer leaves a replica as old as it was, and a task makes it the youngest.
  void stop_using(Replica& replica, bool as_task);

  /// Null if there is none.
  [[nodiscard]] Replica* oldest_clean() const { return oldest(clean_); }
  [[nodiscard]] Replica* oldest_dirty() const { return oldest(dirty_); }
  [[nodiscard]] bool is_unused() const { return users_ == 0; }

  /// The dirty replica that is next in line for eviction, if that comes soon; or else null.
  [[nodiscard]] Replica* worth_cleaning() const;

  /// Whether the pool has run full. Until then, an early write-back would be a needless one.
  bool is_tight = false;

 private:
  using List = std::map<std::uint64_t, Replica*>;
  static Replica* oldest(const List& list) { return list.empty() ? nullptr : list.begin()->second; }
  void unfile(const Replica& replica);

  Index size_bytes_;
  Arena arena_;
  List clean_;
  List dirty_;
  std::uint64_t clock_ = 0;
  Index users_ = 0;
};

}  // namespace furl::device
