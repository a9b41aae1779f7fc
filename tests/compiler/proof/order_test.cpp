// Cycles and races.
#include <catch2/catch.hpp>

#include "verdict.hpp"

namespace furl::compiler::test {
namespace {

const std::string chain = R"(V [type = "furl::Vector<int>&"]
N
%option infer_outputs = on
link(k)
  k = 0 .. N-1
  : V(0)
  RW X <- k == 0 ? V(0) : X link(k-1)
       -> k == N-1 ? V(0)
  CTL Go
BODY
END
)";

const std::string fork = R"(V [type = "furl::Vector<int>&"]
%option infer_outputs = on
source(z)
  z = 0
  : V(0)
  RW X <- V(0)
BODY
END
reader(z)
  z = 0
  : V(0)
  READ R <- X source(0)
  CTL Done
BODY
END
writer(z)
  z = 0
  : V(0)
  RW W <- X source(0)
  CTL Go
BODY
END
)";

std::string untyped(const std::string& jdf) {
  return replaced(jdf, "furl::Vector<int>&", "parsec_data_collection_t*");
}

}  // namespace

TEST_CASE("a cycle is shown") {
  expect_proof(chain);
  expect_error(
      replaced(chain, "CTL Go", "CTL Go <- k == 0 && N > 2 ? Go link(2)"),
      "with N = 3, link(0) waits for itself, in the cycle link(0) -> link(1) -> link(2) -> "
      "link(0)");
  expect_error(replaced(chain, "CTL Go", "CTL Go <- k == 4 ? Go link(k)"), "link(4) -> link(4)");
}

TEST_CASE("a cycle that needs large sizes is found where isl suspects one") {
  expect_error(replaced(chain, "CTL Go", "CTL Go <- k == 100 && N > 700 ? Go link(700)"),
               "with N = 701, link(100) waits for itself");
}

TEST_CASE("unordered uses of an element race if one writes") {
  expect_error(replaced(chain, "k == 0 ? V(0) : X link(k-1)", "V(0)"),
               "with N = 2, link(1) writes V(0) while link(0) writes it");
  const std::string direct = replaced(fork, "R <- X source(0)", "R <- V(0)");
  expect_error(direct, "source(0) writes V(0) while reader(0) reads it");
  expect_warning(untyped(direct), "while reader(0) reads it");
  CHECK(judged(replaced(direct, "RW X", "READ X")).text.empty());

  const std::string ordered =
      replaced(direct, "  RW X <- V(0)", "  RW X <- V(0) CTL Go <- Done reader(0)");
  CHECK(judged(ordered).text.empty());
}

TEST_CASE("a write-back races with the task that takes another element") {
  const std::string stray = replaced(chain, "k == 0 ? V(0) : X link(k-1)", "V(k)");
  expect_proof(replaced(stray, "k == N-1 ? V(0)", "V(k)"));
  expect_error(replaced(stray, "k == N-1 ? V(0)", "k == 300 ? V(0)"), "with N = 301");
}

TEST_CASE("a writer gets a copy, unless it is in place") {
  expect_proof(fork);
  const std::string in_place = replaced(fork, "RW W", "RW W [in_place]");
  expect_error(in_place, "writer(0) writes a tile in place while reader(0) reads it");
  expect_warning(untyped(fork), "writer(0) writes a tile in place");
  CHECK(judged(replaced(in_place, "CTL Go", "CTL Go <- Done reader(0)")).text.empty());
  CHECK(judged(replaced(in_place, "[in_place]", "[in_place = disjoint]")).text.empty());
}

TEST_CASE("two flows of one task may hand one element to two writers") {
  std::string jdf = replaced(fork, "RW X <- V(0)", "READ X <- V(0) READ Y <- V(0)");
  jdf = replaced(replaced(jdf, "READ R <- X", "RW R [in_place] <- Y"), "RW W", "RW W [in_place]");
  expect_error(jdf, "writes a tile in place");
}

TEST_CASE("disjoint regions do not race") {
  const std::string upper = replaced(fork, "RW W", "RW W [in_place = upper]");
  CHECK(judged(replaced(upper, "READ R", "READ R [in_place = lower]")).text.empty());
  CHECK(judged(replaced(upper, "READ R", "RW R [in_place = lower]")).text.empty());
  expect_error(replaced(upper, "READ R", "READ R [in_place = upper]"), "in place");
  expect_error(upper, "in place");
}

}  // namespace furl::compiler::test
