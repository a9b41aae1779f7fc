#include "scalapack/redistribute.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

namespace furl::scalapack {
namespace {

// What a process exchanges in one round. The buffers then stay in its cache.
constexpr Index round_bytes = 1 << 19;

struct Range {
  Index begin;
  Index end;
};

/// Rows or columns that lie in one block and in one tile.
struct Run : Range {
  int peer;  ///< The row or column of the grid that has them in the other distribution.
};

/// One of the two distributions.
struct Side {
  Axis rows;
  Axis columns;
  std::function<Tile<std::byte>(Index row, Index column)> from;  ///< The entries from there on.
};

std::vector<Run> runs_of(const Axis& ours, const Axis& other, Range range) {
  std::vector<Run> runs;
  for (Index i = range.begin; i < range.end;) {
    const bool is_ours = ours.owner(i) == ours.mine;
    const Index end =
        std::min({ours.end_of_block(i), is_ours ? other.end_of_block(i) : range.end, range.end});
    if (is_ours) runs.push_back({{i, end}, other.owner(i)});
    i = end;
  }
  return runs;
}

// Within a single process, all blocks follow each other.
Axis with_long_runs(Axis axis) {
  if (axis.parts == 1) axis.first_block = std::max<Index>(axis.size, 1);
  return axis;
}

/// The messages of one round to or from all processes, one after the other.
struct Buffer {
  std::vector<int> sizes;
  std::vector<int> starts;
  std::vector<int> cursors;
  std::vector<std::byte> bytes;

  void lay_out() {
    starts.resize(sizes.size());
    std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), 0);
    cursors = starts;
    bytes.resize(std::max<std::size_t>(bytes.size(), starts.back() + sizes.back()));
  }

  std::byte* next(int peer, Index size_bytes) {
    return bytes.data() +
           std::exchange(cursors[peer], cursors[peer] + static_cast<int>(size_bytes));
  }
};

class Exchange {
 public:
  Exchange(MPI_Comm comm, const Side& from, const Side& to, la::Part part, Index entry_bytes)
      : comm_(comm),
        from_(from),
        to_(to),
        part_(part),
        entry_bytes_(entry_bytes),
        rank_(from.rows.mine * from.columns.parts + from.columns.mine) {}

  void move(Range rows, Range columns) {
    const bool is_outside = (part_ == la::Part::lower && rows.end <= columns.begin) ||
                            (part_ == la::Part::upper && columns.end <= rows.begin);
    if (is_outside) return;
    const Pieces leaving{runs_of(from_.rows, to_.rows, rows),
                         runs_of(from_.columns, to_.columns, columns)};
    const Pieces coming{runs_of(to_.rows, from_.rows, rows),
                        runs_of(to_.columns, from_.columns, columns)};
    measure(leaving, out_);
    measure(coming, in_);
    for_each(leaving,
             [&](int peer, const Run& down, const Run& across) { pack(peer, down, across); });
    MPI_Alltoallv(out_.bytes.data(), out_.sizes.data(), out_.starts.data(), MPI_BYTE,
                  in_.bytes.data(), in_.sizes.data(), in_.starts.data(), MPI_BYTE, comm_);
    for_each(coming, [&](int peer, const Run& down, const Run& across) {
      if (peer != rank_) unpack(peer, down, across);
    });
  }

 private:
  struct Pieces {
    std::vector<Run> rows;
    std::vector<Run> columns;
  };

  template <typename F>
  void for_each(const Pieces& pieces, F visit) const {
    for (const Run& across : pieces.columns) {
      for (const Run& down : pieces.rows)
        visit(down.peer * from_.columns.parts + across.peer, down, across);
    }
  }

