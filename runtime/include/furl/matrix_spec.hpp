// How a matrix is cut into tiles and dealt out to the ranks.
#pragma once

#include <functional>

#include <furl/tile.hpp>

namespace furl {

/// A 2-D block-cyclic distribution. Rank `r` sits in row `r / columns` and column `r % columns`;
/// ranks beyond the grid own nothing. A side left at 0 is chosen so as to use every rank.
struct Grid {
  int rows = 0;
  int columns = 0;
  /// This many neighbouring tiles, a super-tile, go to one rank.
  Index super_rows = 1;
  Index super_columns = 1;
  /// The tiles are dealt out as if this many came before the first. Without super-tiles, these are
  /// the row and column of the grid that have tile (0, 0): ScaLAPACK's RSRC and CSRC.
  Index skipped_rows = 0;
  Index skipped_columns = 0;
};

/// How a rank stores its tiles.
enum class Layout {
  tile,    ///< Each tile is contiguous. They follow each other by columns, without gaps.
  lapack,  ///< The tiles form one column-major array, as in LAPACK and ScaLAPACK.
};

struct MatrixSpec {
  Index rows = 0;
  Index columns = 0;
  /// The last tile of each row and column is smaller where these do not divide the matrix.
  Index tile_rows = 256;
  Index tile_columns = 0;  ///< 0: as `tile_rows`.
  Grid grid{};
  Layout layout = Layout::tile;
  /// If set, the rank of tile (i, j), in place of the grid. It must give the same answers on
  /// every rank and may be called from any thread. Needs Layout::tile.
  std::function<int(Index, Index)> owner{};
};

}  // namespace furl
