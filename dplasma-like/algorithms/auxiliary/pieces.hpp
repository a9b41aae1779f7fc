// How the graphs behind blocks.hpp find a block in a tile.
#pragma once

#include <array>
#include <vector>

#include "algorithms/auxiliary/blocks.hpp"

namespace furl::la {

Region region_of(const AnyMatrix& a, Index i, Index j);
bool meets(Part part, const Region& region);

/// The whole of tile (i, j), as a flow has it.
Block block_of(const AnyMatrix& a, Index i, Index j, Tile<const std::byte> tile);

/// Calls `action` on what `block` has of that part, cut where the diagonal enters.
void visit(Part part, const Block& block, const BlockAction& action);
void visit(Part part, bool transposes, const Block& from, const Block& to,
           const PairAction& action);

/// Adjacent rows, or columns, within one tile row or column.
struct Stripe {
  Index first, size, tile;
};

/// A matrix cut into pieces, each within one tile. As a collection, it gives a piece's whole tile.
class Pieces {
 public:
  using Element = void;

  /// Piece (p, q) is where `stripes[0][p]` crosses `stripes[1][q]`. If `transposed`, the former are
  /// the matrix's columns.
  Pieces(const AnyMatrix& matrix, bool transposed, std::array<std::vector<Stripe>, 2> stripes);

  Index mt, nt;
  bool is_transposed;

  [[nodiscard]] Region region(Index p, Index q) const;
  [[nodiscard]] Index bytes(Index p, Index q) const;
  /// The piece within its tile, and in memory of its own.
  [[nodiscard]] Block in_tile(Index p, Index q, Tile<const std::byte> tile) const;
  [[nodiscard]] Block packed(Index p, Index q, Tile<const std::byte> memory) const;

  [[nodiscard]] Context& context() const { return matrix_.context(); }
  [[nodiscard]] std::string describe() const;
  [[nodiscard]] int rank_of(Index p, Index q) const;
  [[nodiscard]] detail::Element& element(Index p, Index q) const;
  [[nodiscard]] detail::Extent extent_of(Index p, Index q) const;
  [[nodiscard]] Index next_local(int dimension, Index p) const;

 private:
  /// The stripes of rows and of columns, as the matrix is stored.
  [[nodiscard]] std::array<Stripe, 2> crossing(Index p, Index q) const;

  const AnyMatrix& matrix_;
  std::array<std::vector<Stripe>, 2> stripes_;
  std::array<std::vector<Index>, 2> next_local_;
};

/// op(`from`) and `to`, cut wherever a tile of either ends. Successive stripes belong to successive
/// rows or columns of `from`'s grid, as far as it has any left.
std::array<Pieces, 2> common_pieces(Op op, const AnyMatrix& from, const AnyMatrix& to);

}  // namespace furl::la
