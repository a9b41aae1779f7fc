#include "kernels/packed/bands.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>

#include <sys/mman.h>

#include <furl/derived.hpp>

#include "kernels/scalars.hpp"

namespace furl::la::packed {
namespace {

// On huge pages, a block covers the sets of L2 evenly.
std::byte* memory_of_this_thread(Index size_bytes) {
  constexpr Index huge_page_bytes = 2 << 20;
  thread_local std::unique_ptr<void, void (*)(void*)> memory(nullptr, std::free);
  thread_local Index capacity_bytes = 0;
  if (size_bytes > capacity_bytes) {
    const Index wanted = rounded_up(size_bytes, huge_page_bytes);
    void* const larger = std::aligned_alloc(huge_page_bytes, wanted);
    if (larger == nullptr) throw std::bad_alloc();
    madvise(larger, wanted, MADV_HUGEPAGE);
    memory.reset(larger);
    capacity_bytes = wanted;
  }
  return static_cast<std::byte*>(memory.get());
}

template <Scalar T>
void pad_last_band(Bands<T> bands) {
  if (bands.rows % bands.band_rows == 0) return;
  const Tile<T> last = bands.band(bands.rows / bands.band_rows * bands.band_rows);
  std::fill_n(last.data, last.size(), T{});
}

}  // namespace

template <Scalar T>
Bands<T> bands_of_this_thread(const Kernels<T>& kernels, Index rows, Index columns) {
  const Index entries = rounded_up(rows, kernels->band_rows) * columns;
  return {reinterpret_cast<T*>(memory_of_this_thread(entries * Index{sizeof(T)})), rows, columns,
          kernels->band_rows};
}

template <Scalar T>
void conjugate_all(Bands<T> bands) {
  for (Index row = 0; !is_real<T> && row < bands.rows; row += bands.band_rows) {
    const Tile<T> band = bands.band(row);
    std::transform(band.data, band.data + band.size(), band.data, conjugate<T>);
  }
}

template <Scalar T>
void pack(const Kernels<T>& kernels, Op op, ConstTile<T> a, Bands<T> to) {
  pad_last_band(to);
  Index row = 0;
  if (op == Op::none) {
    const Index whole = to.rows / to.band_rows;
    kernels->copy_bands(a.data, {to.band_rows, a.ld}, to.data, {to.band_step, to.band_rows}, whole,
                        to.columns);
    row = whole * to.band_rows;
  }
  const auto move = op == Op::none ? kernels->copy : kernels->transpose;
  for (; row < to.rows; row += to.band_rows) {
    const Index rows = std::min(to.band_rows, to.rows - row);
    move(block_of(op, a, row, 0, rows, to.columns), block(to.band(row), 0, 0, rows, to.columns));
  }
  if (op == Op::adjoint) conjugate_all(to);
}

template <Scalar T>
void unpack(const Kernels<T>& kernels, Op op, Bands<T> from, Tile<T> a) {
  if (op == Op::adjoint) conjugate_all(from);
  Index row = 0;
  if (op == Op::none) {
    const Index whole = from.rows / from.band_rows;
    kernels->copy_bands(from.data, {from.band_step, from.band_rows}, a.data, {from.band_rows, a.ld},
                        whole, from.columns);
    row = whole * from.band_rows;
  }
  const auto move = op == Op::none ? kernels->copy : kernels->transpose;
  for (; row < from.rows; row += from.band_rows) {
    const Index rows = std::min(from.band_rows, from.rows - row);
    move(block(from.band(row), 0, 0, rows, from.columns),
         block_of(op, a, row, 0, rows, from.columns));
  }
}

template <Scalar T>
std::shared_ptr<const Packed<T>> shared_bands(const Kernels<T>& kernels, Op op, ConstTile<T> a) {
  if (is_real<T> && op == Op::adjoint) op = Op::transpose;
  return derived(a, static_cast<Index>(op), [&] {
    Packed<T> copy(kernels, op == Op::none ? a.rows : a.columns,
                   op == Op::none ? a.columns : a.rows);
    pack(kernels, op, a, copy.bands);
    return copy;
  });
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define FURL_INSTANTIATE(T)                                                \
  template Bands<T> bands_of_this_thread(const Kernels<T>&, Index, Index); \
  template void unpack(const Kernels<T>&, Op, Bands<T>, Tile<T>);          \
  template void conjugate_all(Bands<T>);                                   \
  template void pack<T>(const Kernels<T>&, Op, ConstTile<T>, Bands<T>);    \
  template std::shared_ptr<const Packed<T>> shared_bands<T>(const Kernels<T>&, Op, ConstTile<T>);
// NOLINTEND(bugprone-macro-parentheses)
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la::packed
