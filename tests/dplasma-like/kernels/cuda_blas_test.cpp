// Each call of cuda_blas.hpp against the host's. The entries are small integers and the diagonals
// of triangles powers of two, so that no call rounds, and any GPU must give the same numbers.
#include "kernels/cuda_blas.hpp"

#include <catch2/catch.hpp>

#include "kernels/scalars.hpp"
#include "on_gpu.jdf.hpp"
#include "support/reference.hpp"

namespace furl::la::test {
namespace {

constexpr std::array all_ops{Op::none, Op::transpose, Op::adjoint};
constexpr std::array all_parts{Part::all, Part::lower, Part::upper};

Context& on_gpu() {
  static Context context({.threads = 1, .gpus = 1, .gpu_bytes = 1 << 20});
  return context;
}

// Three operands lie in one array, with entries around each that no call may change.
template <Scalar T>
struct Operands {
  static constexpr Index ld = 9;
  static constexpr Index size = 3 * ld * ld;

  // op(a) has that size.
  [[nodiscard]] Tile<T> a(Index rows, Index columns, Op op = Op::none) const {
    return nth(0, rows, columns, op);
  }
  [[nodiscard]] Tile<T> b(Index rows, Index columns, Op op = Op::none) const {
    return nth(1, rows, columns, op);
  }
  [[nodiscard]] Tile<T> c(Index rows, Index columns) const {
    return nth(2, rows, columns, Op::none);
  }
  [[nodiscard]] Tile<T> nth(Index k, Index rows, Index columns, Op op) const {
    if (op != Op::none) std::swap(rows, columns);
    return {data + k * ld * ld + ld + 1, rows, columns, ld};
  }

