// The library on matrices in the program's memory on a GPU. Each routine must do there what it does
// on the host, where its own tests check it.
#include <catch2/catch.hpp>
#include <deque>

#include <furl/la/auxiliary.hpp>
#include <furl/la/blas.hpp>
#include <furl/la/cholesky.hpp>
#include <furl/la/lu.hpp>
#include <furl/la/mixed.hpp>
#include <furl/la/qr.hpp>

#include "runtime/device/device_array.hpp"
#include "support/reference.hpp"

namespace furl::la::test {
namespace {

using T = std::complex<double>;
using Matrix = TiledMatrix<T>;

constexpr Index order = 29;
constexpr Index tile = 8;
constexpr Uplo lower = Uplo::lower;

Context& with_gpus() {
  static Context context({.threads = 2, .gpu_bytes = 1 << 20});
  return context;
}

/// Three square matrices, each a view `margin` entries inside a larger one.
class Operands {
 public:
  Operands(bool on_gpu, Layout layout, Index margin = 0)
      : on_gpu_(on_gpu), layout_(layout), margin_(margin) {}

  /// Every entry of the larger matrices.
  [[nodiscard]] std::vector<Dense> all() const {
    return std::vector<Dense>(wholes_.begin(), wholes_.end());
  }

 private:
  Matrix make(const Dense& values) {
    const Index size = order + 2 * margin_;
    const MatrixSpec spec{.rows = size, .columns = size, .tile_rows = tile, .layout = layout_};
    if (on_gpu_) {
      const auto& array = arrays_.emplace_back(context, (size + 1) * size);
      wholes_.emplace_back(context, spec, array.memory(), size + 1);
    } else {
      wholes_.emplace_back(context, spec);
    }
    wholes_.back().fill([](Index i, Index j) { return static_cast<double>(i - j); });
    Matrix view = wholes_.back().submatrix(margin_, margin_, order, order);
    assign(view, values);
    return view;
  }

  bool on_gpu_;
  Layout layout_;
  Index margin_;
  std::deque<DeviceArray<T>> arrays_;
  std::deque<Matrix> wholes_;

