// One run of a taskpool: what its generated code reaches through the functions of generated.hpp.
#pragma once

#include <parsec.h>

#include <atomic>
#include <map>
#include <optional>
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

  /// Any thread may call these. `holds_mpi_lock` is true while it is handling a message.
  Region region(const Shape& shape, bool holds_mpi_lock);
  /// The shape that the data has, when a dependency gives none.
  Region own_region(detail::Datum& datum, bool holds_mpi_lock);
  /// That of the slot DEFAULT, unless it is empty.
  [[nodiscard]] const std::optional<Region>& default_region() const { return slot_regions_[0]; }

  void set_tasks_left(int count);
  /// Returns how many are then left.
  Index add_tasks_left(Index change);

 private:
  Region region(const parsec_arena_t* arena, parsec_datatype_t datatype, Index count,
                bool holds_mpi_lock);
  const Layout& layout(parsec_datatype_t datatype, Index count, bool holds_mpi_lock);
  void check_ending();

  std::vector<std::optional<Region>> slot_regions_;
  std::shared_mutex layouts_lock_;
  std::map<std::pair<Index, Index>, Layout> layouts_;  ///< By datatype and count.
  // Relaxed: they are read once the pool has ended.
  std::atomic<Index> tasks_left_{0};
  std::atomic<bool> is_triggered_{false};
  std::optional<Taskpool> running_;
};

}  // namespace furl::compat
