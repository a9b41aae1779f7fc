// trtri, lauum and potri, on however many ranks the test is started.
#include <catch2/catch.hpp>

#include <furl/la/cholesky.hpp>

#include "algorithms/cholesky/diagonal.hpp"
#include "blas/framed.hpp"
#include "support/hard_matrices.hpp"

namespace furl::la::test {
namespace {

using Catch::Contains;

constexpr double stranger = -4096;

struct Place {
  MatrixSpec spec{.tile_rows = 4};
  Index margin = 0;
  Context* context = &world();
};

/// |I - A X| / (|A| |X| eps): LAPACK's measure, without its allowance for the order.
template <Scalar T>
double inverse_residual(const Dense& a, const Dense& x) {
  return solve_residual<T>(a, x, identity(a.rows, a.rows));
}

template <Scalar T>
double square_residual(Uplo uplo, const Dense& triangle, const Dense& square) {
  const Dense l = uplo == Uplo::lower ? triangle : adjoint(triangle);
  return solve_residual<T>(adjoint(l), l, square);
}

Dense hermitian_from(Uplo uplo, const Dense& a) {
  const Dense strict = triangle_of(a, uplo, Diag::unit) - identity(a.rows, a.rows);
  return triangle_of(a, uplo) + adjoint(strict);
}

// What `routine` makes of a triangle. It must leave the other one, and make no hidden copy.
template <Scalar T>
Dense after(const std::function<void(TiledMatrix<T>&)>& routine, Uplo uplo, const Dense& values,
            const Place& place) {
  Framed<T> a(with_other_triangle(values, uplo, stranger), place.spec, place.margin,
              *place.context);
  const Index copies = place.context->statistics().hidden_copies;
  routine(a.view());
  CHECK(place.context->statistics().hidden_copies == copies);
  Dense result = a.values();
  CHECK(is_same(result, with_other_triangle(result, uplo, stranger)));
  return result;
}

template <Scalar T>
Dense check_trtri(Uplo uplo, Diag diag, Dense values, const Place& place) {
  for (Index i = 0; diag == Diag::unit && i < values.rows; ++i) values(i, i) = 0;
  const Dense result = after<T>([&](auto& a) { CHECK(trtri(a.context(), uplo, diag, a).ok()); },
                                uplo, values, place);
  for (Index i = 0; diag == Diag::unit && i < values.rows; ++i) CHECK(result(i, i) == 0.0);
  Dense inverse = triangle_of(result, uplo, diag);
  CHECK(inverse_residual<T>(triangle_of(values, uplo, diag), inverse) < residual_limit);
  return inverse;
}

template <Scalar T>
Dense check_lauum(Uplo uplo, const Dense& values, const Place& place) {
  Dense square = hermitian_from(
      uplo, after<T>([&](auto& a) { lauum(a.context(), uplo, a); }, uplo, values, place));
  CHECK(square_residual<T>(uplo, triangle_of(values, uplo), square) < residual_limit);
  return square;
}

template <Scalar T>
Dense check_potri(Uplo uplo, const Dense& values, const Place& place) {
  const auto invert = [&](TiledMatrix<T>& a) {
    CHECK(potrf(a.context(), uplo, a).ok());
    CHECK(potri(a.context(), uplo, a).ok());
  };
  Dense inverse = hermitian_from(uplo, after<T>(invert, uplo, values, place));
  CHECK(inverse_residual<T>(values, inverse) < residual_limit);
  return inverse;
}

template <Scalar T>
void check_all(Uplo uplo, Index n, const Place& place = {}) {
  CAPTURE(uplo, n, place.margin);
  check_trtri<T>(uplo, Diag::non_unit, positive_definite<T>(n), place);
  check_trtri<T>(uplo, Diag::unit, 0.25 * random_matrix<T>(n, n), place);
  check_lauum<T>(uplo, random_matrix<T>(n, n), place);
  check_potri<T>(uplo, positive_definite<T>(n), place);
}

TEMPLATE_LIST_TEST_CASE("trtri, lauum and potri work with ragged tiles", "[cholesky][anywhere]",
                        Scalars) {
  for (const Uplo uplo : {Uplo::lower, Uplo::upper})
    check_all<TestType>(uplo, 27, {{.tile_rows = 6}});
}

TEST_CASE("trtri, lauum and potri take orders 0 and 1 and two tiles", "[cholesky][anywhere]") {
  for (const Index n : {0, 1, 8}) check_all<double>(Uplo::upper, n);
}

TEST_CASE("trtri, lauum and potri work on every distribution", "[cholesky][anywhere]") {
  Uplo uplo = Uplo::lower;
  for (const MatrixSpec& spec : distributions(3)) {
    check_all<double>(uplo, 17, {spec});
    uplo = uplo == Uplo::lower ? Uplo::upper : Uplo::lower;
  }
}

TEST_CASE("potrf, trtri, lauum and potri work on views", "[cholesky][anywhere]") {
  check_all<double>(Uplo::lower, 10, {.margin = 4});
  check_all<double>(Uplo::upper, 10, {.margin = 3});
}

TEST_CASE("the updates of trtri, lauum and potri split", "[cholesky][split]") {
  Context context({.threads = 2, .gpus = 0, .inner_tile = 3, .splitting = Splitting::always});
  const Place place{{.tile_rows = 8}, 0, &context};
  check_lauum<double>(Uplo::lower, random_matrix<double>(29, 29), place);
  CHECK(total(context, &Statistics::nested_tasks) > 0);
  for (const Uplo uplo : {Uplo::lower, Uplo::upper}) check_all<Number>(uplo, 29, place);
}

TEST_CASE("on a GPU, potri moves each tile once each way", "[.][gpu][alone]") {
  Context context({.threads = 2, .gpus = 1, .gpu_only = true});
  auto a = distribute<double>(positive_definite<double>(90), {.tile_rows = 16}, context);
  CHECK(potri(context, Uplo::lower, a).ok());
  CHECK(context.statistics().tiles_to_gpus == 21);
  CHECK(context.statistics().tiles_from_gpus == 21);
}

template <Scalar T>
void check_on_hard_matrices(Uplo uplo, Index n) {
  for (const HardMatrix& hard : hard_positive_definite_matrices<T>(n)) {
    CAPTURE(hard.name, uplo);
    auto a = distribute<T>(hard.values, {.tile_rows = 4});
    if (hard.zero_column != 0) {
      const Dense before(a);
      CHECK(trtri(world(), uplo, Diag::non_unit, a).info == hard.zero_column);
      CHECK(potri(world(), uplo, a).info == hard.zero_column);
      CHECK(Dense(a) == before);
      continue;
    }
    CHECK(potrf(world(), uplo, a).ok());
    check_lauum<T>(uplo, check_trtri<T>(uplo, Diag::non_unit, Dense(a), {}), {});
    check_potri<T>(uplo, hard.values, {});
  }
}

TEST_CASE("trtri, lauum and potri pass on LAPACK's hard matrices", "[cholesky][anywhere]") {
  check_on_hard_matrices<std::complex<float>>(Uplo::lower, 10);
}

TEMPLATE_LIST_TEST_CASE("trtri, lauum and potri pass on larger hard matrices",
                        "[.][full][cholesky]", Scalars) {
  for (const Uplo uplo : {Uplo::lower, Uplo::upper}) check_on_hard_matrices<TestType>(uplo, 37);
}

TEMPLATE_LIST_TEST_CASE("the residuals of the inverses notice one wrong entry", "[cholesky][alone]",
                        Scalars) {
  const auto corrupted = [](Dense a) {
    a(7, 2) += 1e4 * std::numeric_limits<Real<TestType>>::epsilon() * norm(a);
    return a;
  };
  constexpr Uplo lower = Uplo::lower;
  const Dense a = positive_definite<TestType>(10);
  const Dense l = triangle_of(a, lower);
  const Dense l_inverse = corrupted(check_trtri<TestType>(lower, Diag::non_unit, a, {}));
  CHECK(inverse_residual<TestType>(l, l_inverse) > residual_limit);
  const Dense square = corrupted(check_lauum<TestType>(lower, a, {}));
  CHECK(square_residual<TestType>(lower, l, square) > residual_limit);
  const Dense inverse = corrupted(check_potri<TestType>(lower, a, {}));
  CHECK(inverse_residual<TestType>(a, inverse) > residual_limit);
}

TEST_CASE("NaN under the diagonal leaves that of the inverse alone", "[cholesky]") {
  Dense values = identity(4, 4);
  values(1, 0) = std::numeric_limits<double>::quiet_NaN();
  auto a = distribute<double>(values, {.tile_rows = GENERATE(1, 2, 4)});
  CHECK(trtri(world(), Uplo::lower, Diag::non_unit, a).ok());
  const Dense inverse(a);
  for (Index i = 0; i < 4; ++i) CHECK(inverse(i, i) == 1.0);
}

TEST_CASE("the first zero on a diagonal is found in any shape, tiles and view",
          "[cholesky][anywhere]") {
  for (const auto& [rows, columns] : {std::pair<Index, Index>{13, 7}, {7, 13}}) {
    for (const Index zero : {1, 3, 6, 7, 0}) {
      Dense values = identity(rows, columns);
      if (zero != 0) values(zero - 1, zero - 1) = values(6, 6) = 0;
      Framed<double> a(values, {.tile_rows = 5, .tile_columns = 3}, zero);
      CHECK(first_zero_on_diagonal(world(), a.view()) == zero);
    }
  }
}

TEST_CASE("trtri, lauum and potri refuse a matrix that is not square", "[cholesky]") {
  TiledMatrix<double> a(world(), {.rows = 12, .columns = 8, .tile_rows = 4});
  CHECK_THROWS_WITH(trtri(world(), Uplo::lower, Diag::unit, a),
                    Contains("trtri: matrix a must be square"));
  CHECK_THROWS_WITH(lauum(world(), Uplo::lower, a), Contains("lauum: matrix a must be square"));
  CHECK_THROWS_WITH(potri(world(), Uplo::lower, a), Contains("potri: matrix a must be square"));
}

}  // namespace
}  // namespace furl::la::test
