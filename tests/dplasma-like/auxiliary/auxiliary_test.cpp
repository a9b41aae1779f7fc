// Copies, sums and generators, on however many ranks the test is started.
#include <catch2/catch.hpp>

#include <furl/la/auxiliary.hpp>

#include "algorithms/auxiliary/random.hpp"
#include "auxiliary/windows.hpp"

namespace furl::la::test {
namespace {

using Catch::Contains;

constexpr std::array parts{Part::all, Part::lower, Part::upper};

// The graphs are the same for all precisions, so on several ranks only one tries every shape.
template <Scalar T>
std::pair<Index, Index> each_shape() {
  constexpr std::array<std::pair<Index, Index>, 5> shapes{
      {{23, 37}, {37, 11}, {1, 1}, {0, 3}, {3, 0}}};
  const std::size_t count = world().ranks() == 1 || std::same_as<T, double> ? shapes.size() : 1;
  return shapes.at(GENERATE_COPY(range<std::size_t>(0, count)));
}

// Small whole numbers, whose sums and products are exact.
template <Scalar T>
Dense whole_numbers(Index rows, Index columns) {
  Dense a = 64.0 * random_matrix<T>(rows, columns);
  for (Number& entry : a.entries) entry = {std::round(entry.real()), std::round(entry.imag())};
  return a;
}

TEMPLATE_LIST_TEST_CASE("lacpy moves a part between any views", "[auxiliary][anywhere]", Scalars) {
  const auto [m, n] = each_shape<TestType>();
  Placements places(m + sizeof(TestType) / 4);
  const Dense values = random_matrix<TestType>(m, n);
  for (const Part part : parts) {
    CAPTURE(m, n, part);
    const Window<TestType> a(values, places.next(5, 2));
    Window<TestType> b(filled(m, n, 5), places.next(3, 7));
    lacpy(world(), part, a.view, b.view);
    CHECK(b.holds(part, values));
    CHECK(a.holds(Part::all, values));
  }
}

TEST_CASE("lacpy moves between every two distributions", "[.][full][auxiliary]") {
  const Dense values = random_matrix<float>(41, 29);
  for (const Placement& source : placements(2, 3)) {
    const Window<float> a(values, source);
    for (const Placement& target : placements(5, 4)) {
      Window<float> b(filled(41, 29, 5), target);
      lacpy(world(), Part::all, a.view, b.view);
      CHECK(b.holds(Part::all, values));
    }
  }
}

TEST_CASE("lacpy gathers into one tile, and scatters from it", "[auxiliary][anywhere]") {
  const Dense values = random_matrix<double>(60, 50);
  const auto a = distribute<double>(values, {.tile_rows = 4});
  auto whole = distribute<double>(Dense(60, 50), {.tile_rows = 1000, .layout = Layout::lapack});
  auto b = distribute<double>(Dense(60, 50), {.tile_rows = 7, .tile_columns = 1});
  const Index copies = world().statistics().hidden_copies;
  lacpy(world(), Part::all, a, whole);
  lacpy(world(), Part::all, whole, b);
  CHECK(Dense(b) == values);
  CHECK(world().statistics().hidden_copies == copies);
}

TEST_CASE("lacpy copies between views that share tiles", "[auxiliary][anywhere]") {
  const Dense values = random_matrix<double>(14, 14);
  auto a = distribute<double>(values, {.tile_rows = 4});
  auto target = a.submatrix(7, 1, 7, 13);
  lacpy(world(), Part::all, a.submatrix(0, 0, 7, 13), target);
  CHECK(Dense(a) == pasted(values, Part::all, block_of(values, 0, 0, 7, 13), 7, 1));
}

TEST_CASE("a window notices a wrong entry, in the part, beside it or around", "[auxiliary]") {
  const Dense values = random_matrix<double>(6, 6);
  for (const auto& [row, column] : {std::pair{5, 3}, {2, 6}, {0, 0}}) {
    Window<double> a(values, {{.tile_rows = 4}, 1, 2});
    CHECK(a.holds(Part::lower, values));
    Dense corrupted = a.before;
    corrupted(row, column) += 1e-14;
    assign(a.whole, corrupted);
    CHECK(!a.holds(Part::lower, values));
  }
}

TEMPLATE_LIST_TEST_CASE("geadd adds any op to any part", "[auxiliary][anywhere]", Scalars) {
  const auto [m, n] = each_shape<TestType>();
  Placements places(m + sizeof(TestType) / 4);
  const auto alpha = as<TestType>({2, -1});
  const auto beta = as<TestType>({-3, 4});
  const Dense added = whole_numbers<TestType>(m, n);
  const Dense before = transpose(whole_numbers<TestType>(n, m));
  const Dense sum = Number(alpha) * added + Number(beta) * before;
  for (const Op op : {Op::none, Op::transpose, Op::adjoint}) {
    const Window<TestType> a(with_op(op, added), places.next(4, 6));
    for (const Part part : parts) {
      CAPTURE(m, n, op, part);
      Window<TestType> b(before, places.next(5, 3));
      geadd(world(), part, op, alpha, a.view, beta, b.view);
      CHECK(b.holds(part, sum));
    }
    Window<TestType> b(filled(m, n, nan), places.next(4, 6));
    transpose(world(), op, a.view, b.view);
    CHECK(b.holds(Part::all, added));
  }
}

TEST_CASE("geadd ignores a matrix whose factor is 0", "[auxiliary][anywhere]") {
  const Dense values = whole_numbers<double>(9, 9);
  const auto numbers = distribute<double>(values, {.tile_rows = 4});
  const auto junk = distribute<double>(filled(9, 9, nan), {.tile_rows = 2});
  auto b = distribute<double>(filled(9, 9, nan), {.tile_rows = 4});
  geadd(world(), Part::all, Op::none, 2, numbers, 0, b);
  geadd(world(), Part::all, Op::transpose, 0, junk, 3, b);
  CHECK(Dense(b) == 6.0 * values);
}

TEMPLATE_LIST_TEST_CASE("laset sets a part of any view", "[auxiliary][anywhere]", Scalars) {
  const auto [m, n] = each_shape<TestType>();
  Placements places(m + sizeof(TestType) / 4);
  const auto off_diagonal = as<TestType>({2, 1});
  for (const Part part : parts) {
    CAPTURE(m, n, part);
    Window<TestType> a(filled(m, n, 5), places.next(5, 3));
    laset(world(), part, off_diagonal, off_diagonal + TestType{7}, a.view);
    CHECK(a.holds(part, filled(m, n, off_diagonal) + 7.0 * identity(m, n)));
  }
}

template <Scalar T>
Dense generated(std::uint64_t seed, Index rows, Index columns) {
  TiledMatrix<T> a(world(), {.rows = rows, .columns = columns, .tile_rows = 64});
  generate_random(world(), seed, a);
  return Dense(a);
}

TEMPLATE_LIST_TEST_CASE("random entries depend only on their position", "[auxiliary][anywhere]",
                        Scalars) {
  const auto [m, n] = each_shape<TestType>();
  Placements places(m + sizeof(TestType) / 4);
  Window<TestType> a(filled(m, n, 5), places.next(5, 3));
  generate_random(world(), 7, a.view);
  CHECK(a.holds(Part::all, block_of(generated<TestType>(7, 40, 40), 0, 0, m, n)));
}

TEMPLATE_LIST_TEST_CASE("a generated Hermitian matrix mirrors the random one",
                        "[auxiliary][anywhere]", Scalars) {
  const Index n = GENERATE(0, 1, 23);
  Placements places(n + sizeof(TestType) / 4);
  const Dense random = generated<TestType>(3, n, n);
  Dense expected = pasted(adjoint(random), Part::lower, random);
  for (Index i = 0; i < n; ++i) expected(i, i) = as<TestType>(random(i, i).real() + 30);
  for (const Part part : parts) {
    Window<TestType> a(filled(n, n, 5), places.next(5, 3));
    generate_hermitian(world(), part, 3, 30, a.view);
    CHECK(a.holds(part, expected));
  }
}

// Each bound is five standard deviations.
TEST_CASE("random entries are uniform, and unrelated to their neighbours", "[auxiliary]") {
  constexpr Index n = 100;
  const Dense larger = generated<Number>(0, n + 1, n + 1);
  const Dense a = block_of(larger, 0, 0, n, n);
  const auto covariance = [&](const Dense& b) {
    double sum = 0;
    for (Index i = 0; i < n * n; ++i) sum += a.entries[i].real() * b.entries[i].real();
    return sum / (n * n);
  };
  CHECK(std::abs(covariance(filled(n, n, 1))) < 0.015);
  CHECK(covariance(a) == Approx(1.0 / 12).margin(0.004));
  for (const Dense& other : {block_of(larger, 1, 0, n, n), block_of(larger, 0, 1, n, n),
                             transpose(a), Number(0, 1) * a, generated<Number>(1, n, n)}) {
    CHECK(std::abs(covariance(other)) < 0.005);
  }
  const auto in_range = [](double x) { return x >= -0.5 && x < 0.5; };
  CHECK(std::ranges::all_of(a.entries,
                            [&](Number x) { return in_range(x.real()) && in_range(x.imag()); }));
}

TEST_CASE("the generator is SplitMix64", "[auxiliary]") {
  CHECK(random_bits(0, 0) == 0xe220a8397b1dcdaf);
  CHECK(random_bits(0, 1) == 0x6e789e6aa1b965f4);
}

TEST_CASE("the auxiliary routines name a wrong argument", "[auxiliary]") {
  Context& context = world();
  const Dense values = random_matrix<double>(6, 8);
  auto a = distribute<double>(values, {.tile_rows = 4});
  auto b = distribute<double>(values, {.tile_rows = 3});
  auto narrow = b.submatrix(0, 0, 6, 7);
  auto shifted = b.submatrix(0, 1, 6, 7);
  CHECK_THROWS_WITH(lacpy(context, Part::all, a, narrow),
                    Contains("lacpy: matrix b must have 8 columns, as a does, but has 7"));
  CHECK_THROWS_WITH(geadd(context, Part::all, Op::adjoint, 1, a, 1, b),
                    Contains("geadd: matrix b must have 8 rows, to match the columns of a"));
  CHECK_THROWS_WITH(transpose(context, Op::none, a, a),
                    Contains("transpose: matrix b shares memory with a"));
  CHECK_THROWS_WITH(lacpy(context, Part::all, narrow, shifted), Contains("b shares memory with a"));
  CHECK_THROWS_WITH(generate_hermitian(context, Part::all, 0, 1, a),
                    Contains("generate_hermitian: matrix a must have 6 columns"));
  CHECK_THROWS_WITH(lanhe(context, Norm::one, Uplo::lower, a),
                    Contains("lanhe: matrix a must have 6 columns"));
  Context other({.threads = 1});
  CHECK_THROWS_WITH(laset(other, Part::all, 0, 0, a), Contains("a belongs to another context"));
  CHECK(Dense(a) == values);
  CHECK(Dense(b) == values);
}

}  // namespace
}  // namespace furl::la::test
