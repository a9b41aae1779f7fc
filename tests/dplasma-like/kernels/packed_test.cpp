// Every variant that this processor can run, against the vendor's BLAS.
#include <sys/mman.h>
#include <unistd.h>

#include <limits>
#include <vector>

#include <catch2/catch.hpp>

#include "kernels/packed/routines.hpp"
#include "kernels/qr.hpp"
#include "kernels/scalars.hpp"

namespace furl::la::test {
namespace {

using Scalars = std::tuple<float, double, std::complex<float>, std::complex<double>>;

// Small whole numbers, whose products are exact in any order. The last entry ends the memory, so
// that a sanitizer sees any access beyond it.
template <typename T>
struct Padded {
  Padded(Index rows, Index columns) : entries((rows + 3) * columns - 3) {
    for (Index i = 0; i < std::ssize(entries); ++i) {
      entries[i] = from_parts<T>(static_cast<double>(i * i % 11 - 5), static_cast<double>(i % 3));
    }
    tile = {entries.data(), rows, columns, rows + 3};
  }
  Padded(Op op, Index rows, Index columns)
      : Padded(op == Op::none ? rows : columns, op == Op::none ? columns : rows) {}

  std::vector<T> entries;
  Tile<T> tile;
};

template <typename T>
const T nan = std::numeric_limits<Real<T>>::quiet_NaN();

// While it lasts, the calls of blas.hpp use those kernels, or else the vendor's.
template <typename T>
class Using {
 public:
  explicit Using(const std::optional<packed::Kernels<T>>& kernels) { packed::choose(kernels); }
  Using(const Using&) = delete;
  ~Using() { packed::choose(before_); }

