// What ScaLAPACK's own testers leave out: offsets, source ranks, and other grids. Each call is made
// in both libraries, and whole local arrays are compared, so nothing else may have been written.
#define CATCH_CONFIG_EXTERNAL_INTERFACES
#include <mpi.h>

#include <chrono>
#include <ctime>
#include <thread>

#include "blacs_grid.hpp"
#include "real_library.hpp"

// The linker would drop a library that only dlsym() asks for.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" void pzpotrf_(const char* uplo, const int* n, std::complex<double>* a, const int* row,
                         const int* column, const int* descriptor, int* info);

namespace drop_in_test {
namespace {

// By MPI_Init, as most such programs do.
struct Mpi : Catch::TestEventListenerBase {
  using TestEventListenerBase::TestEventListenerBase;
  void testRunStarting(const Catch::TestRunInfo& /*run*/) override { MPI_Init(nullptr, nullptr); }
  void testRunEnded(const Catch::TestRunStats& /*run*/) override { MPI_Finalize(); }
};
CATCH_REGISTER_LISTENER(Mpi)

constexpr int order = 420;
constexpr int n = 150;
constexpr int sides = 70;

struct Arguments {
  Arguments(const Grid& grid, const Blocks& blocks, double diagonal)
      : a(grid, order, blocks, diagonal),
        b(grid, order, blocks),
        c(grid, order, blocks),
        corner(1 + blocks.size) {}

