// Faults of single edges, inputs and tasks.
#include <catch2/catch.hpp>

#include "verdict.hpp"

namespace furl::compiler::test {
namespace {

const std::string sweep = R"(A [type = "furl::TiledMatrix<int>&"]
N
block(r, c)
  r = 0 .. N-1
  c = 0 .. N-1
  : A(r, c)
  READ North <- r > 0 ? X block(r-1, c) : NULL
  READ West  <- c > 0 ? X block(r, c-1) : NULL
  RW   X     <- A(r, c)
             -> r < N-1 ? North block(r+1, c)
             -> c < N-1 ? West block(r, c+1)
BODY
END
)";

const std::string gather = R"(V [type = "furl::Vector<int>&"]
N
work(i)
  i = 0 .. N-1
  : V(i)
  CTL Done -> Done end(0)
BODY
END
end(z)
  z = 0
  : V(0)
  CTL Done <- Done work(0 .. N-1)
BODY
END
)";

}  // namespace

TEST_CASE("a right graph is proved") {
  expect_proof(sweep);
  expect_proof(gather);
  expect_proof(replaced(sweep, "r < N-1 ? North", "North"));
  expect_proof(replaced(sweep, "r = 0 .. N-1", "r = N-1 .. 0 .. -1"));
  expect_proof(
      replaced(gather, "<- Done work(0 .. N-1)",
               "<- Done work(0 .. N-1 .. 2) <- [k = 0 .. N] 2*k+1 < N ? Done work(2*k+1)"));
}

TEST_CASE("an input that nobody sends names the smallest sizes and both lines") {
  const std::string jdf = replaced(sweep, "r < N-1", "r < N-2");
  expect_error(jdf,
               "test.jdf:10:14: error: with N = 2, block(1, 0) waits on North for block(0, 0), "
               "whose guard on line 10 is false");
  expect_error(jdf, "test.jdf:7:14: note: block(1, 0) awaits it here");
  expect_error(replaced(sweep, "r < N-1", "r < N-1 && r != 5000"), "with N = 5002, block(5001, 0)");
  expect_error(
      replaced(sweep, "-> c < N-1 ? West block(r, c+1)", ""),
      "8:14: error: with N = 2, block(0, 1) waits on West for block(0, 0), whose flow X on "
      "line 9 has no '-> West block(...)'");
  expect_error(replaced(sweep, "block(r-1, c)", "block(r-2, c)"),
               "7:14: error: with N = 2, block(1, 0) waits on North for block(-1, 0), which does "
               "not exist");
  expect_error(replaced(gather, "work(0 .. N-1)", "work(0 .. N)"), "work(1), which does not exist");
}

TEST_CASE("an output that nobody awaits is an error") {
  expect_error(replaced(sweep, "c > 0 ? X block(r, c-1) : NULL", "NULL"),
               "11:14: error: with N = 2, block(0, 0) sends X to West of block(0, 1), whose flow");
  expect_error(
      replaced(sweep, "West  <-", "West <- c == 3 ? NULL <-"),
      "with N = 4, block(0, 2) sends X to West of block(0, 3), whose input on line 8 comes");
  expect_error(replaced(gather, "work(0 .. N-1)", "work(1 .. N-1)"), "work(0) sends Done to Done");
}

TEST_CASE("an edge is sent as often as it is awaited") {
  expect_error(
      replaced(sweep, "-> c <", "-> r == 2 ? North block(3, c) -> c <"),
      "with N = 4, block(2, 0) sends X twice to North of block(3, 0), which awaits it once");
  const std::string twice = replaced(gather, "-> Done end(0)", "-> [k = 0 .. 1] Done end(0)");
  expect_error(twice, "sends Done twice");
  const std::string both = replaced(twice, "<- Done work", "<- [k = 0 .. 1] Done work");
  CHECK(judged(both).text.empty());
  expect_error(replaced(both, "-> [k = 0 .. 1]", "-> [k = 0 .. 2]"), "3 times");
}

TEST_CASE("a data flow needs an input for every task") {
  expect_error(replaced(sweep, "X block(r-1, c) : NULL", "X block(r-1, c) <- c != 7 ? NULL"),
               "with N = 8, no input of North applies to block(0, 7)");
}

TEST_CASE("bracket indices may not define a task twice") {
  expect_proof(replaced(gather, "i = 0 .. N-1", "i = [k = 1 .. N] N-k"));
  expect_error(replaced(gather, "i = 0 .. N-1", "i = [k = 0 .. 2*N-1] k/2"),
               "with N = 1, work(0) is defined twice");
}

TEST_CASE("division truncates towards zero, as it does when the graph runs") {
  expect_error(replaced(sweep, "r > 0 ?", "(r-1) / 1000 >= 0 ?"), "block(-1, 0)");
  expect_proof(replaced(sweep, "r > 0 ?", "(r-1) >> 10 >= 0 ?"));
}

TEST_CASE("what is not affine is sampled") {
  const std::string squared = replaced(sweep, "r > 0 ?", "r*r > 0 ?");
  CHECK(judged(squared).text.empty());
  CHECK_THAT(judged(squared).listing,
             Catch::Contains("sampled  the edges from X of block to North"));
  expect_error(replaced(squared, "r*r > 0", "r*r > 1"), "with N = 2, block(0, 0) sends X to North");
  expect_error(replaced(squared, "r < N-1", "r % 16 != 15"), "with N = 17");
  CHECK(judged(replaced(sweep, "r < N-1", "r < N*N")).text.empty());
  expect_error(replaced(sweep, "r < N-1", "r < N*N - N*N/N*N"), "with N = 2");
}

TEST_CASE("what depends on C++ is open, and does not hide the rest") {
  const std::string opaque = replaced(sweep, "r > 0 ?", "%{ return has_north(r); %} ?");
  CHECK(judged(opaque).text.empty());
  CHECK_THAT(judged(opaque).listing,
             Catch::Contains("open     the edges from X of block to North of block agree (furlc "
                             "cannot evaluate the C++ on line 7)") &&
                 Catch::Contains("open     there is no cycle") &&
                 Catch::Contains("proved   the edges from X of block to West"));
  expect_error(replaced(opaque, "c < N-1", "c < N-2"), "whose guard on line 11 is false");

  const std::string hidden = replaced(gather, "i = 0 .. N-1", "n = N i = 0 .. %{ return f(n); %}");
  expect_error(replaced(hidden, "CTL Done -> Done end(0)", "CTL Done"), "nobody sends this input");
  expect_warning(replaced(replaced(hidden, "<- Done work(0 .. N-1)", ""), "-> ", "-> i > 1 ? "),
                 "nobody receives this output");
}

TEST_CASE("a graph that need not run all its tasks gets warnings") {
  expect_warning("%option termdet = \"user-triggered\"\n" + replaced(sweep, "r < N-1", "r < N-2"),
                 "waits on North");
}

}  // namespace furl::compiler::test
