// `furlc expand` keeps a file's layout.
#include <catch2/catch.hpp>

#include "inference.hpp"

namespace furl::compiler::test {
namespace {

constexpr const char* globals = "V [type = \"furl::Vector<int>&\"]\nN\n";

std::string chain(const std::string& flows) {
  return "step(k)\n  k = 0 .. N-1\n  : V(k)\n" + flows + "\nBODY\nEND\n";
}

void expect_flows(const std::string& written, const std::string& expanded) {
  const std::string jdf = "%option infer_outputs\n" + (globals + chain(written));
  check_exact(jdf);
  CHECK(infer_text(jdf).expanded == globals + chain(expanded));
}

void expect_head(const std::string& written, const std::string& expanded) {
  CHECK(infer_text(written + globals + chain("")).expanded == expanded + globals + chain(""));
}

}  // namespace

TEST_CASE("outputs follow the last input, with their arrows aligned") {
  expect_flows(
      "  RW X <- k == 0 ? NEW : X step(k-1) [rows = 1]  // Why.\n"
      "       // The result.\n"
      "       -> k == N-1 ? V(k)",
      "  RW X <- k == 0 ? NEW : X step(k-1) [rows = 1]  // Why.\n"
      "       -> k < N-1 ? X step(k+1)\n"
      "       // The result.\n"
      "       -> k == N-1 ? V(k)");
  expect_flows("\t/* \xC3\xA9 */ CTL C <- k > 0 ? C step(k-1) /* One\n more. */",
               "\t/* \xC3\xA9 */ CTL C <- k > 0 ? C step(k-1)\n"
               "\t              -> k < N-1 ? C step(k+1) /* One\n more. */");
  expect_flows("CTL C <- k > 0 ? C step(k-1) ; k",
               "CTL C <- k > 0 ? C step(k-1)\n      -> k < N-1 ? C step(k+1) ; k");
}

TEST_CASE("the outputs of a flow without inputs start on its line") {
  const std::string readers = "\nREAD A <- k > 0 ? X step(k-1) : NULL\nREAD B <- X step(0)";
  expect_flows("WRITE X [type = int] // Why." + readers,
               "WRITE X [type = int] -> k < N-1 ? A step(k+1) // Why.\n"
               "                     -> k == 0 ? B step(0 .. N-1)" +
                   readers);
  expect_flows("CTL C                // Why.\nCTL D <- C step(k)",
               "CTL C -> D step(k)   // Why.\nCTL D <- C step(k)");
  expect_flows("WRITE X -> V(k)" + readers,
               "WRITE X -> k < N-1 ? A step(k+1)\n"
               "        -> k == 0 ? B step(0 .. N-1)\n"
               "        -> V(k)" +
                   readers);
}

TEST_CASE("an input that never applies still gets another end") {
  expect_flows("CTL C <- k < 0 ? C step(k)", "CTL C <- k < 0 ? C step(k)\n      -> 0 ? C step(0)");
}

TEST_CASE("the option goes, and its comment stays") {
  expect_head("// Title\n\n%option infer_outputs\n\n", "// Title\n\n");
  expect_head("%option infer_outputs = on  // Why.\n", "// Why.\n");
  expect_head("%option infer_outputs = (1)\n%option name = g\n", "%option name = g\n");
  expect_head("%option infer_outputs = off\n", "%option infer_outputs = off\n");
}

TEST_CASE("C++ among the sizes is written as it was") {
  for (const std::string size : {R"x("f(\"a\\n\")")x", "%{ return f(N); %}"}) {
    const Inferred inferred =
        infer_text(two_classes("p(z) z = 0", "c(k) k = 0 .. " + size, "<- X p(0)"));
    CHECK_THAT(inferred.expanded, Catch::Contains("-> Y c(0 .. " + size + ")"));
  }
}

}  // namespace furl::compiler::test
