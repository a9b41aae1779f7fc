// The graphs that are derived from nests/ give the results of their loops, bit for bit.
#include <catch2/catch.hpp>
#include <cmath>

#include "cholesky.jdf.hpp"
#include "compiler/loops/twins.hpp"
#include "corners.jdf.hpp"
#include "gemm.jdf.hpp"
#include "jacobi.jdf.hpp"
#include "lu.jdf.hpp"
#include "qr.jdf.hpp"
#include "surroundings.jdf.hpp"
#include "wavefront.jdf.hpp"

using Matrix = furl::TiledMatrix<double>;

void cholesky(Matrix& a, int n);
void lu(Matrix& a);
void qr(Matrix& a, Matrix& t);
void gemm(double alpha, const Matrix& a, const Matrix& b, double beta, Matrix& c);
void jacobi(furl::Vector<double>& u, furl::Vector<double>& v, int steps);
void wavefront(Matrix& a);

namespace app {
void surroundings(const furl::Vector<double>& x, furl::Vector<double>& y, const double& alpha,
                  const std::complex<double>& z, const bool& up);
}

namespace furl::test {
namespace {

constexpr Index tile = 3;

double dominant(Index i, Index j) {
  return (i == j ? 30 : 0) + std::sin(double(i * j + i + j + 1));
}

struct Filled : Matrices<double> {
  Filled(Index rows, Index columns) : Matrices(rows, columns, tile, dominant) {}
};

auto sizes() {
  return Catch::Generators::values<std::pair<Index, Index>>(
      {{0, 0}, {3, 3}, {21, 21}, {24, 9}, {9, 24}, {12, 3}});
}

TEST_CASE("derived Cholesky") {
  const Index n = GENERATE(0, 2, 6, 23);
  Filled a(n, n);
  const int steps = static_cast<int>(a.spread.nt);
  run_both([&] { cholesky(a.sequential, steps); }, cholesky_graph(a.spread, steps));
  CHECK(a.agree());
  if (n > 0) CHECK(a.spread.gather()[0] == std::sqrt(dominant(0, 0)));
  CHECK_THROWS_WITH(context().run(cholesky_graph(a.spread, steps + 1)),
                    Catch::Contains("A.mt >= N"));
}

TEST_CASE("derived LU") {
  const auto [m, n] = GENERATE(sizes());
  Filled a(m, n);
  run_both([&] { lu(a.sequential); }, lu_graph(a.spread));
  CHECK(a.agree());
}

TEST_CASE("derived QR") {
  const auto [m, n] = GENERATE(sizes());
  Filled a(m, n);
  Filled t(m, n);
  run_both([&] { qr(a.sequential, t.sequential); }, qr_graph(a.spread, t.spread));
  CHECK(a.agree());
  CHECK(t.agree());
}

TEST_CASE("derived gemm") {
  const auto [m, n] = GENERATE(sizes());
  const Index k = GENERATE(0, 11);
  const Filled a(m, k);
  const Filled b(k, n);
  Filled c(m, n);
  run_both([&] { gemm(0.3, a.sequential, b.sequential, 0.7, c.sequential); },
           gemm_graph(0.3, a.spread, b.spread, 0.7, c.spread));
  CHECK(c.agree());
}

TEST_CASE("a derived graph fails where its loops would name a missing tile") {
  const Filled full(9, 9);
  const Filled flat(3, 9);
  Filled c(9, 9);
  CHECK_THROWS_AS(context().run(gemm_graph(1, flat.spread, full.spread, 1, c.spread)), Error);
  Filled t(3, 3);
  CHECK_THROWS_AS(context().run(qr_graph(c.spread, t.spread)), Error);
}

TEST_CASE("one collection can be two arguments only if neither is written") {
  Filled a(9, 9);
  Filled c(9, 9);
  CHECK_THROWS_MATCHES(
      gemm_graph(1, a.spread, c.spread, 1, c.spread), Error,
      Catch::Message("gemm_graph: B and C must be different collections, since one is written"));
  CHECK_THROWS_WITH(gemm_graph(1, c.spread, a.spread, 1, c.spread), Catch::Contains("A and C"));
  CHECK_THROWS_WITH(qr_graph(a.spread, a.spread), Catch::Contains("A and T"));
  run_both([&] { gemm(0.3, a.sequential, a.sequential, 0.7, c.sequential); },
           gemm_graph(0.3, a.spread, a.spread, 0.7, c.spread));
  CHECK(c.agree());
}

TEST_CASE("a graph keeps what its loops need of their file, and copies constant scalars") {
  const bool is_up = GENERATE(false, true);
  auto x = vectors<double>(12, tile);
  auto y = vectors<double>(12, tile);
  x.fill([](Index i) { return dominant(i, 1); });
  y.fill([](Index i) { return dominant(i, 2); });
  double alpha = 2;
  std::complex<double> z(0, 3);
  bool up = is_up;
  const app::surroundings_graph graph(x.spread, y.spread, alpha, z, up);
  alpha = 0;
  z = 0;
  up = !up;
  run_both([&] { app::surroundings(x.sequential, y.sequential, 2, {0, 3}, is_up); }, graph);
  CHECK(y.agree());
}

TEST_CASE("derived Jacobi") {
  const Index size = GENERATE(3, 9, 31);
  const int steps = GENERATE(-1, 1, 2, 9);
  auto u = vectors<double>(size, tile);
  auto v = vectors<double>(size, tile);
  u.fill([](Index i) { return dominant(i, 1); });
  v.fill([](Index i) { return dominant(i, 2); });
  run_both([&] { jacobi(u.sequential, v.sequential, steps); },
           jacobi_graph(u.spread, v.spread, steps));
  CHECK(u.agree());
  CHECK(v.agree());
}

TEST_CASE("derived wavefront") {
  const auto [m, n] = GENERATE(sizes());
  Filled a(m, n);
  run_both([&] { wavefront(a.sequential); }, wavefront_graph(a.spread));
  CHECK(a.agree());
}

TEST_CASE("a body means what its call did") {
  using Bits = std::uint64_t;
  using Cube = Collection<Bits, 3>;
  const auto direction = GENERATE(shapes::Direction::up, shapes::Direction::down);
  const auto options =
      GENERATE(shapes::Options{1, 1}, shapes::Options{9, 2}, shapes::Options{5, 4});
  const std::size_t count = GENERATE(0, 7);
  auto a = vectors<Bits>(9, 1);
  auto b = vectors<Bits>(9, 1);
  auto cells = vectors<Bits>(64, 1);
  a.fill([](Index i) { return i + 1; });
  b.fill([](Index i) { return 7 * i; });
  cells.fill([](Index i) { return 100 * i; });
  const auto cube_on = [](Vector<Bits>& flat) {
    const auto place = [](const Cube::Key& key) { return key[0] + 2 * key[1] + 16 * key[2]; };
    return Cube(
        context(), [&flat, place](const Cube::Key& key) { return flat.rank_of(place(key)); },
        [&flat, place](const Cube::Key& key) { return flat.tile(place(key)); });
  };
  Cube sequential = cube_on(cells.sequential);
  Cube spread = cube_on(cells.spread);
  const std::vector<double> weights{1, 2, 3, 5, 8, 13, 21, 34, 55};
  run_both(
      [&] {
        corners(a.sequential, b.sequential, sequential, count, options, direction, weights, true);
      },
      shapes::corners_graph(a.spread, b.spread, spread, count, options, direction, weights, true));
  CHECK(a.agree());
  CHECK(b.agree());
  CHECK(cells.agree());
}

}  // namespace
}  // namespace furl::test