 private:
  std::optional<packed::Kernels<T>> before_ = packed::chosen<T>();
};

// With blocks so small that little matrices have several.
template <typename T>
void for_each_variant(const auto& check) {
  if (packed::variants<T>().empty()) WARN("skipped: Furl has no kernels for this processor");
  const Using<T> vendor(std::nullopt);
  for (const packed::Variant<T>& variant : packed::variants<T>()) {
    CAPTURE(variant.name);
    check(packed::Kernels<T>{&variant, 16, 2 * variant.band_rows * 16 * Index{sizeof(T)}});
  }
}

template <typename T>
void check_product(const packed::Kernels<T>& kernels, Op op_a, Op op_b, Index m, Index n, Index k) {
  const T alpha = from_parts<T>(-2, 1);
  const T beta = std::array{T{}, T{1}, from_parts<T>(3, -1)}[(m + n) % 3];
  const Padded<T> a(op_a, m, k);
  const Padded<T> b(op_b, k, n);
  const Padded<T> expected(m, n);
  const Padded<T> c(m, n);
  if (beta == T{}) blas::laset(host, Part::all, nan<T>, nan<T>, c.tile);
  blas::gemm<T>(host, op_a, op_b, alpha, a.tile, b.tile, beta, expected.tile);
  packed::gemm<T>(kernels, op_a, op_b, alpha, a.tile, b.tile, beta, c.tile);
  if (c.entries != expected.entries) FAIL(m << " x " << n << " x " << k << ", beta " << beta);
}

TEMPLATE_LIST_TEST_CASE("each variant's gemm is exact at every edge", "[kernels][alone]", Scalars) {
  const Op op_a = GENERATE(Op::none, Op::transpose, Op::adjoint);
  const Op op_b = GENERATE(Op::none, Op::transpose, Op::adjoint);
  CAPTURE(op_a, op_b);
  for_each_variant<TestType>([&](const auto& kernels) {
    for (Index m = 1; m <= kernels->band_rows + 2; ++m) {
      for (const Index n : {1, 7, 8, 17}) check_product(kernels, op_a, op_b, m, n, 1 + m % 6);
    }
    check_product(kernels, op_a, op_b, 5 * kernels->band_rows + 1, kernels->band_rows + 9, 37);
    CHECK(packed::passes_self_test(kernels));
  });
}

TEMPLATE_LIST_TEST_CASE("each variant's herk keeps to its triangle", "[kernels][alone]", Scalars) {
  const Symmetry symmetry = GENERATE(Symmetry::symmetric, Symmetry::hermitian);
  const Uplo uplo = GENERATE(Uplo::lower, Uplo::upper);
  const Op op = GENERATE(Op::none, Op::adjoint);
  for_each_variant<TestType>([&](const auto& kernels) {
    for (const Index n : {Index{1}, Index{9}, kernels->band_rows, 3 * kernels->band_rows + 5}) {
      const TestType beta = n == 9 ? 0 : 2;
      CAPTURE(symmetry, uplo, op, n);
      const Padded<TestType> a(op, n, 19);
      const Padded<TestType> expected(n, n);
      const Padded<TestType> c(n, n);
      blas::herk<TestType>(host, symmetry, uplo, op, -3, a.tile, beta, expected.tile);
      packed::herk<TestType>(kernels, symmetry, uplo, op, -3, a.tile, beta, c.tile);
      CHECK((c.entries == expected.entries));
    }
  });
}

TEMPLATE_LIST_TEST_CASE("each variant's trsm undoes trmm exactly", "[kernels][alone]", Scalars) {
  using T = TestType;
  const Side side = GENERATE(Side::left, Side::right);
  const Uplo uplo = GENERATE(Uplo::lower, Uplo::upper);
  const Op op = GENERATE(Op::none, Op::transpose, Op::adjoint);
  const Diag diag = GENERATE(Diag::non_unit, Diag::unit);
  for_each_variant<T>([&](const auto& kernels) {
    for (const Index n : {Index{1}, Index{8}, kernels->band_rows + 11}) {
      CAPTURE(side, uplo, op, diag, n);
      const Padded<T> a(n, n);
      const T diagonal = diag == Diag::unit ? nan<T> : is_real<T> ? T{2} : from_parts<T>(0, 2);
      blas::laset(host, uplo == Uplo::lower ? Part::upper : Part::lower, nan<T>, diagonal, a.tile);
      const Op shape = side == Side::left ? Op::none : Op::transpose;
      const Padded<T> expected(shape, n, kernels->band_rows + n % 5);
      const Padded<T> x(shape, n, kernels->band_rows + n % 5);
      blas::trmm<T>(host, side, uplo, op, diag, 1, a.tile, x.tile);
      packed::trsm<T>(kernels, side, uplo, op, diag, a.tile, x.tile);
      CHECK((x.entries == expected.entries));
    }
  });
}

TEMPLATE_LIST_TEST_CASE("each variant applies reflectors exactly", "[kernels][alone]", Scalars) {
  using T = TestType;
  const qr::Shape shape = GENERATE(qr::Shape::head, qr::Shape::square, qr::Shape::triangle);
  const qr::Reflection how{GENERATE(Op::none, Op::adjoint), GENERATE(false, true)};
  for_each_variant<T>([&](const auto& kernels) {
    // One block, or the numbers would outgrow single precision.
    const Index order = kernels->band_rows + 2;
    const Padded<T> v(how.v_is_adjoint ? Op::adjoint : Op::none, order + 3, order);
    const Padded<T> t(order, order);
    const auto apply = [&] {
      const Padded<T> top(order, 43);
      const Padded<T> low(order + 3, 43);
      qr::apply<T>(host, how, shape, v.tile, t.tile,
                   shape == qr::Shape::head ? Tile<T>{} : top.tile, low.tile);
      return std::pair(top.entries, low.entries);
    };
    const auto expected = apply();
    const Using<T> own(kernels);
    CHECK((apply() == expected));
  });
}

TEMPLATE_LIST_TEST_CASE("a product with one column reads nothing beyond it", "[kernels][alone]",
                        Scalars) {
  using T = TestType;
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  auto* const pages = static_cast<char*>(
      mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  REQUIRE(mprotect(pages + page, page, PROT_NONE) == 0);
  constexpr Index inner = 8;
  const Tile<T> x{reinterpret_cast<T*>(pages + page) - inner, inner, 1, inner};
  std::fill_n(x.data, inner, T{2});
  for (Index rows = 1; rows <= 16; ++rows) {
    std::vector<T> a(rows * inner, T{1});
    std::vector<T> y(rows, T{1});
    blas::gemm<T>(host, Op::none, Op::none, 1, {a.data(), rows, inner, rows}, x, 1,
                  {y.data(), rows, 1, rows});
    CHECK(y == std::vector<T>(rows, T{17}));
  }
  munmap(pages, 2 * page);
}

TEMPLATE_LIST_TEST_CASE("the factor of a square is its root exactly", "[kernels][alone]", Scalars) {
  for (int root = 1; root <= 100; ++root) {
    auto entry = from_parts<TestType>(root * root, 0);
    REQUIRE(blas::potrf<TestType>(host, Uplo::lower, {&entry, 1, 1, 1}) == 0);
    CHECK(entry == from_parts<TestType>(root, 0));
  }
}

TEST_CASE("the self-test finds a kernel that is wrong", "[kernels][alone]") {
  for_each_variant<double>([&](packed::Kernels<double> kernels) {
    packed::Variant<double> faulty = *kernels.variant;
    faulty.multiply[0][0] = [](const packed::Patch<double>& /*patch*/) {};
    kernels.variant = &faulty;
    CHECK_FALSE(packed::passes_self_test(kernels));
  });
}

}  // namespace
}  // namespace furl::la::test
