// The part of a tiled matrix that does not depend on the type of its entries.
#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <furl/context.hpp>
#include <furl/detail/datum.hpp>
#include <furl/matrix_spec.hpp>

namespace furl::detail {

/// One dimension of a block-cyclic distribution: runs of `block` tiles go to `parts` in turn.
struct Cyclic {
  /// Beyond every index, yet safe to add to.
  static constexpr Index never = std::numeric_limits<Index>::max() / 2;

  Index parts = 1;
  Index block = 1;
  Index mine = 0;  ///< -1 on a rank outside the grid.

  [[nodiscard]] Index part_of(Index i) const {
    if (parts == 1) return 0;
    return (block == 1 ? i : i / block) % parts;
  }

  /// How many of the tiles before `i` are ours.
  [[nodiscard]] Index owned_before(Index i) const {
    if (mine < 0) return 0;
    if (parts == 1) return i;
    const Index into_ours = i % (parts * block) - mine * block;
    return i / (parts * block) * block + (into_ours < 0       ? 0
                                          : into_ours < block ? into_ours
                                                              : block);
  }

  /// Our first tile from `i` on. A negative index is let through, for rank_of() to refuse.
  [[nodiscard]] Index next_owned(Index i) const {
    if (mine < 0) return never;
    if (parts == 1 || i < 0) return i;
    const Index run = i / block;
    const Index runs_ahead = (mine - run % parts + parts) % parts;
    return runs_ahead == 0 ? i : (run + runs_ahead) * block;
  }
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

 public:
  struct UserMemory {
    std::span<std::byte> bytes;
    Index ld = 0;
  };

  TileStore(Context& context, const MatrixSpec& spec, Index entry_bytes,
            const std::optional<UserMemory>& memory = {});
  /// All on this rank, which alone calls it.
  TileStore(const Split& split, Context& context);
  TileStore(TileStore&& other) noexcept;
  ~TileStore();

  const Index m, n, mb, nb, mt, nt;

  [[nodiscard]] Context& context() const { return *context_; }
  [[nodiscard]] const MatrixSpec& spec() const { return spec_; }
  [[nodiscard]] bool is_split() const { return is_split_; }

  [[nodiscard]] int rank_of(Index i, Index j) const {
    if (i < 0 || i >= mt || j < 0 || j >= nt) refuse_outside(i, j);
    if (is_split_) return rank_;
    if (spec_.owner) return ask_owner(i, j);
    return static_cast<int>(rows_.part_of(i) * columns_.parts + columns_.part_of(j));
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
    if (spec_.owner) return listed_element(i, j);
    return elements_[rows_.owned_before(i) + columns_.owned_before(j) * local_mt_];
  }

  [[nodiscard]] Extent extent_of(Index i, Index j) const {
    return {i + 1 < mt ? mb : m - i * mb, j + 1 < nt ? nb : n - j * nb, entry_bytes_};
  }

  [[nodiscard]] std::string describe() const;
  void gather_into(std::span<std::byte> whole) const;

 private:
  /// This rank's part. Doubles, so that no size overflows before it is refused.
  struct Share {
    double tiles = 0;
    double bytes = 0;
    Index rows = 0;  ///< Of the local array, in a block-cyclic distribution.
    Index columns = 0;
  };

  Share find_share();
  void check_user_memory(const Share& share, std::size_t size_bytes, Index ld) const;
  void attach_tiles(std::byte* memory, Index ld);
  [[nodiscard]] int ask_owner(Index i, Index j) const;
  [[nodiscard]] Element& listed_element(Index i, Index j) const;
  [[noreturn]] void refuse_outside(Index i, Index j) const;
  [[noreturn]] void refuse_remote(Index i, Index j) const;

  Index entry_bytes_;
  int rank_;
  bool is_split_ = false;
  Cyclic rows_;
  Cyclic columns_;
  Index local_mt_ = 0;
  std::vector<Index> listed_;  ///< With a user's owner: `i + j * mt` of our tiles, ascending.
  std::unique_ptr<Allocation> allocation_;
  std::shared_ptr<void> pinning_;  ///< After the allocation, so that it ends first.
  mutable std::vector<Element> elements_;
};

}  // namespace furl::detail
