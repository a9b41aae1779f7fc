// One run of a taskpool: what its generated code reaches through the functions of generated.hpp.
#pragma once

#include <parsec.h>

#include <atomic>
#include <map>
#include <optional>
#include <set>
#include <shared_mutex>
#include <span>
#include <vector>

#include <furl_parsec/generated.hpp>

#include "compat/buffers.hpp"

namespace furl::compat {

class Run {
 public:
  Run(Context& owner, parsec_taskpool_t& users, const furl_parsec_graph& compiled);

  Context& context;
  parsec_taskpool_t& taskpool;
  const furl_parsec_graph& graph;
  const std::span<parsec_arena_datatype_t> slots;

  /// Both are collective.
  void start();
  void wait();

  /// Any thread may call these.
  Region region(const Shape& shape);
  Region region(CarriedShape carried);
  /// The shape that the data has, when a dependency gives none.
  Region own_region(detail::Datum& datum);
  /// That of the slot DEFAULT, unless it is empty.
  [[nodiscard]] const std::optional<Region>& default_region() const { return slot_regions_[0]; }

  [[nodiscard]] bool is_triggered() const { return is_triggered_.load(std::memory_order_relaxed); }
  void set_tasks_left(int count);
  /// Returns how many are then left.
  Index add_tasks_left(Index change);

 private:
  Region region(const parsec_arena_t* arena, parsec_datatype_t datatype, Index count);
  const Layout& layout(parsec_datatype_t datatype);
  const Layout& kept(Layout layout);
  Index count_tasks();
  void check_ending();

  std::vector<std::optional<Region>> slot_regions_;
  std::shared_mutex layouts_lock_;
  std::set<Layout> layouts_;
  std::map<Index, const Layout*> datatypes_;
  // Relaxed: they guard no other data.
  std::atomic<Index> tasks_left_{0};
  std::atomic<bool> was_set_{false};
  std::atomic<bool> is_triggered_{false};
  std::optional<Taskpool> running_;
};

}  // namespace furl::compat
