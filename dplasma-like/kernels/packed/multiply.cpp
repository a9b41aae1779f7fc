#include "kernels/packed/multiply.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "kernels/scalars.hpp"

namespace furl::la::packed {
namespace {

constexpr Index line_bytes = 64;

// Rows of the result and a stretch of the depth, whose part of the first factor fits in L2.
struct Block {
  Index row;
  Index rows;
  Index first;
  Index depth;
};

template <Scalar T>
void for_each_block(const Kernels<T>& kernels, Index block_bytes, Index rows, Index depth,
                    const auto& visit) {
  const Index usual_depth = even_part(depth, kernels.most_depth, fetch_period);
  const Index usual_rows =
      even_part(rows, block_bytes / Index{sizeof(T)} / usual_depth, kernels->band_rows);
  for (Index row = 0; row < rows; row += usual_rows) {
    for (Index first = 0; first < depth; first += usual_depth) {
      visit(Block{row, std::min(usual_rows, rows - row), first,
                  std::min(usual_depth, depth - first)});
    }
  }
}

// The first factor of a block. Unlike Bands, it may be a tile where it is.
template <Scalar T>
struct FirstFactor {
  const T* data;
  Index step;
  Index band_step;
  const T* next = nullptr;  // The following block, if that is packed already.
};

// The product for one block, a column of patches at a time.
template <Scalar T>
class BlockProduct {
 public:
  BlockProduct(const Kernels<T>& kernels, Block block, T alpha, FirstFactor<T> a,
               const SecondFactor<T>& b, T beta, Tile<T> c, const Hints<T>& hints)
      : variant_(*kernels.variant),
        factors_(b.is_in_bands                  ? Factors::band_by_band
                 : a.step == variant_.band_rows ? Factors::band_by_tile
                                                : Factors::tile_by_tile),
        whole_patch_(variant_.product(factors_, variant_.band_rows)),
        block_(block),
        a_(a),
        b_(b.from_row(block.first)),
        c_(c),
        hints_(hints) {
    patch_.a_ld = a.step;
    patch_.b_ld = b.step;
    patch_.conjugates_b = b.is_conjugated;
    patch_.alpha = alpha;
    patch_.beta = block.first == 0 ? beta : T{1};
    patch_.c_ld = c.ld;
    aim_at_next_block();
  }

  void run() {
    const Index width = variant_.patch_columns;
    const Index end = block_.row + block_.rows;
    const Index first = hints_.c == Part::upper ? block_.row / width * width : 0;
    const Index last = hints_.c == Part::lower ? std::min(end, c_.columns) : c_.columns;
    const T* b = b_.at(0, first);
    for (Index column = first; column < last; column += width) {
      const T* const next_b = column + width < last ? b_.at(0, column + width) : b;
      run_column(column, std::exchange(b, next_b), next_b);
    }
  }

 private:
  void run_column(Index column, const T* b, const T* next_b) {
    const Index width = variant_.patch_columns;
    const Index height = variant_.band_rows;
    const Index end = block_.row + block_.rows;
    patch_.b_columns = std::min(width, c_.columns - column);
    if (patch_.b_columns < width && !b_.is_in_bands) {
      factors_ = Factors::tile_by_tile;
      whole_patch_ = variant_.product(factors_, height);
    }
    const T* a = a_.data;
    Index done = 0;
    for (Index row = block_.row; row < end; row += height, a += a_.band_step) {
      if (hints_.c == Part::lower && row + height <= column) continue;
      if (hints_.c == Part::upper && row >= column + width) break;
      set_factors(row, a, b);
      aim_at_next_column(done++, next_b);
      run_patch(row, column, std::min(height, end - row));
      patch_.next_a.from += periods_ * patch_.next_a.step_bytes;
    }
  }

  void set_factors(Index row, const T* a, const T* b) {
    Index first = 0;
    Index end = block_.depth;
    if (hints_.a == Part::upper) first = std::clamp<Index>(row - block_.first, 0, end);
    if (hints_.a == Part::lower) {
      end = std::clamp<Index>(row + variant_.band_rows - block_.first, 0, end);
    }
    patch_.depth = end - first;
    patch_.a = a + first * a_.step;
    patch_.b = b + first * (b_.is_in_bands ? b_.step : 1);
  }

  // The patches share the fetching of the next block evenly.
  void aim_at_next_block() {
    patch_.next_a = {reinterpret_cast<const char*>(a_.data), 0};
    if (a_.next == nullptr || periods_ == 0) return;
    const Index step =
        variant_.band_rows * fetch_period * variant_.patch_columns * Index{sizeof(T)};
    patch_.next_a = {reinterpret_cast<const char*>(a_.next),
                     std::min(parts_of(step, c_.columns), line_bytes)};
  }

  // The first patches of a column fetch the second factor of the next.
  void aim_at_next_column(Index patches_done, const T* next) {
    constexpr Index line = line_bytes / sizeof(T);
    const Index width = variant_.patch_columns;
    const Index fetched = patches_done * periods_;
    const auto aim = [&](bool is_left, const T* from, Index offset, Index step) {
      patch_.next_b = {reinterpret_cast<const char*>(is_left ? from + offset : patch_.b),
                       is_left ? step * Index{sizeof(T)} : 0};
    };
    if (b_.is_in_bands) {
      aim(fetched < block_.depth, next, fetched * b_.step, b_.step);
    } else if (b_.step == block_.depth) {
      aim(fetched * line < width * b_.step, next, fetched * line, line);
    } else {
      aim(patches_done < width, next, patches_done * b_.step, fetch_period);
    }
  }

