// How the graphs behind blocks.hpp find a block in a tile.
#pragma once

#include <array>
#include <vector>

#include "algorithms/auxiliary/blocks.hpp"

namespace furl::la {

bool meets(Part part, const Region& region);

/// Calls `action` on what `block` has of that part, cut where the diagonal enters.
void visit(Part part, const Block& block, const BlockAction& action);
void visit(Part part, bool transposes, const Block& from, const Block& to,
           const PairAction& action);

/// Adjacent rows, or columns, within one tile row or column.
struct Stripe {
  Index first, size, tile;
};

/// A matrix cut into pieces, each within one tile.
class Pieces {
 public:
  /// Piece (p, q) is where `stripes[0][p]` crosses `stripes[1][q]`. If `transposed`, the former are
  /// the matrix's columns.
  Pieces(const AnyMatrix& matrix, bool transposed, std::array<std::vector<Stripe>, 2> stripes);

  Index mt, nt;
  bool is_transposed;

  [[nodiscard]] Region region(Index p, Index q) const;
  [[nodiscard]] int rank_of(Index p, Index q) const;
  /// The piece within its tile, and in memory of its own. A flow of bytes that reads a tile has the
  /// leading dimension in entries.
  [[nodiscard]] Block in_tile(Index p, Index q, Tile<const std::byte> tile) const;
  [[nodiscard]] Block packed(Index p, Index q, Tile<const std::byte> memory) const;

 private:
  friend class Selection;

  /// The stripes of rows and of columns, as the matrix is stored.
  [[nodiscard]] std::array<Stripe, 2> crossing(Index p, Index q) const;

  const AnyMatrix& matrix_;
  std::array<std::vector<Stripe>, 2> stripes_;
  std::array<std::vector<Index>, 2> next_local_;
};

/// A collection that gives the whole tile of each wanted piece, and a null tile for the others.
/// Guards in the graphs could do the same, but furlc cannot prove what depends on a distribution.
class Selection : public Pieces {
 public:
  using Element = void;
  using Wanted = std::function<bool(Index, Index)>;

  /// It is distributed like `place`, which has the wanted pieces on the same ranks.
  Selection(const Pieces& pieces, const Pieces& place, Wanted wanted);

  /// Of the piece alone, or 0 if it is not wanted.
  [[nodiscard]] Index bytes(Index p, Index q) const;

  [[nodiscard]] Context& context() const { return matrix_.context(); }
  [[nodiscard]] std::string describe() const;
  [[nodiscard]] int rank_of(Index p, Index q) const { return place_.rank_of(p, q); }
  [[nodiscard]] detail::Element& element(Index p, Index q) const;
  [[nodiscard]] detail::Extent extent_of(Index p, Index q) const { return element(p, q).extent; }
  [[nodiscard]] Index next_local(int dimension, Index p) const;

 private:
  const Pieces& place_;
  Wanted wanted_;
  mutable detail::Element null_;
};

/// op(`from`) and `to`, cut wherever a tile of either ends. Successive stripes belong to successive
/// rows or columns of `from`'s grid, as far as it has any left.
std::array<Pieces, 2> common_pieces(Op op, const AnyMatrix& from, const AnyMatrix& to);

}  // namespace furl::la