  /// Calls `visit(rows, columns, bytes)` for what each column has of the part. The first two say
  /// how far into the piece that begins.
  template <typename F>
  void for_each_column(const Run& down, const Run& across, F visit) const {
    for (Index j = across.begin; j < across.end; ++j) {
      const Index begin = part_ == la::Part::lower ? std::max(down.begin, j) : down.begin;
      const Index end = part_ == la::Part::upper ? std::min(down.end, j + 1) : down.end;
      if (begin < end) visit(begin - down.begin, j - across.begin, (end - begin) * entry_bytes_);
    }
  }

  [[nodiscard]] std::byte* at(const Tile<std::byte>& piece, Index i, Index j) const {
    return piece.data + (i + j * piece.ld) * entry_bytes_;
  }

  void measure(const Pieces& pieces, Buffer& buffer) const {
    buffer.sizes.assign(Index{from_.rows.parts} * from_.columns.parts, 0);
    for_each(pieces, [&](int peer, const Run& down, const Run& across) {
      if (peer == rank_) return;
      for_each_column(down, across, [&](Index /*i*/, Index /*j*/, Index bytes) {
        buffer.sizes[peer] += static_cast<int>(bytes);
      });
    });
    buffer.lay_out();
  }

  // What stays here goes straight to its place.
  void pack(int peer, const Run& down, const Run& across) {
    const Tile<std::byte> source = from_.from(down.begin, across.begin);
    const Tile<std::byte> target =
        peer == rank_ ? to_.from(down.begin, across.begin) : Tile<std::byte>{};
    for_each_column(down, across, [&](Index i, Index j, Index bytes) {
      std::memcpy(target ? at(target, i, j) : out_.next(peer, bytes), at(source, i, j), bytes);
    });
  }

  void unpack(int peer, const Run& down, const Run& across) {
    const Tile<std::byte> target = to_.from(down.begin, across.begin);
    for_each_column(down, across, [&](Index i, Index j, Index bytes) {
      std::memcpy(at(target, i, j), in_.next(peer, bytes), bytes);
    });
  }

  MPI_Comm comm_;
  const Side& from_;
  const Side& to_;
  la::Part part_;
  Index entry_bytes_;
  int rank_;
  Buffer out_;
  Buffer in_;
};

Side side_of(const Window& window) {
  return {with_long_runs(window.rows), with_long_runs(window.columns),
          [&window](Index row, Index column) {
            return Tile<std::byte>{window.at(window.rows.local(row), window.columns.local(column)),
                                   0, 0, window.ld};
          }};
}

Side side_of(const Tiles& tiles, const Window& like) {
  const auto axis = [&](const Axis& of) {
    return Axis{of.size, tiles.side, tiles.side, of.parts, 0, of.mine};
  };
  return {axis(like.rows), axis(like.columns), [&tiles, &like](Index row, Index column) {
            Tile<std::byte> tile = tiles.tile(row / tiles.side, column / tiles.side);
            tile.data += (row % tiles.side + column % tiles.side * tile.ld) * like.entry_bytes;
            return tile;
          }};
}

}  // namespace

// A round has as many tiles of every process. With large blocks, one process may have all of a
// round, and MPI must still be able to count its bytes.
void redistribute(MPI_Comm comm, const Window& window, const Tiles& tiles, la::Part part,
                  Towards towards) {
  const Side blocks = side_of(window);
  const Side tiled = side_of(tiles, window);
  const bool goes_in = towards == Towards::tiles;
  Exchange exchange(comm, goes_in ? blocks : tiled, goes_in ? tiled : blocks, part,
                    window.entry_bytes);
  const Index tile_bytes = tiles.side * tiles.side * window.entry_bytes;
  const Index width = tiles.side * window.columns.parts;
  const Index height =
      std::clamp<Index>((Index{1} << 30) / (width * window.entry_bytes), 1,
                        tiles.side * window.rows.parts * (round_bytes / tile_bytes + 1));
  for (Index left = 0; left < window.columns.size; left += width) {
    for (Index top = 0; top < window.rows.size; top += height) {
      exchange.move({top, std::min(top + height, window.rows.size)},
                    {left, std::min(left + width, window.columns.size)});
    }
  }
}

}  // namespace furl::scalapack