 public:
  Context& context = with_gpus();
  Matrix definite = make(positive_definite<T>(order));
  Matrix b = make(random_matrix<T>(order, order));
  Matrix c = make(transpose(random_matrix<T>(order, order)));
};

void blas_routines(Operands& x) {
  gemm(x.context, Op::adjoint, Op::none, 2, x.definite, x.b, -1, x.c);
  hemm(x.context, Side::right, lower, 1, x.definite, x.b, 2, x.c);
  herk(x.context, lower, Op::none, 2, x.b, 1, x.c);
  syr2k(x.context, Uplo::upper, Op::transpose, 1, x.definite, x.b, 1, x.c);
  trmm(x.context, Side::left, lower, Op::none, Diag::unit, 1, x.definite, x.b);
  trsm(x.context, Side::right, lower, Op::adjoint, Diag::non_unit, 3, x.definite, x.b);
}

void auxiliary_routines(Operands& x) {
  const double size = lange(x.context, Norm::one, x.b) + lanhe(x.context, Norm::max, lower, x.c);
  geadd(x.context, Part::lower, Op::adjoint, size, x.b, 2, x.c);
  lacpy(x.context, Part::upper, x.c, x.definite);
  la::transpose(x.context, Op::transpose, x.definite, x.b);
  generate_random(x.context, 7, x.definite);
  laset(x.context, Part::upper, 1, 2, x.definite);
}

void cholesky_routines(Operands& x) {
  CHECK(posv(x.context, lower, x.definite, x.b).ok());
  CHECK(potri(x.context, lower, x.definite).ok());
}

void lu_routines(Operands& x) {
  Pivots pivots;
  CHECK(gesv(x.context, x.b, pivots, x.c).ok());
  laswp(x.context, Direction::backward, pivots, x.c);
  CHECK(getri(x.context, x.b, pivots).ok());
  CHECK(getrf_nopiv(x.context, x.definite).ok());
}

void qr_routines(Operands& x) {
  unmqr(x.context, Side::left, Op::adjoint, x.b, geqrf(x.context, x.b), x.c);
  std::vector<T> tau;
  geqrf(x.context, x.definite, tau);
  ungqr(x.context, x.definite, tau, x.b);
  CHECK(gels(x.context, Op::none, x.b, x.c).ok());
}

void mixed_routines(Operands& x) {
  const RefinementStatus by_cholesky = posv_mixed(x.context, lower, x.definite, x.b, x.c);
  const RefinementStatus by_lu = gesv_mixed(x.context, x.definite, x.c, x.b);
  CHECK((by_cholesky.fallback == Fallback::none && by_lu.fallback == Fallback::none));
}

Index tiles_moved(Context& context) {
  return total(context, &Statistics::tiles_to_gpus) + total(context, &Statistics::tiles_from_gpus);
}

TEST_CASE("routines give the same results in device memory as on the host", "[gpu]") {
  const auto [family, routines] =
      GENERATE(table<const char*, void (*)(Operands&)>({{"BLAS", blas_routines},
                                                        {"auxiliary", auxiliary_routines},
                                                        {"Cholesky", cholesky_routines},
                                                        {"LU", lu_routines},
                                                        {"QR", qr_routines},
                                                        {"mixed", mixed_routines}}));
  const auto [layout, margin] = GENERATE(
      table<Layout, Index>({{Layout::tile, 0}, {Layout::lapack, tile}, {Layout::lapack, 3}}));
  CAPTURE(family, layout, margin);
  Operands on_gpu(true, layout, margin);
  Operands on_host(false, layout, margin);
  const std::vector<Dense> before = on_host.all();
  routines(on_gpu);
  routines(on_host);
  const std::vector<Dense> found = on_gpu.all();
  const std::vector<Dense> expected = on_host.all();
  CHECK(expected != before);
  // Cores and GPUs round differently, and the random matrices' condition numbers are about 100.
  for (std::size_t i = 0; i < expected.size(); ++i) {
    CHECK(in_epsilons<T>(norm(found[i] - expected[i]), norm(expected[i])) < 100 * residual_limit);
  }
}

TEST_CASE("potrf, trsm and gemm move no tile that is in device memory", "[gpu][alone]") {
  Operands x(true, GENERATE(Layout::tile, Layout::lapack));
  const Dense a(x.definite);
  const Dense b(x.b);
  const Index before = tiles_moved(x.context);
  CHECK(potrf(x.context, lower, x.definite).ok());
  gemm(x.context, Op::none, Op::adjoint, 1, x.b, x.b, 0, x.c);
  potrs(x.context, lower, x.definite, x.b);
  CHECK(tiles_moved(x.context) == before);
  CHECK(factor_residual<T>(a, lower, Dense(x.definite)) < residual_limit);
  CHECK(solve_residual<T>(b, adjoint(b), Dense(x.c)) < residual_limit);
  CHECK(solve_residual<T>(a, Dense(x.b), b) < residual_limit);
}

TEST_CASE("arguments that overlap in device memory are refused", "[gpu]") {
  Operands x(true, Layout::lapack);
  Matrix left = x.b.submatrix(0, 0, tile, 2 * tile);
  Matrix right = x.b.submatrix(0, tile, tile, 2 * tile);
  Matrix below = x.b.submatrix(tile, 0, tile, 2 * tile);
  const Matrix a = x.c.submatrix(0, 0, tile, tile);
  CHECK_THROWS_WITH(gemm(x.context, Op::none, Op::none, 1, a, left, 0, right),
                    Catch::Contains("shares memory with"));
  CHECK_NOTHROW(gemm(x.context, Op::none, Op::none, 1, a, left, 0, below));
}

}  // namespace
}  // namespace furl::la::test
