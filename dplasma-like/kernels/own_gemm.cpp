// Blocked as in Goto and van de Geijn, "Anatomy of high-performance matrix multiplication" (2008).
#include "kernels/own_gemm.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

// For single functions, since a compiler flag would leak the instructions into inline functions
// that other files share.
#ifdef __x86_64__
#define FURL_AVX512 [[gnu::target("avx512f")]]
#else
#define FURL_AVX512
#endif

namespace furl::la::blas {
namespace {

constexpr Index vector_bytes = 64;
template <typename T>
constexpr Index lanes = vector_bytes / sizeof(T);

// A patch of the result takes 24 of the 32 vector registers. It is the product of a band of rows of
// the first factor and a few columns of the second.
constexpr Index patch_vectors = 3;
constexpr Index patch_columns = 8;
template <typename T>
constexpr Index band_rows = patch_vectors * lanes<T>;

// On Zen 4, a whole tile of 384 x 384 doubles is 2% faster than two halves, which would fit in L2.
constexpr Index packed_bytes = Index{1200} * 1024;
constexpr Index most_depth = 512;

template <typename T>
T* packing_space() {
  struct alignas(vector_bytes) Space {
    std::array<T, packed_bytes / sizeof(T)> entries;
  };
  thread_local const auto space = std::make_unique_for_overwrite<Space>();
  return space->entries.data();
}

Index parts_of(Index size, Index part) { return (size + part - 1) / part; }

// The size of the fewest equal parts that are at most `most`, as a multiple of `unit`.
Index even_part(Index size, Index most, Index unit) {
  const Index units = parts_of(size, unit);
  return parts_of(units, parts_of(units, most / unit)) * unit;
}

// These leave op(a) as one band after the other. Each is column-major, and its last rows are zeros.
template <typename T>
FURL_AVX512 void pack(Tile<const T> a, T* bands) {
  const Index whole = a.rows / band_rows<T> * band_rows<T>;
  for (Index p = 0; p < a.columns; ++p) {
    const T* const from = a.data + p * a.ld;
    T* const to = bands + p * band_rows<T>;
    for (Index i = 0; i < whole; i += band_rows<T>) {
      std::memcpy(to + i * a.columns, from + i, band_rows<T> * sizeof(T));
    }
    if (whole == a.rows) continue;
    std::fill_n(to + whole * a.columns, band_rows<T>, T{});
    std::copy(from + whole, from + a.rows, to + whole * a.columns);
  }
}

template <typename T>
void pack_transposed(Tile<const T> a, T* bands) {
  for (Index first = 0; first < a.columns; first += band_rows<T>) {
    const Index height = std::min(band_rows<T>, a.columns - first);
    T* const band = bands + first * a.rows;
    if (height < band_rows<T>) std::fill_n(band, band_rows<T> * a.rows, T{});
    for (Index p = 0; p < a.rows; ++p) {
#pragma GCC unroll 8
      for (Index i = 0; i < height; ++i) band[p * band_rows<T> + i] = a(p, first + i);
    }
  }
}

// c = alpha sums + beta c, for a patch that is cut short.
template <typename T>
void finish_edge(T alpha, Tile<const T> sums, T beta, Tile<T> c) {
  for (Index j = 0; j < c.columns; ++j) {
    for (Index i = 0; i < c.rows; ++i) {
      c(i, j) = beta == 0 ? alpha * sums(i, j) : alpha * sums(i, j) + beta * c(i, j);
    }
  }
}

// c = alpha band b + beta c, for a patch of at most `Height` vectors. Meanwhile it fetches a column
// of the next patches' factor, which begins at `soon`.
// The loops are unrolled so that the sums stay in registers.
template <Index Height, typename T>
FURL_AVX512 void multiply_patch(T alpha, const T* band, Tile<const T> b, T beta, Tile<T> c,
                                const T* soon) {
  using Vector [[gnu::vector_size(vector_bytes), gnu::aligned(sizeof(T)), gnu::may_alias]] = T;
  // NOLINTBEGIN(modernize-avoid-c-arrays): std::array would drop Vector's attributes
  Vector sums[patch_columns][Height] = {};
  Vector rows[Height];
  // NOLINTEND(modernize-avoid-c-arrays)
  std::array<const T*, patch_columns> columns{};
#pragma GCC unroll 8
  for (Index j = 0; j < patch_columns; ++j) {
    const Index used = std::min(j, c.columns - 1);
    columns[j] = b.data + used * b.ld;
#pragma GCC unroll 3
    for (Index i = 0; i < Height; ++i) __builtin_prefetch(&c(i * lanes<T>, used), 1, 2);
  }
#pragma GCC unroll 2
  for (Index p = 0; p < b.rows; ++p, band += band_rows<T>) {
    __builtin_prefetch(soon + p, 0, 2);
#pragma GCC unroll 3
    for (Index i = 0; i < Height; ++i) rows[i] = reinterpret_cast<const Vector*>(band)[i];
#pragma GCC unroll 8
    for (Index j = 0; j < patch_columns; ++j) {
#pragma GCC unroll 3
      for (Index i = 0; i < Height; ++i) sums[j][i] += rows[i] * columns[j][p];
    }
  }
  constexpr Index height = Height * lanes<T>;
  const bool is_whole = c.rows == height && c.columns == patch_columns;
  std::array<T, height * patch_columns> spilled;
#pragma GCC unroll 8
  for (Index j = 0; j < patch_columns; ++j) {
#pragma GCC unroll 3
    for (Index i = 0; i < Height; ++i) {
      if (is_whole) {
        Vector& entries = reinterpret_cast<Vector*>(c.data + j * c.ld)[i];
        entries = beta == 0 ? alpha * sums[j][i] : alpha * sums[j][i] + beta * entries;
      } else {
        reinterpret_cast<Vector*>(&spilled[j * height])[i] = sums[j][i];
      }
    }
  }
  if (!is_whole) finish_edge<T>(alpha, {spilled.data(), height, patch_columns, height}, beta, c);
}

template <typename T>
void multiply_bands(T alpha, const T* bands, Tile<const T> b, T beta, Tile<T> c) {
  static constexpr std::array by_height{multiply_patch<1, T>, multiply_patch<2, T>,
                                        multiply_patch<patch_vectors, T>};
  for (Index j = 0; j < c.columns; j += patch_columns) {
    const Index width = std::min(patch_columns, c.columns - j);
    for (Index i = 0; i < c.rows; i += band_rows<T>) {
      const Index height = std::min(band_rows<T>, c.rows - i);
      const Index soon = j + patch_columns + i / band_rows<T> % patch_columns;
      by_height[parts_of(height, lanes<T>) - 1](
          alpha, bands + i * b.rows, block(b, 0, j, b.rows, width), beta,
          block(c, i, j, height, width), &b(0, std::min(soon, c.columns - 1)));
    }
  }
}

}  // namespace

#ifdef __x86_64__
bool can_run_own_gemm() { return __builtin_cpu_supports("avx512f"); }

bool prefers_own_gemm(Index rows, Index columns, Index inner) {
  return std::min({rows, columns, inner}) >= 48 && inner <= most_depth && __builtin_cpu_is("amd") &&
         can_run_own_gemm();
}
#else
bool can_run_own_gemm() { return true; }
bool prefers_own_gemm(Index /*rows*/, Index /*columns*/, Index /*inner*/) { return false; }
#endif

template <std::floating_point T>
void own_gemm(Op op_a, T alpha, Tile<const T> a, Tile<const T> b, T beta, Tile<T> c) {
  if (c.rows == 0) return;
  T* const bands = packing_space<T>();
  const Index usual_depth = even_part(b.rows, most_depth, 1);
  const Index usual_height =
      even_part(c.rows, packed_bytes / Index{sizeof(T)} / usual_depth, band_rows<T>);
  for (Index i = 0; i < c.rows; i += usual_height) {
    const Index height = std::min(usual_height, c.rows - i);
    for (Index p = 0; p < b.rows; p += usual_depth) {
      const Index depth = std::min(usual_depth, b.rows - p);
      if (op_a == Op::none) {
        pack(block(a, i, p, height, depth), bands);
      } else {
        pack_transposed(block(a, p, i, depth, height), bands);
      }
      multiply_bands(alpha, bands, block(b, p, 0, depth, c.columns), p == 0 ? beta : T{1},
                     block(c, i, 0, height, c.columns));
    }
  }
}

template void own_gemm(Op, float, Tile<const float>, Tile<const float>, float, Tile<float>);
template void own_gemm(Op, double, Tile<const double>, Tile<const double>, double, Tile<double>);

}  // namespace furl::la::blas
