// Order 46,341 is the first whose entries cannot be counted in 32 bits. Pages that are never
// written cost no memory, so these tests take little although the matrix spans 8 GiB.
#include <sys/mman.h>

#include <catch2/catch.hpp>

#include <furl/la/cholesky.hpp>

#include "kernels/blas.hpp"
#include "support/reference.hpp"

namespace furl::la::test {
namespace {

constexpr Index order = 46'341;

class UntouchedMemory {
 public:
  explicit UntouchedMemory(Index entries)
      : size_bytes_(entries * sizeof(float)),
        pages_(mmap(nullptr, size_bytes_, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) {
    REQUIRE(pages_ != MAP_FAILED);
    madvise(pages_, size_bytes_, MADV_NOHUGEPAGE);
  }
  UntouchedMemory(const UntouchedMemory&) = delete;
  UntouchedMemory& operator=(const UntouchedMemory&) = delete;
  ~UntouchedMemory() { munmap(pages_, size_bytes_); }

  [[nodiscard]] std::span<float> entries() const {
    return {static_cast<float*>(pages_), size_bytes_ / sizeof(float)};
  }

 private:
  std::size_t size_bytes_;
  void* pages_;
};

TEST_CASE("potrs reaches entries beyond position 2^31", "[alone]") {
  const UntouchedMemory memory(order * order);
  const std::span<float> l = memory.entries();
  for (Index i = 0; i < order; ++i) l[i + i * order] = 1;
  l[order - 1] = 3;
  l.back() = 2;
  const TiledMatrix<float> a(
      world(), {.rows = order, .columns = order, .tile_rows = 1000, .layout = Layout::lapack}, l);
  TiledMatrix<float> b(world(), {.rows = order, .columns = 1, .tile_rows = 1000});
  b.fill([](Index /*row*/, Index /*column*/) { return 1.0F; });

  potrs(world(), Uplo::lower, a, b);

  std::vector<float> expected(order, 1);
  expected.back() = -0.5;
  expected.front() = 2.5;
  CHECK((b.gather() == expected));
}

TEST_CASE("posv works in an array whose columns lie 2^26 entries apart", "[alone]") {
  constexpr Index n = 40;
  constexpr Index ld = Index{1} << 26;
  const UntouchedMemory memory(n * ld);
  const Dense original = positive_definite<float>(n);
  const Dense rhs = random_matrix<float>(n, 2);
  TiledMatrix<float> a(world(), {.rows = n, .columns = n, .tile_rows = 7, .layout = Layout::lapack},
                       memory.entries(), ld);
  assign(a, original);
  auto b = distribute<float>(rhs, {.tile_rows = 7});
  CHECK(posv(world(), Uplo::lower, a, b).ok());
  CHECK(solve_residual<float>(original, Dense(b), rhs) < residual_limit);
}

TEST_CASE("a leading dimension that the BLAS cannot take is an error") {
  float entry = 4;
  CHECK_THROWS_WITH(
      blas::trtri<float>(host, Uplo::lower, Diag::unit, {&entry, 1, 1, Index{1} << 31}),
      Catch::Contains("2147483648 is too large"));
}

}  // namespace
}  // namespace furl::la::test
