// The norms, against LAPACK's.
#include <catch2/catch.hpp>

#include <furl/la/auxiliary.hpp>

#include "auxiliary/windows.hpp"
#include "kernels/lapacke.hpp"
#include "support/hard_matrices.hpp"

namespace furl::la::test {
namespace {

constexpr std::array norms{Norm::max, Norm::one, Norm::infinity, Norm::frobenius};

enum class Routine { lange, lanhe, lansy, lantr };

struct Query {
  Routine routine;
  Norm norm;
  Uplo uplo = Uplo::lower;
  Diag diag = Diag::non_unit;

  [[nodiscard]] bool reads(Index i, Index j) const {
    if (routine == Routine::lange) return true;
    return in_triangle(uplo, i, j) && !(diag == Diag::unit && i == j);
  }
};

std::vector<Query> queries(bool is_square) {
  std::vector<Query> all;
  for (const Norm norm : norms) {
    all.push_back({Routine::lange, norm});
    for (const Uplo uplo : {Uplo::lower, Uplo::upper}) {
      all.push_back({Routine::lantr, norm, uplo, Diag::non_unit});
      all.push_back({Routine::lantr, norm, uplo, Diag::unit});
      if (is_square) all.push_back({Routine::lanhe, norm, uplo});
      if (is_square) all.push_back({Routine::lansy, norm, uplo});
    }
  }
  return all;
}

// All on one rank. With more, each call takes several collectives, so they get every seventh.
std::vector<Query> some_queries(bool is_square, std::size_t turn) {
  const std::vector<Query> all = queries(is_square);
  const std::size_t stride = world().ranks() == 1 ? 1 : 7;
  std::vector<Query> some;
  for (std::size_t k = turn % stride; k < all.size(); k += stride) some.push_back(all[k]);
  return some;
}

template <Scalar T>
double ours(const Query& query, const TiledMatrix<T>& a) {
  const auto [routine, norm, uplo, diag] = query;
  if (routine == Routine::lange) return lange(world(), norm, a);
  if (routine == Routine::lanhe) return lanhe(world(), norm, uplo, a);
  if (routine == Routine::lansy) return lansy(world(), norm, uplo, a);
  return lantr(world(), norm, uplo, diag, a);
}

double lapacks(const Query& query, const Dense& a) {
  constexpr int order = LAPACK_COL_MAJOR;
  const char norm = "M1IF"[static_cast<int>(query.norm)];
  const char uplo = query.uplo == Uplo::lower ? 'L' : 'U';
  const char diag = query.diag == Diag::unit ? 'U' : 'N';
  const int m = vendor::narrow(a.rows);
  const int n = vendor::narrow(a.columns);
  const Number* const data = a.entries.data();
  std::vector<double> work(m);
  if (query.routine == Routine::lange)
    return LAPACKE_zlange_work(order, norm, m, n, data, m, work.data());
  if (query.routine == Routine::lanhe)
    return LAPACKE_zlanhe_work(order, norm, uplo, n, data, m, work.data());
  if (query.routine == Routine::lansy)
    return LAPACKE_zlansy_work(order, norm, uplo, n, data, m, work.data());
  return LAPACKE_zlantr_work(order, norm, uplo, diag, m, n, data, m, work.data());
}

template <Scalar T>
bool agrees(double found, double expected) {
  return in_epsilons<T>(std::abs(found - expected), expected) < residual_limit;
}

bool are_the_same_on_all_ranks(const std::vector<double>& values) {
  std::vector<double> first = values;
  world().broadcast(std::as_writable_bytes(std::span(first)), 0);
  return first == values;
}

template <Scalar T>
void check_norms(const Dense& values, const Placement& placement, const std::vector<Query>& asked) {
  const Window<T> a(values, placement);
  std::vector<double> results;
  for (const Query& query : asked) {
    const double found = results.emplace_back(ours(query, a.view));
    const double expected = lapacks(query, values);
    CAPTURE(query.routine, query.norm, query.uplo, query.diag, found, expected);
    CHECK(agrees<T>(found, expected));
  }
  CHECK(are_the_same_on_all_ranks(results));
}

TEMPLATE_LIST_TEST_CASE("norms equal LAPACK's, in any shape", "[auxiliary][anywhere]", Scalars) {
  std::size_t turn = sizeof(TestType) / 4;
  Placements places(turn);
  for (const auto& [m, n] : {std::pair{1, 1}, {25, 25}, {13, 30}, {30, 13}}) {
    CAPTURE(m, n);
    check_norms<TestType>(random_matrix<TestType>(m, n), places.next(11, 6),
                          some_queries(m == n, turn++));
  }
}

template <Scalar T>
void check_hard_matrices(Index m, Index n) {
  Placements places;
  for (const HardMatrix& hard : hard_matrices<T>(m, n)) {
    CAPTURE(m, n, hard.name);
    check_norms<T>(hard.values, places.next(11, 6), queries(m == n));
  }
}

TEMPLATE_LIST_TEST_CASE("norms equal LAPACK's on the hard matrices", "[auxiliary][alone]",
                        Scalars) {
  check_hard_matrices<TestType>(25, 25);
}

TEMPLATE_LIST_TEST_CASE("norms equal LAPACK's on hard matrices of every shape",
                        "[.][full][auxiliary]", Scalars) {
  for (const auto& [m, n] : {std::pair{40, 40}, {19, 45}, {45, 19}})
    check_hard_matrices<TestType>(m, n);
}

TEST_CASE("the comparison of norms notices one wrong entry", "[auxiliary][alone]") {
  Dense values = random_matrix<double>(9, 9);
  const auto a = distribute<double>(values, {.tile_rows = 4});
  values(5, 2) = values(2, 5) = 5;
  for (const Query& query : queries(true))
    CHECK(!agrees<double>(ours(query, a), lapacks(query, values)));
}

TEST_CASE("an empty matrix has norm 0", "[auxiliary]") {
  for (const auto& [m, n] : {std::pair{0, 0}, {0, 5}, {5, 0}}) {
    const TiledMatrix<double> a(world(), {.rows = m, .columns = n, .tile_rows = 2});
    for (const Query& query : some_queries(m == n, m)) CHECK(ours(query, a) == 0);
  }
}

TEMPLATE_TEST_CASE("a norm is NaN or infinite just if an entry that it reads is", "[auxiliary]",
                   float, Number) {
  const auto [i, j] = GENERATE(table<Index, Index>({{0, 0}, {18, 3}, {11, 19}}));
  for (const Number bad : {Number(nan, infinity), Number(-infinity, 1)}) {
    Dense values = random_matrix<TestType>(20, 20);
    values(i, j) = bad;
    const auto a = distribute<TestType>(values, {.tile_rows = 10});
    for (const Query& query : some_queries(true, i)) {
      CAPTURE(i, j, query.routine, query.norm, query.uplo, query.diag);
      const double found = ours(query, a);
      CHECK(std::isnan(found) == (query.reads(i, j) && std::isnan(bad.real())));
      CHECK(std::isfinite(found) == !query.reads(i, j));
    }
  }
}

TEST_CASE("NaN outweighs infinity, wherever the two lie", "[auxiliary]") {
  for (Index k = 0; k < 36; k += 17) {
    Dense values = filled(6, 6, infinity);
    values.entries[k] = {infinity, nan};
    const auto a = distribute<Number>(values, {.tile_rows = 2});
    for (const Norm norm : norms) CHECK(std::isnan(lange(world(), norm, a)));
  }
}

TEMPLATE_LIST_TEST_CASE("norms reach the ends of the range", "[auxiliary][alone]", Scalars) {
  using Limits = std::numeric_limits<Real<TestType>>;
  // The parts of a complex entry are 3 and 4, of magnitude 5.
  const Number entry = std::same_as<TestType, Real<TestType>> ? Number(5) : Number(3, -4);
  const double huge = std::ldexp(1, Limits::max_exponent - 5);
  for (const double unit : {double{Limits::denorm_min()}, double{Limits::min()}, huge}) {
    const auto a = distribute<TestType>(filled(4, 9, unit * entry), {.tile_rows = 2});
    CHECK(lange(world(), Norm::max, a) == 5 * unit);
    CHECK(lange(world(), Norm::one, a) == 20 * unit);
    CHECK(lange(world(), Norm::frobenius, a) == 30 * unit);
    CHECK(lange(world(), Norm::infinity, a) == (unit == huge ? infinity : 45 * unit));
  }
}

TEST_CASE("the Frobenius norm joins columns that are scaled differently", "[auxiliary]") {
  for (const double border : {0x1p-400, 0x1p400}) {
    Dense values(1, 2);
    values.entries = {0.9 * border, 1.2 * border};
    const auto a = distribute<double>(values, {.tile_rows = 1});
    CHECK(agrees<double>(lange(world(), Norm::frobenius, a), 1.5 * border));
  }
}

TEST_CASE("the largest of very many row sums is found", "[auxiliary]") {
  TiledMatrix<double> a(world(),
                        {.rows = 140'000, .columns = 2, .tile_rows = 9999, .tile_columns = 1});
  for (const Index row : {65'535, 65'536, 139'999}) {
    a.fill([=](Index i, Index j) { return i == row ? 2.0 + static_cast<double>(j) : 1; });
    CHECK(lange(world(), Norm::infinity, a) == 5);
  }
}

TEST_CASE("a norm has the same bits in every run", "[auxiliary]") {
  const auto a = distribute<double>(random_matrix<double>(60, 60), {.tile_rows = 3});
  for (const Norm norm : {Norm::one, Norm::frobenius}) {
    const double first = lansy(world(), norm, Uplo::upper, a);
    for (int run = 0; run < 4; ++run) CHECK(lansy(world(), norm, Uplo::upper, a) == first);
  }
}

}  // namespace
}  // namespace furl::la::test
