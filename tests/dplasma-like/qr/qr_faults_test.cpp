// Results that are wrong, entries that are not numbers, and arguments that do not fit.
#include <catch2/catch.hpp>

#include "qr_checks.hpp"

namespace furl::la::test {
namespace {

using Catch::Contains;

TEST_CASE("the checks of QR fail on corrupted results", "[qr][alone]") {
  for (const Format format : formats) {
    const QrResults good = run_qr<double>(format, random_matrix<double>(9, 8), {});
    const auto after = [&](Dense QrResults::*matrix, Index i) {
      QrResults bad = good;
      (bad.*matrix)(i, i) += 1e-10;
      return residuals_of(bad);
    };
    CHECK(after(&QrResults::factored, 6).factors > residual_limit);
    CHECK(after(&QrResults::q, 6).orthogonality > residual_limit);
    CHECK(after(&QrResults::thin_q, 1).thin_q > residual_limit);
    QrResults bad = good;
    bad.products[1].result(2, 2) += 1e-10;
    CHECK(residuals_of(bad).products > residual_limit);
  }
}

TEST_CASE("NaN in a matrix reaches its triangular factor", "[qr][alone][anywhere]") {
  Dense a = random_matrix<double>(12, 12);
  a(6, 6) = nan;
  for (const Format format : formats) {
    const QrResults results = run_qr<double>(format, a, {});
    CHECK(std::isfinite(results.factored(5, 5).real()));
    CHECK(std::isnan(results.factored(11, 11).real()));
  }
}

TiledMatrix<Number> matrix(Index rows, Index columns, const MatrixSpec& spec = {.tile_rows = 4}) {
  return distribute<Number>(random_matrix<Number>(rows, columns), spec);
}

TEST_CASE("QR refuses oblong tiles and a negative inner block", "[qr]") {
  auto oblong = matrix(9, 6, {.tile_rows = 4, .tile_columns = 3});
  std::vector<Number> tau;
  CHECK_THROWS_WITH(geqrf(world(), oblong), Contains("geqrf: matrix a must have square tiles"));
  CHECK_THROWS_WITH(geqrf(world(), oblong, tau), Contains("geqrf: matrix a must have square"));
  auto a = matrix(9, 6);
  CHECK_THROWS_WITH(gelqf(world(), a, {.inner_block = -2}),
                    Contains("gelqf: options.inner_block must be at least 0, not -2"));
  CHECK(Dense(a) == random_matrix<Number>(9, 6));
}

TEST_CASE("Q refuses a matrix that does not fit it", "[qr]") {
  Context& context = world();
  auto a = matrix(9, 6);
  const auto reflectors = geqrf(context, a);
  auto c = matrix(9, 10);
  auto retiled = matrix(9, 3, {.tile_rows = 3});
  CHECK_THROWS_WITH(unmqr(context, Side::right, Op::none, a, reflectors, c),
                    Contains("unmqr: matrix c must have 9 columns"));
  CHECK_THROWS_WITH(unmqr(context, Side::left, Op::none, a, reflectors, retiled),
                    Contains("matrix c must have tiles of 4 rows"));
  CHECK_THROWS_WITH(unmqr(context, Side::left, Op::transpose, a, reflectors, c),
                    Contains("op must be none or adjoint"));
  CHECK_THROWS_WITH(ungqr(context, a, reflectors, c),
                    Contains("ungqr: matrix q must have at most 9 columns"));
  CHECK_THROWS_WITH(ungqr(context, a, reflectors, a), Contains("matrix q shares memory with a"));
  CHECK_THROWS_WITH(unmqr(context, Side::left, Op::none, a, std::vector<Number>(5), c),
                    Contains("unmqr: tau must have 6 entries"));
  if (context.ranks() > 1) {
    const std::vector<Number> tau(6, context.rank());
    CHECK_THROWS_WITH(unmqr(context, Side::left, Op::none, a, tau, c),
                      Contains("unmqr: tau is not the same on every rank"));
  }
  CHECK(Dense(c) == random_matrix<Number>(9, 10));
}

TEST_CASE("Q refuses the reflectors of another matrix", "[qr]") {
  Context& context = world();
  auto a = matrix(9, 9);
  auto q = matrix(9, 9);
  const auto of = [&](TiledMatrix<Number> other) { return geqrf(other.context(), other); };
  CHECK_THROWS_WITH(unglq(context, a, of(matrix(9, 9)), q),
                    Contains("unglq: the reflectors must come from gelqf, but are geqrf's"));
  CHECK_THROWS_WITH(ungqr(context, a, gelqf(context, a), q), Contains("must come from geqrf"));
  CHECK_THROWS_WITH(ungqr(context, a, of(matrix(9, 8)), q),
                    Contains("belong to a matrix of 9 x 8 with tiles of 4, but a is 9 x 9"));
  CHECK_THROWS_WITH(ungqr(context, a, of(matrix(9, 9, {.tile_rows = 3})), q),
                    Contains("with tiles of 3, but"));
  if (context.ranks() > 1) {
    const MatrixSpec elsewhere{.tile_rows = 4, .grid{.skipped_columns = 1}};
    CHECK_THROWS_WITH(ungqr(context, a, of(matrix(9, 9, elsewhere)), q),
                      Contains("another distribution"));
  }
  Context second({.threads = 1, .gpus = 0});
  CHECK_THROWS_WITH(ungqr(context, a, of(TiledMatrix<Number>(second, a.spec())), q),
                    Contains("the reflectors belong to another context"));
  CHECK(Dense(q) == random_matrix<Number>(9, 9));
}

}  // namespace
}  // namespace furl::la::test
