// The part of a tiled matrix that does not depend on the type of its entries.
#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <furl/context.hpp>
#include <furl/detail/datum.hpp>
#include <furl/matrix_spec.hpp>
#include <furl/tile_ref.hpp>

namespace furl::detail {

/// One dimension of a block-cyclic distribution: runs of `block` tiles go to `parts` in turn.
class Cyclic {
 public:
  /// Beyond every index, yet safe to add to.
  static constexpr Index never = std::numeric_limits<Index>::max() / 2;

  Cyclic() = default;
  /// `mine` is -1 on a rank outside the grid.
  Cyclic(Index parts, Index block, Index mine) : parts_(parts), block_(block), mine_(mine) {}
  /// For `tiles` tiles, with `skipped` more before them.
  Cyclic(Index parts, Index block, Index mine, Index skipped, Index tiles);

  [[nodiscard]] Index parts() const { return parts_; }

  [[nodiscard]] Index part_of(Index i) const {
    if (parts_ == 1) return 0;
    i += skipped_;
    return (block_ == 1 ? i : i / block_) % parts_;
  }

  /// How many of the tiles before `i` are ours.
  [[nodiscard]] Index owned_before(Index i) const {
    if (mine_ < 0) return 0;
    if (parts_ == 1) return i;
    i += skipped_;
    const Index into_ours = i % (parts_ * block_) - mine_ * block_;
    const Index of_last_round = into_ours < 0 ? 0 : into_ours < block_ ? into_ours : block_;
    return i / (parts_ * block_) * block_ + of_last_round - owned_skipped_;
  }

  /// Our first tile from `i` on. A negative index is let through, for rank_of() to refuse.
  [[nodiscard]] Index next_owned(Index i) const {
    if (mine_ < 0) return never;
    if (parts_ == 1 || i < 0) return i;
    const Index run = (i + skipped_) / block_;
    const Index runs_ahead = (mine_ - run % parts_ + parts_) % parts_;
    return runs_ahead == 0 ? i : (run + runs_ahead) * block_ - skipped_;
  }

 private:
  Index parts_ = 1;
  Index block_ = 1;
  Index mine_ = 0;
  Index skipped_ = 0;
  Index owned_skipped_ = 0;
};

/// A rectangle of a matrix's entries.
struct Window {
  Index row;
  Index column;
  Index rows;
  Index columns;
};

/// One tile, to be seen as a matrix of smaller ones.
struct Split {
  Extent whole;
  Copy memory;
  Index tile_rows;
  Index tile_columns;  ///< 0 for `tile_rows`.
};

class Allocation;

class TileStore {
  Context* context_;
  MatrixSpec spec_;
  // What a view lacks of its first tile row and column, in entries.
  Index cut_rows_ = 0;
  Index cut_columns_ = 0;

 public:
  struct UserMemory {
    std::span<std::byte> bytes;
    Index ld = 0;
    bool is_on_gpu = false;
  };

  TileStore(Context& context, const MatrixSpec& spec, Index entry_bytes,
            const std::optional<UserMemory>& memory = {});
  /// All on this rank, which alone calls it.
  TileStore(const Split& split, Context& context);
  /// A view, which borrows the memory of `whole` but not `whole` itself.
  TileStore(const TileStore& whole, const Window& window);
  TileStore(TileStore&& other) noexcept;
  ~TileStore();

  const Index m, n, mb, nb, mt, nt;

  [[nodiscard]] Context& context() const { return *context_; }
  [[nodiscard]] const MatrixSpec& spec() const { return spec_; }
  /// The same on all ranks, and most likely no other matrix's.
  [[nodiscard]] std::size_t identity() const { return identity_; }
  [[nodiscard]] bool is_split() const { return is_split_; }
  [[nodiscard]] bool is_on_gpu() const { return is_on_gpu_; }
  [[nodiscard]] bool is_aligned() const { return cut_rows_ == 0 && cut_columns_ == 0; }

  [[nodiscard]] Index first_row(Index i) const {
    return i <= 0 ? 0 : i < mt ? i * mb - cut_rows_ : m;
  }
  [[nodiscard]] Index first_column(Index j) const {
    return j <= 0 ? 0 : j < nt ? j * nb - cut_columns_ : n;
  }