  void run_patch(Index row, Index column, Index rows) {
    const bool is_full = rows == variant_.band_rows;
    const auto multiply = is_full ? whole_patch_ : variant_.product(factors_, rows);
    const Index columns = patch_.b_columns;
    const Tile<const T> wanted = row < hints_.next_tile.rows ? hints_.next_tile : c_;
    patch_.wanted = &wanted(row, column);
    patch_.wanted_ld = wanted.ld;
    const bool is_cut = hints_.c == Part::lower   ? row < column + columns - 1
                        : hints_.c == Part::upper ? row + rows - 1 > column
                                                  : false;
    if (is_cut || (!is_full && rows % variant_.lanes != 0) || columns != variant_.patch_columns) {
      return run_on_copy(multiply, row, column, rows);
    }
    patch_.c = &c_(row, column);
    multiply(patch_);
  }

  void run_on_copy(typename Variant<T>::Multiply multiply, Index row, Index column, Index rows) {
    // No patch is larger than all registers together.
    alignas(line_bytes) std::array<T, 32 * line_bytes / sizeof(T)> entries;
    const Tile<T> copy{entries.data(), variant_.band_rows, variant_.patch_columns,
                       variant_.band_rows};
    std::fill_n(copy.data, copy.size(), T{});
    const auto move = [&](Tile<T> from, Tile<T> to) {
      if (hints_.c == Part::all)
        return variant_.copy(block(from, 0, 0, rows, patch_.b_columns), to);
      for (Index j = 0; j < patch_.b_columns; ++j) {
        const Index diagonal = column + j - row;
        const Index first = hints_.c == Part::lower ? std::clamp<Index>(diagonal, 0, rows) : 0;
        const Index end = hints_.c == Part::upper ? std::clamp<Index>(diagonal + 1, 0, rows) : rows;
        std::copy(&from(first, j), &from(end, j), &to(first, j));
      }
    };
    const Tile<T> real = block(c_, row, column, rows, patch_.b_columns);
    if (patch_.beta != T{}) move(real, copy);
    Patch<T> patch = patch_;
    patch.c = copy.data;
    patch.c_ld = copy.ld;
    multiply(patch);
    move(copy, real);
  }

  const Variant<T>& variant_;
  Factors factors_;
  typename Variant<T>::Multiply whole_patch_;
  Block block_;
  FirstFactor<T> a_;
  SecondFactor<T> b_;
  Tile<T> c_;
  Hints<T> hints_;
  Patch<T> patch_;
  Index periods_ = block_.depth / fetch_period;
};

}  // namespace

template <Scalar T>
void multiply(const Kernels<T>& kernels, Factor<T> alpha, Bands<const T> a, SecondFactor<T> b,
              Factor<T> beta, Tile<T> c, const Hints<T>& hints) {
  // If the second factor stays in L2, the first streams past it in blocks so small that nearly all
  // are fetched ahead. Otherwise each block meets the whole second factor, and should be large.
  const bool b_stays = c.columns * a.columns * Index{sizeof(T)} <= kernels.block_bytes * 9 / 8;
  for_each_block(kernels, kernels.block_bytes / (b_stays ? 5 : 2), c.rows, a.columns,
                 [&](Block part) {
                   FirstFactor<T> first{a.at(part.row, part.first), a.band_rows, a.band_step};
                   const Index next_row = part.row + part.rows;
                   if (next_row < c.rows && a.band_step == a.band_rows * part.depth)
                     first.next = a.at(next_row, 0);
                   if (next_row == c.rows) first.next = hints.next_a;
                   BlockProduct<T>(kernels, part, alpha, first, b, beta, c, hints).run();
                 });
}

template <Scalar T>
void pack_and_multiply(const Kernels<T>& kernels, Factor<T> alpha, Op op_a, ConstTile<T> a,
                       SecondFactor<T> b, Factor<T> beta, Tile<T> c) {
  const Index depth = op_a == Op::none ? a.columns : a.rows;
  // A copy would not be read often enough to repay it.
  const bool stays =
      op_a == Op::none && !b.is_in_bands && c.columns <= 2 * kernels->patch_columns && depth <= 32;
  for_each_block(kernels, kernels.block_bytes / 2, c.rows, depth, [&](Block part) {
    const auto run = [&](Block piece, FirstFactor<T> first) {
      BlockProduct<T>(kernels, piece, alpha, first, b, beta, c, {}).run();
    };
    if (const Index whole = stays ? part.rows / kernels->lanes * kernels->lanes : 0; whole > 0) {
      run({part.row, whole, part.first, part.depth},
          {&a(part.row, part.first), a.ld, kernels->band_rows});
      part.row += whole;
      part.rows -= whole;
    }
    if (part.rows == 0) return;
    const Bands<T> bands = bands_of_this_thread(kernels, part.rows, part.depth);
    pack(kernels, op_a, block_of(op_a, a, part.row, part.first, part.rows, part.depth), bands);
    run(part, {bands.data, bands.band_rows, bands.band_step});
  });
}

#define FURL_INSTANTIATE(T)                                                                      \
  template void multiply<T>(const Kernels<T>&, T, Bands<const T>, SecondFactor<T>, T, Tile<T>,   \
                            const Hints<T>&);                                                    \
  template void pack_and_multiply<T>(const Kernels<T>&, T, Op, ConstTile<T>, SecondFactor<T>, T, \
                                     Tile<T>);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la::packed
