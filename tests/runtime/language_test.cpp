// Generated code at the edges of the language.
#include "guarded.jdf.hpp"
#include "names.jdf.hpp"
#include "runtime/support.hpp"
#include "untyped.jdf.hpp"
#include "wide.jdf.hpp"

TEST_CASE("64 guarded outputs, 32 flows and 40 locals compile and run") {
  Context context;
  furl::Vector<long> values(context, 66);
  context.run(wide_graph(values));
  std::vector<long> expected(66, -1);
  std::fill_n(expected.begin() + 1, 40, 40);
  expected[0] = 0;
  expected[65] = 32 * 33 / 2;
  CHECK(values.gather() == expected);
}

TEST_CASE("any name is safe, and formulas are 64-bit and signed") {
  Context context;
  furl::Vector<long> values(context, 2);
  // b * b overflows an int; N - 1 with N = 0 would wrap around a size_t.
  context.run(names_graph(values, 3, 100'000, 0, 20, 5, 300, 40));
  CHECK(values.gather() == std::vector<long>{0, 0});
  context.run(names_graph(values, 3, 100'000, 2, 20, 5, 300, 40));
  const long first = 5 + 20 + 300 + 40 + 600 + 41 + 3 + 1000;
  CHECK(values.gather() == std::vector<long>{first, first + 1});
}

TEST_CASE("a graph with PaRSEC's types runs on Furl's collections") {
  Context context;
  furl::TiledMatrix<double> matrix(context,
                                   {.rows = 2, .columns = 1, .tile_rows = 1, .grid{.columns = 1}});
  context.run(untyped_graph(&matrix, 10));
  CHECK(matrix.gather()[0] == 10);
}

TEST_CASE("C++ in formulas sees its own scope, and stays behind its guards") {
  Context context;
  furl::Vector<long> values(context, 7);
  context.run(guarded_graph(values, nullptr, 0));
  CHECK(values.gather() == std::vector<long>{1, 0, 0, 1, 0, 0, 1});
  if (context.ranks() == 1) return;
  CHECK_THROWS_WITH(context.run(guarded_graph(values, nullptr, 0, context.rank() % 2)),
                    Contains("the ranks disagree"));
}
