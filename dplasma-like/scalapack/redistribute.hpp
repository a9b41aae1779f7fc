// Moves a matrix between the caller's blocks and Furl's tiles. la::lacpy cannot: a descriptor may
// have a first block of any size, and blocks that are too small to be a task each.
#pragma once

#include <mpi.h>

#include <functional>

#include <furl/la/types.hpp>

#include "scalapack/distribution.hpp"

namespace furl::scalapack {

/// A matrix of the window's size and grid, whose first tile is on the first process.
struct Tiles {
  Index side;
  /// One of ours, with its leading dimension in entries.
  std::function<Tile<std::byte>(Index i, Index j)> tile;
};

enum class Towards { tiles, window };

/// Copies exactly that part. Collective.
void redistribute(MPI_Comm comm, const Window& window, const Tiles& tiles, la::Part part,
                  Towards towards);

}  // namespace furl::scalapack
