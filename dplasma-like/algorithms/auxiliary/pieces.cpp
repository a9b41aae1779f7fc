#include "algorithms/auxiliary/pieces.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace furl::la {
namespace {

// Only an action that was promised a block to write writes through the pointer.
Block block_at(const Region& region, const std::byte* data, Index ld, Index entry_bytes) {
  return {region, const_cast<std::byte*>(data), ld, entry_bytes};
}

Block within(const Block& block, const Region& region) {
  const Index offset = region.row - block.row + (region.column - block.column) * block.ld;
  return {region, block.data + offset * block.entry_bytes, block.ld, block.entry_bytes};
}

// One dimension of a matrix: 0 for its rows, 1 for its columns.
struct Axis {
  const AnyMatrix& matrix;
  int dimension;

  [[nodiscard]] Index tiles() const { return dimension == 0 ? matrix.mt : matrix.nt; }
  [[nodiscard]] Index end_of(Index tile) const {
    return dimension == 0 ? matrix.first_row(tile + 1) : matrix.first_column(tile + 1);
  }
  [[nodiscard]] int first_owner(Index tile) const {
    return dimension == 0 ? matrix.rank_of(tile, 0) : matrix.rank_of(0, tile);
  }
};

// The same stripes, as each of the two has them.
std::array<std::vector<Stripe>, 2> common_stripes(const Axis& from, const Axis& to) {
  struct Shared {
    Index turn;  // How many earlier stripes have the same owners.
    Stripe from, to;
  };
  std::vector<Shared> shared;
  std::map<int, Index> turns;
  const bool is_empty = from.matrix.mt == 0 || from.matrix.nt == 0;
  for (Index first = 0, i = 0, k = 0; !is_empty && i < from.tiles();) {
    const Index end = std::min(from.end_of(i), to.end_of(k));
    shared.push_back(
        {turns[from.first_owner(i)]++, {first, end - first, i}, {first, end - first, k}});
    if (end == from.end_of(i)) ++i;
    if (end == to.end_of(k)) ++k;
    first = end;
  }
  std::ranges::stable_sort(shared, {}, &Shared::turn);
  std::array<std::vector<Stripe>, 2> stripes;
  for (const Shared& each : shared) {
    stripes[0].push_back(each.from);
    stripes[1].push_back(each.to);
  }
  return stripes;
}

}  // namespace

bool meets(Part part, const Region& region) {
  if (region.rows == 0 || region.columns == 0) return false;
  if (part == Part::lower) return region.row + region.rows > region.column;
  return part == Part::all || region.column + region.columns > region.row;
}

void visit(Part part, const Block& block, const BlockAction& action) {
  const auto& [row, column, rows, columns] = static_cast<const Region&>(block);
  const Index left = std::clamp<Index>(row - column, 0, columns);
  const Index above = std::clamp<Index>(column - row, 0, rows);
  const Region beside{row, column, above > 0 ? above : rows, above > 0 ? columns : left};
  const Region rest{row + above, column + left, rows - above, columns - left};
  if (meets(part, beside)) action(within(block, beside));
  if (!meets(part, rest)) return;
  Block diagonal = within(block, rest);
  diagonal.part = part;
  action(diagonal);
}

void visit(Part part, bool transposes, const Block& from, const Block& to,
           const PairAction& action) {
  visit(part, to, [&](const Block& block) {
    const Region mirrored{block.column, block.row, block.columns, block.rows};
    action(within(from, transposes ? mirrored : block), block);
  });
}

Pieces::Pieces(const AnyMatrix& matrix, bool transposed, std::array<std::vector<Stripe>, 2> stripes)
    : mt(std::ssize(stripes[0])),
      nt(std::ssize(stripes[1])),
      is_transposed(transposed),
      matrix_(matrix),
      stripes_(std::move(stripes)) {
  for (const int dimension : {0, 1}) {
    Index next = std::ssize(stripes_[dimension]);
    next_local_[dimension].resize(next);
    for (Index p = next - 1; p >= 0; --p) {
      const Index tile = stripes_[dimension][p].tile;
      if (matrix.next_local(transposed ? 1 - dimension : dimension, tile) == tile) next = p;
      next_local_[dimension][p] = next;
    }
  }
}

std::array<Stripe, 2> Pieces::crossing(Index p, Index q) const {
  if (is_transposed) return {stripes_[1].at(q), stripes_[0].at(p)};
  return {stripes_[0].at(p), stripes_[1].at(q)};
}

Region Pieces::region(Index p, Index q) const {
  const auto [rows, columns] = crossing(p, q);
  return {rows.first, columns.first, rows.size, columns.size};
}

Block Pieces::in_tile(Index p, Index q, Tile<const std::byte> tile) const {
  const auto [rows, columns] = crossing(p, q);
  const Region corner{matrix_.first_row(rows.tile), matrix_.first_column(columns.tile), 0, 0};
  return within(block_at(corner, tile.data, tile.ld, matrix_.entry_bytes), region(p, q));
}

Block Pieces::packed(Index p, Index q, Tile<const std::byte> memory) const {
  const Region piece = region(p, q);
  return block_at(piece, memory.data, piece.rows, matrix_.entry_bytes);
}

int Pieces::rank_of(Index p, Index q) const {
  const auto [rows, columns] = crossing(p, q);
  return matrix_.rank_of(rows.tile, columns.tile);
}

Selection::Selection(const Pieces& pieces, const Pieces& place, Wanted wanted)
    : Pieces(pieces), place_(place), wanted_(std::move(wanted)) {
  null_.attach(nullptr, {0, 0, matrix_.entry_bytes}, 1);
}

Index Selection::bytes(Index p, Index q) const {
  const Region piece = region(p, q);
  return wanted_(p, q) ? piece.rows * piece.columns * matrix_.entry_bytes : 0;
}

std::string Selection::describe() const {
  return matrix_.describe() + (is_transposed ? ", transposed" : "");
}

detail::Element& Selection::element(Index p, Index q) const {
  if (!wanted_(p, q)) return null_;
  const auto [rows, columns] = crossing(p, q);
  return matrix_.element(rows.tile, columns.tile);
}

Index Selection::next_local(int dimension, Index p) const {
  const std::vector<Index>& next = place_.next_local_[dimension];
  return p < std::ssize(next) ? next[p] : p;
}

std::array<Pieces, 2> common_pieces(Op op, const AnyMatrix& from, const AnyMatrix& to) {
  const bool transposes = op != Op::none;
  auto rows = common_stripes({from, transposes ? 1 : 0}, {to, 0});
  auto columns = common_stripes({from, transposes ? 0 : 1}, {to, 1});
  return {Pieces(from, transposes, {std::move(rows[0]), std::move(columns[0])}),
          Pieces(to, false, {std::move(rows[1]), std::move(columns[1])})};
}

}  // namespace furl::la
