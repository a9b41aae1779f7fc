#include <catch2/catch.hpp>

#include "verdict.hpp"

namespace furl::compiler::test {
namespace {

const std::string sum = R"(V [type = "furl::Vector<int>&"]
N
%option infer_outputs = on
part(i)
  i = 0 .. N-1
  : V(0)
  WRITE P
  CTL Start
BODY
END
total(z)
  z = 0
  : V(0)
  RW X [reduce = f] <- V(0) <- P part(0 .. N-1)
                    -> V(0)
  CTL Go
  CTL Done
BODY
END
)";

std::string with_other(const std::string& jdf, const std::string& flows) {
  return "%assume N >= 1\n" + jdf + "other(z)\n  z = 0\n  : V(0)\n  " + flows + "\nBODY\nEND\n";
}

void expect_silence(const std::string& jdf) { CHECK(judged(jdf).text.empty()); }

}  // namespace

TEST_CASE("the edges of a reduction are those of all its inputs") {
  expect_proof(sum);
  expect_proof(replaced(sum, "P part(0 .. N-1)", "[u = 0 .. N-1] u % 2 == 0 ? P part(u) : NULL"));
  expect_error(replaced(sum, "part(0 .. N-1)", "part(0 .. N)"), "which does not exist");
  expect_error(replaced(sum, "WRITE P", "WRITE P -> i > 0 ? X total(0)"), "guard on line 7");
  expect_error(replaced(sum, "WRITE P", "WRITE P -> X total(0) -> X total(0)"), "twice");
  expect_error(replaced(sum, "CTL Start", "CTL Start <- Done total(0)"), "waits for itself");
}

TEST_CASE("a reduction needs an operand") {
  const std::string bare = replaced(sum, "<- V(0) ", "");
  expect_warning(bare, "no input of X applies to total(0)");
  expect_proof("%assume N >= 1\n" + bare);
  expect_error(replaced(bare, "part(0 .. N-1)", "part(N .. N-1)"), "no input of X applies");
}

TEST_CASE("a reduction reads its elements, and writes only those that it writes back") {
  const std::string reading = replaced(sum, "-> V(0)", "");
  expect_proof(with_other(reading, "READ Y <- V(0) -> V(1)"));
  expect_error(with_other(reading, "RW Y <- V(0)"), "other(0) writes V(0) while total(0) reads");
  expect_error(with_other(sum, "READ Y <- V(0)"), "total(0) writes V(0) while other(0) reads");
}

TEST_CASE("nothing may write an operand in place between its sender and the reduction") {
  const std::string writer = "RW Y [in_place] <- P part(0)\n  CTL Done";
  const std::string race = "other(0) writes a tile in place while total(0) reads it";
  expect_error(with_other(sum, writer), race);
  expect_error(with_other(replaced(sum, "CTL Go", "CTL Go <- Done other(0)"), writer), race);
  expect_silence(with_other(sum, writer + " <- Done total(0)"));
}

TEST_CASE("the result of a reduction shares no memory with its operands") {
  const std::string reading = replaced(replaced(sum, "-> V(0)", ""), "RW X", "READ X");
  expect_proof(
      with_other(reading, "RW Y [in_place] <- X total(0)") +
      "reader(z)\n  z = 0\n  : V(0)\n  READ P <- P part(0)\n  READ Q <- V(0)\nBODY\nEND\n");
}

}  // namespace furl::compiler::test