  T* data;
};

template <Scalar T>
std::vector<T> small_integers() {
  std::minstd_rand random(1);
  std::uniform_int_distribution<int> any(-2, 2);
  std::vector<T> entries(Operands<T>::size);
  for (T& entry : entries) entry = from_parts<T>(any(random), any(random));
  const Tile<T> a = Operands<T>{entries.data()}.a(7, 7);
  for (Index i = 0; i < a.rows; ++i) a(i, i) = i % 2 == 0 ? 2 : -1;
  return entries;
}

void run_on_gpu(std::span<std::byte> bytes, std::function<void(CudaStream&, std::byte*)> action) {
  const Index size = std::ssize(bytes);
  TiledMatrix<std::byte> all(on_gpu(), {.rows = size, .columns = 1, .tile_rows = size}, bytes);
  on_gpu().run(on_gpu_graph(all, std::move(action)));
}

template <Scalar T>
void check_same(const std::vector<T>& found, const std::vector<T>& expected) {
  const auto same = [](Real<T> x, Real<T> y) { return x == y || (std::isnan(x) && std::isnan(y)); };
  CHECK(std::ranges::equal(found, expected, [&](T x, T y) {
    return same(std::real(x), std::real(y)) && same(std::imag(x), std::imag(y));
  }));
}

template <Scalar T>
std::vector<T> result_on_gpu(std::vector<T> entries, auto call) {
  run_on_gpu(std::as_writable_bytes(std::span(entries)), [&](CudaStream& stream, std::byte* data) {
    call(stream, Operands<T>{reinterpret_cast<T*>(data)});
  });
  return entries;
}

// `call(where, operands)` must change something, and the same in both places.
template <Scalar T>
void compare(auto call, const std::vector<T>& before = small_integers<T>()) {
  std::vector<T> expected = before;
  call(host, Operands<T>{expected.data()});
  CHECK(expected != before);
  check_same(result_on_gpu(before, call), expected);
}

template <Scalar T>
const T alpha = from_parts<T>(2, -1);
template <Scalar T>
const T beta = from_parts<T>(-3, 2);

TEMPLATE_LIST_TEST_CASE("a GPU's gemm is the host's", "[.][gpu][alone][kernels]", Scalars) {
  using T = TestType;
  const Op op_a = GENERATE(from_range(all_ops));
  const Op op_b = GENERATE(from_range(all_ops));
  const Index k = GENERATE(0, 6);
  compare<T>([&](auto& where, Operands<T> x) {
    blas::gemm(where, op_a, op_b, alpha<T>, x.a(5, k, op_a), x.b(k, 3, op_b), beta<T>, x.c(5, 3));
  });
}

TEMPLATE_LIST_TEST_CASE("a GPU's symmetric and Hermitian products are the host's",
                        "[.][gpu][alone][kernels]", Scalars) {
  using T = TestType;
  const Symmetry symmetry = GENERATE(Symmetry::symmetric, Symmetry::hermitian);
  const Uplo uplo = GENERATE(Uplo::lower, Uplo::upper);
  for (const Side side : {Side::left, Side::right}) {
    const Index n = side == Side::left ? 5 : 3;
    compare<T>([&](auto& where, Operands<T> x) {
      blas::hemm(where, symmetry, side, uplo, alpha<T>, x.b(n, n), x.a(5, 3), beta<T>, x.c(5, 3));
    });
  }
  for (const Op op : all_ops) {
    compare<T>([&](auto& where, Operands<T> x) {
      blas::herk(where, symmetry, uplo, op, alpha<T>, x.a(5, 3, op), beta<T>, x.c(5, 5));
    });
    compare<T>([&](auto& where, Operands<T> x) {
      blas::her2k(where, symmetry, uplo, op, alpha<T>, x.a(5, 3, op), x.b(5, 3, op), beta<T>,
                  x.c(5, 5));
    });
  }
}

TEMPLATE_LIST_TEST_CASE("a GPU's trmm and trsm are the host's", "[.][gpu][alone][kernels]",
                        Scalars) {
  using T = TestType;
  const Side side = GENERATE(Side::left, Side::right);
  const Uplo uplo = GENERATE(Uplo::lower, Uplo::upper);
  const Op op = GENERATE(from_range(all_ops));
  const Diag diag = GENERATE(Diag::non_unit, Diag::unit);
  const Index n = side == Side::left ? 5 : 3;
  compare<T>([&](auto& where, Operands<T> x) {
    blas::trmm(where, side, uplo, op, diag, alpha<T>, x.a(n, n), x.c(5, 3));
  });
  compare<T>([&](auto& where, Operands<T> x) {
    blas::trsm(where, side, uplo, op, diag, alpha<T>, x.a(n, n), x.c(5, 3));
  });
}

TEMPLATE_LIST_TEST_CASE("a GPU's geadd and laset are the host's", "[.][gpu][alone][kernels]",
                        Scalars) {
  using T = TestType;
  const Part part = GENERATE(from_range(all_parts));
  const Index m = GENERATE(3, 7);
  for (const Op op : all_ops) {
    compare<T>([&](auto& where, Operands<T> x) {
      blas::geadd(where, part, op, alpha<T>, x.b(m, 5, op), beta<T>, x.c(m, 5));
    });
  }
  compare<T>([&](auto& where, Operands<T> x) {
    blas::laset(where, part, alpha<T>, beta<T>, x.c(m, 5));
    blas::laset(where, part, alpha<T>, beta<T>, x.a(0, 5));
  });
}

TEMPLATE_LIST_TEST_CASE("a GPU's geadd copies infinities, and reads nothing for a factor of 0",
                        "[.][gpu][alone][kernels]", Scalars) {
  using T = TestType;
  std::vector<T> before = small_integers<T>();
  const Operands<T> start{before.data()};
  start.a(2, 2)(1, 0) = from_parts<T>(infinity, 1);
  start.b(2, 2)(0, 1) = start.c(2, 2)(1, 1) = from_parts<T>(nan, nan);
  const Op op = GENERATE(from_range(all_ops));
  compare<T>(
      [&](auto& where, Operands<T> x) {
        blas::geadd(where, Part::all, op, 1, x.a(2, 2), 0, x.c(2, 2));
        blas::geadd(where, Part::all, op, 0, x.b(2, 2), -2, x.a(2, 2));
        blas::geadd(where, Part::all, op, 0, Tile<const T>{}, 0, x.b(2, 2));
      },
      before);
}

}  // namespace
}  // namespace furl::la::test
