#include "algorithms/auxiliary/blocks.hpp"

#include <algorithm>
#include <cstring>

#include "each_tile.jdf.hpp"
#include "transfer.jdf.hpp"

namespace furl::la {
namespace {

// Rows and columns of lanes, such that each rank that sends has 16 to itself: four by four, unless
// the matrix is too thin. A lone rank packs nothing, and needs no limit.
std::array<Index, 2> lanes_for(const Pieces& from, Grid grid, int ranks) {
  if (ranks == 1) return {from.mt + 1, from.nt + 1};
  if (from.is_transposed) std::swap(grid.rows, grid.columns);
  constexpr Index side = 4;
  const Index most_rows = std::clamp<Index>(from.mt / grid.rows, 1, side);
  const Index columns = std::clamp<Index>(from.nt / grid.columns, 1, side * side / most_rows);
  return {side * side / columns * grid.rows, columns * grid.columns};
}

void each_block(Part part, const AnyMatrix& a, bool writes, const BlockAction& action) {
  const Pieces tiles = common_pieces(Op::none, a, a)[0];
  Selection wanted(tiles, tiles, [&](Index i, Index j) { return meets(part, tiles.region(i, j)); });
  a.context().run(EachTileGraph(wanted, part, writes, action));
}

}  // namespace

void read_blocks(Part part, const AnyMatrix& a, const BlockAction& action) {
  each_block(part, a, /*writes=*/false, action);
}

void write_blocks(Part part, const AnyMatrix& a, const BlockAction& action) {
  each_block(part, a, /*writes=*/true, action);
}

void pair_blocks(Part part, Op op, const AnyMatrix& from, const AnyMatrix& to,
                 const PairAction& action) {
  const auto pieces = common_pieces(op, from, to);
  const Pieces& source = pieces[0];
  const Pieces& target = pieces[1];
  const auto counts = [&](Index p, Index q) { return meets(part, target.region(p, q)); };
  const auto moves = [&](Index p, Index q) { return source.rank_of(p, q) != target.rank_of(p, q); };
  const Selection leaving(source, source,
                          [&](Index p, Index q) { return counts(p, q) && moves(p, q); });
  const Selection staying(source, target,
                          [&](Index p, Index q) { return counts(p, q) && !moves(p, q); });
  Selection written(target, target, counts);
  Context& context = to.context();
  const auto [lane_rows, lane_columns] = lanes_for(source, from.grid, context.ranks());
  context.run(TransferGraph(leaving, staying, written, part, action, lane_rows, lane_columns));
}

void copy_block(const Block& from, const Block& to) {
  const Index size = to.entry_bytes;
  for (Index j = 0; j < to.columns; ++j) {
    const Index first = to.first(j);
    std::memcpy(to.data + (first + j * to.ld) * size, from.data + (first + j * from.ld) * size,
                (to.end(j) - first) * size);
  }
}

}  // namespace furl::la
