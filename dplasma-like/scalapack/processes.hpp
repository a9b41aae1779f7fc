// The processes of a BLACS context, and Furl's context on them.
#pragma once

#include <mpi.h>

#include <map>
#include <memory>
#include <span>

#include <furl/la/tuning.hpp>

#include "scalapack/distribution.hpp"

namespace furl::scalapack {

/// Its rows are -1 if there is no such context, or we are not in it. `caller` may have the BLACS.
GridPlace place_in(int blacs_context, const void* caller);

/// The BLACS reuse their contexts' numbers and tell nobody, so these go by their processes. They
/// last until the program ends, and serve every grid with the same processes in the same order.
class Processes {
 public:
  /// Null if these BLACS do not give us the grid's communicator. Collective.
  static Processes* of(int blacs_context, const GridPlace& place, const void* caller);

  explicit Processes(MPI_Comm grid);

  /// Our own duplicate, in which ranks go through the grid row by row.
  [[nodiscard]] MPI_Comm comm() const { return comm_; }
  [[nodiscard]] int rank() const { return rank_; }

  // These are collective.
  Context& context();
  void reduce(std::span<Index> values, MPI_Op operation) const;

  template <Scalar T>
  Index default_tile(la::Family family, Index order) {
    Index& tile = tiles_[{sizeof(T) + (std::same_as<T, Real<T>> ? 0 : 1), family, order}];
    if (tile == 0) tile = la::default_tile<T>(context(), family, order);
    return tile;
  }

 private:
  MPI_Comm comm_ = MPI_COMM_NULL;
  int rank_ = 0;
  std::unique_ptr<Context> context_;
  std::map<std::tuple<std::size_t, la::Family, Index>, Index> tiles_;
};

}  // namespace furl::scalapack