  [[nodiscard]] int rank_of(Index i, Index j) const {
    if (!is_below(i, mt) || !is_below(j, nt)) refuse_outside(i, j);
    return is_all_here_ ? rank_ : distributed_rank_of(i, j);
  }

  [[nodiscard]] bool is_local(Index i, Index j) const { return rank_of(i, j) == rank_; }

  [[nodiscard]] Index next_local(int dimension, Index i) const {
    return (dimension == 0 ? rows_ : columns_).next_owned(i);
  }

  template <typename F>
  void for_each_local(F visit) const {
    for (Index j = next_local(1, 0); j < nt; j = next_local(1, j + 1)) {
      for (Index i = next_local(0, 0); i < mt; i = next_local(0, i + 1)) {
        if (is_local(i, j)) visit(i, j);
      }
    }
  }

  [[nodiscard]] Element& element(Index i, Index j) const {
    if (!is_local(i, j)) refuse_remote(i, j);
    return own_element(i, j);
  }

  [[nodiscard]] Element& element_on_host(Index i, Index j) const {
    if (is_on_gpu_) refuse_on_gpu(i, j);
    return element(i, j);
  }

  [[nodiscard]] Extent extent_of(Index i, Index j) const {
    return {first_row(i + 1) - first_row(i), first_column(j + 1) - first_column(j), entry_bytes_};
  }

  [[nodiscard]] TileName name_of(Index i, Index j, int dimensions) const {
    const int owner = rank_of(i, j);
    Element* const own = owner == rank_ ? &own_element(i, j) : nullptr;
    return {this, {i, j, 0}, dimensions, owner, own, context_, extent_of_named};
  }

  [[nodiscard]] std::string describe() const;
  void gather_into(std::span<std::byte> whole) const;
  /// Has `write` set all entries of a tile, in memory on the host.
  void replace_tile(Index i, Index j, const std::function<void(const Copy&)>& write);

 private:
  /// This rank's part. Doubles, so that no size overflows before it is refused.
  struct Share {
    double tiles = 0;
    double bytes = 0;
    Index rows = 0;  ///< Of the local array, in a block-cyclic distribution.
    Index columns = 0;
  };

  /// From 0 on, for a `count` that is not negative.
  static bool is_below(Index i, Index count) {
    return static_cast<std::size_t>(i) < static_cast<std::size_t>(count);
  }

  [[nodiscard]] Element& own_element(Index i, Index j) const {
    return is_all_here_ ? elements_[i + j * mt] : distributed_element(i, j);
  }

  static Extent extent_of_named(const TileName& name);
  [[nodiscard]] MatrixSpec spec_of(const Window& window) const;
  Share find_share();
  void check_user_memory(const Share& share, std::size_t size_bytes, Index ld) const;
  void attach_tiles(std::byte* memory, Index ld, int gpu = no_gpu);
  void borrow_tiles(const TileStore& whole, const Window& window);
  // Out of line, since each edge of a graph has its own copy of rank_of().
  [[nodiscard]] int distributed_rank_of(Index i, Index j) const;
  [[nodiscard]] Element& distributed_element(Index i, Index j) const;
  [[nodiscard]] int ask_owner(Index i, Index j) const;
  [[nodiscard]] Element& listed_element(Index i, Index j) const;
  [[noreturn]] void refuse_outside(Index i, Index j) const;
  [[noreturn]] void refuse_remote(Index i, Index j) const;
  [[noreturn]] static void refuse_on_gpu(Index i, Index j);

  Index entry_bytes_;
  int rank_;
  std::size_t identity_ = 0;
  bool is_split_ = false;
  bool is_all_here_ = false;
  bool is_on_gpu_ = false;
  Cyclic rows_;
  Cyclic columns_;
  Index local_mt_ = 0;
  std::vector<Index> listed_;  ///< With a user's owner: `i + j * mt` of our tiles, ascending.
  std::unique_ptr<Allocation> allocation_;
  std::shared_ptr<void> pinning_;  ///< After the allocation, so that it ends first.
  mutable std::vector<Element> elements_;
};

}  // namespace furl::detail
