#include "kernels/own_gemm.hpp"

#include <limits>
#include <vector>

#include <catch2/catch.hpp>

#include "kernels/lapacke.hpp"

namespace furl::la::test {
namespace {

// Small whole numbers, whose products are exact in any order. The last entry ends the memory, so
// that a sanitizer sees any access beyond it.
template <typename T>
struct Padded {
  Padded(Index rows, Index columns) : entries((rows + 3) * columns - 3) {
    for (Index i = 0; i < std::ssize(entries); ++i) entries[i] = static_cast<T>(i * i % 11 - 5);
    tile = {entries.data(), rows, columns, rows + 3};
  }

  std::vector<T> entries;
  Tile<T> tile;
};

template <typename T>
void check_product(Op op, Index m, Index n, Index k, T beta) {
  CAPTURE(op, m, n, k, beta);
  const Padded<T> a(op == Op::none ? m : k, op == Op::none ? k : m);
  const Padded<T> b(k, n);
  const Padded<T> expected(m, n);
  const Padded<T> c(m, n);
  constexpr T nan = std::numeric_limits<T>::quiet_NaN();
  if (beta == 0) blas::laset(host, Part::all, nan, nan, c.tile);
  using vendor::ld, vendor::narrow;
  const auto gemm = FURL_CBLAS(T, gemm);
  gemm(CblasColMajor, op == Op::none ? CblasNoTrans : CblasTrans, CblasNoTrans, narrow(m),
       narrow(n), narrow(k), -2, a.tile.data, ld(a.tile), b.tile.data, ld(b.tile), beta,
       expected.tile.data, ld(expected.tile));
  blas::own_gemm<T>(op, -2, a.tile, b.tile, beta, c.tile);
  CHECK((c.entries == expected.entries));
}

TEMPLATE_TEST_CASE("Furl's own gemm is the vendor's, at every edge", "[kernels][alone]", float,
                   double) {
  if (!blas::can_run_own_gemm()) {
    WARN("skipped: this processor lacks AVX-512");
    return;
  }
  const Op op = GENERATE(Op::none, Op::transpose);
  const TestType beta = GENERATE(as<TestType>{}, 0, 1, 3);
  for (Index m = 1; m <= 100; ++m) {
    for (const Index n : {1, 7, 8, 9, 16}) check_product(op, m, n, 1 + m % 5, beta);
  }
  // Several blocks of rows, and of the inner dimension.
  check_product(op, 1301, 19, 1100, beta);
  check_product(op, 700, 9, 512, beta);
}

}  // namespace
}  // namespace furl::la::test