  Matrix a;
  Matrix b;
  Matrix c;
  int corner;  ///< The second block's.
  std::vector<int> pivots = std::vector(std::size_t{2} * order, -1);
  std::vector<Complex> tau = std::vector<Complex>(order);
  std::vector<Complex> work = std::vector<Complex>(200'000);
  int work_size = static_cast<int>(work.size());
  int info = 99;
};

// Re-tiled, in place, and in place with two tiles to a block.
const std::vector<Blocks> usual_blocks{{5, 1, 0}, {64, 1, 1}, {144, 0, 3}};

template <typename F>
void compare(F routine, double diagonal = 0, const std::vector<Blocks>& all = usual_blocks) {
  for (const auto& [numbering, rows, columns] :
       {std::tuple("Row", 2, 2), std::tuple("Col", 2, 2), std::tuple("Row", 1, 3),
        std::tuple("Row", 4, 1)}) {
    const Grid grid(numbering, rows, columns);
    for (const Blocks& blocks : grid.has_us() ? all : std::vector<Blocks>{}) {
      CAPTURE(numbering, rows, columns, blocks.size);
      Arguments ours(grid, blocks, diagonal);
      Arguments theirs = ours;
      routine(By::furl, ours);
      routine(By::real, theirs);
      CHECK(ours.info == theirs.info);
      CHECK(ours.pivots == theirs.pivots);
      CHECK(distance(ours.tau, theirs.tau) < tolerance);
      CHECK(distance(ours.a.entries, theirs.a.entries) < tolerance);
      CHECK(distance(ours.b.entries, theirs.b.entries) < tolerance);
      CHECK(distance(ours.c.entries, theirs.c.entries) < tolerance);
    }
  }
}

#define WINDOW(matrix, row, column) \
  (matrix).entries.data(), &(row), &(column), (matrix).descriptor.data()
#define A WINDOW(x.a, x.corner, x.corner)
#define B WINDOW(x.b, x.corner, three)
constexpr int one = 1;
constexpr int three = 3;
constexpr int seventy = 70;

TEST_CASE("Cholesky's routines agree with ScaLAPACK's") {
  const char* const uplo = GENERATE("L", "u");
  compare(
      [&](By by, Arguments& x) {
        call(by, "pzpotrf_", uplo, &n, A, &x.info);
        call(by, "pzpotrs_", uplo, &n, &sides, A, B, &x.info);
        call(by, "pzpotri_", uplo, &n, A, &x.info);
      },
      n);
  compare([&](By by, Arguments& x) { call(by, "pzposv_", uplo, &n, &sides, A, B, &x.info); }, n);
}

TEST_CASE("a matrix that is not positive definite gives ScaLAPACK's info, and b stays") {
  compare(
      [](By by, Arguments& x) {
        const Matrix before = x.a;
        call(by, "pzposv_", "L", &n, &sides, A, B, &x.info);
        CHECK(x.info > 70);
        x.a = before;  // It is unspecified.
      },
      18);
}

// ScaLAPACK uses the other entries as workspace.
void keep_pivots(Arguments& x, int count) {
  for (std::size_t i = 0; i < x.pivots.size(); ++i) {
    const int row = i < x.a.rows.size() ? x.a.rows[i] + 1 - x.corner : -1;
    if (row < 0 || row >= count) x.pivots[i] = -1;
  }
}

TEST_CASE("LU's routines agree with ScaLAPACK's, and take each other's factors") {
  const char* const trans = GENERATE("N", "C");
  compare([&](By by, Arguments& x) {
    call(by, "pzgetrf_", &n, &n, A, x.pivots.data(), &x.info);
    call(by == By::furl ? By::real : By::furl, "pzgetrs_", trans, &n, &sides, A, x.pivots.data(), B,
         &x.info);
    keep_pivots(x, n);
  });
}

TEST_CASE("p?gesv agrees with ScaLAPACK's") {
  compare([](By by, Arguments& x) {
    call(by, "pzgesv_", &n, &sides, A, x.pivots.data(), B, &x.info);
    keep_pivots(x, n);
  });
}

TEST_CASE("p?getrf takes oblong matrices") {
  const bool is_tall = GENERATE(true, false);
  compare([&](By by, Arguments& x) {
    call(by, "pzgetrf_", is_tall ? &n : &sides, is_tall ? &sides : &n, A, x.pivots.data(), &x.info);
    keep_pivots(x, sides);
  });
}

TEST_CASE("p?geqrf gives ScaLAPACK's reflectors at any offset") {
  compare([](By by, Arguments& x) {
    call(by, "pzgeqrf_", &n, &sides, A, x.tau.data(), x.work.data(), &x.work_size, &x.info);
    call(by, "pzgeqrf_", &sides, &n, WINDOW(x.b, three, seventy), x.tau.data(), x.work.data(),
         &x.work_size, &x.info);
  });
}

TEST_CASE("p?gels gives ScaLAPACK's solution, and its triangle but for the signs") {
  const char* const trans = GENERATE("N", "C");
  const bool is_tall = GENERATE(true, false);
  const int rows = is_tall ? n : sides;
  const int columns = is_tall ? sides : n;
  compare([&](By by, Arguments& x) {
    call(by, "pzgels_", trans, &rows, &columns, &three, A, B, x.work.data(), &x.work_size, &x.info);
    const int start = x.corner - 1;
    x.a.for_each([&](int i, int j, Complex& entry) {
      if (std::min(i, j) < start || i >= start + rows || j >= start + columns) return;
      entry = (is_tall ? i <= j : j <= i) ? std::abs(entry) : 0;
    });
    // Only the norm of a residual is specified.
    x.b.for_each([&](int i, int /*j*/, Complex& entry) {
      if (is_tall == (*trans == 'N') && i >= start + sides && i < start + n) entry = 0;
    });
  });
}

TEST_CASE("the PBLAS take both types of descriptor, and windows of one array") {
  const Complex alpha(2, -1);
  const Complex beta(0.5, 3);
  const int beyond = n + 100;
  compare(
      [&](By by, Arguments& x) {
        call(by, "pzgemm_", "C", "N", &n, &sides, &n, &alpha, A, B, &beta, WINDOW(x.c, three, one));
        call(by, "pzgemm_", "N", "T", &n, &sides, &sides, &alpha, WINDOW(x.c, one, one),
             WINDOW(x.c, beyond, one), &beta, WINDOW(x.c, one, beyond));
        call(by, "pztrmm_", "R", "U", "T", "U", &sides, &n, &alpha, A, B);
        call(by, "pztrsm_", "L", "L", "C", "N", &n, &sides, &alpha, A, B);
        call(by, "pzsyrk_", "U", "T", &sides, &n, &alpha, B, &beta, WINDOW(x.c, seventy, three));
        call(by, "pzherk_", "L", "N", &n, &sides, &alpha, B, &beta, WINDOW(x.c, one, one));
      },
      n, {{5, 1, 0, 2}, {64, 1, 1}, {64, 0, 1, 64}, {128, 1, 0, 64}});
}

TEST_CASE("wrong arguments get ScaLAPACK's own codes") {
  compare([](By by, Arguments& x) {
    call(by, "pzpotrf_", "X", &n, A, &x.info);
    CHECK(x.info == -1);
    call(by, "pzgetrf_", &n, &n, WINDOW(x.a, three, one), x.pivots.data(), &x.info);
    CHECK(x.info == -4);
    call(by, "pzgeqrf_", &n, &n, A, x.tau.data(), x.work.data(), &one, &x.info);
    CHECK(x.info == -9);
  });
}

TEST_CASE("no thread spins between calls") {
  using namespace std::chrono_literals;
  const Grid grid("Row", 2, 2);
  Arguments x(grid, {64}, n);
  pzpotrf_("L", &n, A, &x.info);
  std::this_thread::sleep_for(300ms);  // OpenBLAS's own threads may spin for a moment.
  const std::clock_t before = std::clock();
  std::this_thread::sleep_for(500ms);
  CHECK(std::clock() - before < CLOCKS_PER_SEC / 50);
}

}  // namespace
}  // namespace drop_in_test
