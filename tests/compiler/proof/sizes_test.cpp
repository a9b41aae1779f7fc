// Which faults are errors, and which assumptions settle the others.
#include <catch2/catch.hpp>

#include "verdict.hpp"

namespace furl::compiler::test {
namespace {

const std::string pairs = R"(V [type = "furl::Vector<int>&"]
M
N
root
make(i)
  i = 0 .. M-1
  : V(i)
  CTL Go -> Go use(i)
BODY
END
use(i)
  i = 0 .. N-1
  : V(i)
  CTL Go <- Go make(i)
BODY
END
)";

std::string assuming(const std::string& condition, const std::string& jdf) {
  return replaced(jdf, "root\n", "root\n%assume " + condition + "\n");
}

/// The warning suggests `condition`, and with it the graph is proved.
void expect_suggestion(const std::string& jdf, const std::string& condition) {
  expect_warning(jdf, "add '%assume " + condition + "'");
  expect_proof(assuming(condition, jdf));
}

}  // namespace

TEST_CASE("a fault that needs globals to disagree suggests the least that settles it") {
  expect_warning(pairs, "with M = 1, N = 2, use(1) waits on Go for make(1), which does not exist");
  expect_suggestion(pairs, "M >= N");
  expect_suggestion(
      replaced(replaced(pairs, "Go use(i)", "Go use(M-1-i)"), "Go make(i)", "Go make(N-1-i)"),
      "M == N");
}

TEST_CASE("a fault that needs a size below 1 is a warning") {
  const std::string last = replaced(pairs, "0 .. N-1", "M-1");
  expect_suggestion(last, "M >= 1");
}

TEST_CASE("a fault at sizes that agree is an error, whatever else is assumed") {
  const std::string short_range = replaced(pairs, "0 .. M-1", "0 .. M-2");
  expect_error(short_range, "with M = 1, N = 1");
  expect_error(assuming("M >= 50", short_range), "with M = 50, N = 50");
  expect_proof(assuming("M > N", short_range));
  expect_error(assuming("M == 2*N - 1", replaced(pairs, "Go use(i)", "i != 3 ? Go use(i)")),
               "with M = 7, N = 4");
}

TEST_CASE("a global that bounds nothing may need a sensible value") {
  std::string rooted = replaced(pairs, "Go use(i)", "i == root ? Go use(0 .. N-1)");
  rooted = replaced(replaced(rooted, "Go make(i)", "Go make(root)"), "0 .. M-1", "0 .. N-1");
  const Judged result = judged(rooted);
  CHECK(result.errors == 0);
  CHECK_THAT(result.text, Catch::Contains("with N = 1, root = 1, use(0) waits on Go for make(1)"));
  expect_proof(assuming("0 <= root && root < N", rooted));
  expect_error(replaced(rooted, "use(0 .. N-1)", "use(1 .. N-1)"), "with N = 1, root = 0");
}

TEST_CASE("a value that leaves no edges excuses no fault") {
  const std::string ahead = replaced(replaced(assuming("M == N && root >= 0", pairs), "Go make(i)",
                                              "i >= root ? Go make(i - root)"),
                                     "Go use(i)", "Go use(i + root)");
  expect_proof(ahead);
  expect_error(replaced(ahead, "i + root", "i + root + 1"), "root = 0");
}

TEST_CASE("where a range starts need not agree with where it ends") {
  const std::string half_open =
      replaced(replaced(pairs, "0 .. M-1", "M .. N-1"), "i = 0 .. N-1", "i = N-1");
  expect_warning(half_open, "add '%assume M < N'");
}

TEST_CASE("any stride is meant") {
  const std::string strided =
      replaced(replaced(pairs, "0 .. N-1", "0 .. N-1 .. M"), "0 .. M-1", "0 .. N-1");
  CHECK(judged(strided).text.empty());
  expect_error(replaced(strided, "Go use(i)", "i < M ? Go use(i)"), "with N = 2, M = 1");
}

TEST_CASE("assumptions that are not affine steer the samples") {
  const std::string power =
      assuming("N == 1 << M", replaced(pairs, "0 .. M-1", "0 .. (1 << M) - 1"));
  CHECK(judged(power).text.empty());
  expect_error(replaced(power, "Go use(i)", "i*i < 225 ? Go use(i)"), "M = 4, N = 16");
}

TEST_CASE("assumptions that nothing meets are an error") {
  expect_error(assuming("N > 3 && N < 2", pairs), "no sizes meet");
}

TEST_CASE("both values of a bool are meant") {
  const std::string flagged = replaced(assuming("M == N", pairs), "Go use(i)", "!root ? Go use(i)");
  expect_warning(flagged, "root == 0'");
  expect_error(assuming("root == 0 || root == 1", flagged), "root = 1");
  expect_error(replaced(flagged, "root\n", "root [type = bool]\n"), "root = 1");
}

TEST_CASE("the default of a hidden global is taken to stand, unless it is a constant") {
  const auto hidden = [](const std::string& initial) {
    return replaced(pairs, "M\nN\n", "N\nM [hidden = on default = " + initial + "]\n");
  };
  expect_proof(hidden("N + 1"));
  expect_error(hidden("N - 1"), "with M = 0, N = 1");
  expect_warning(hidden("0"), "%assume M >= N");
  CHECK(judged(hidden("%{ return f(N); %}")).errors == 0);

  const std::string computed = replaced(hidden("%{ return f(N); %}"), "0 .. N-1", "0 .. M-1");
  expect_proof(computed);
  expect_error(replaced(computed, "Go use(i)", "Go use(i+1)"), "with M = 1");
}

TEST_CASE("a square matrix in square tiles has as many tile rows as columns") {
  std::string square =
      replaced(replaced(pairs, "0 .. M-1", "0 .. A.mt-1"), "0 .. N-1", "0 .. A.nt-1");
  square = "A [type = \"furl::TiledMatrix<int>&\"]\n" + square;
  expect_proof(assuming("A.m == A.n && A.mb == A.nb", square));
  expect_warning(assuming("A.m == A.n", square), "A.mt >= A.nt");
}

TEST_CASE("a file for PaRSEC may rely on what it halves being even") {
  std::string halves = replaced(pairs, "0 .. M-1", "0 .. N/2-1");
  halves = replaced(replaced(halves, "use(i)\nBODY", "use(2*i .. 2*i+1)\nBODY"), "Go make(i)",
                    "Go make(i/2)");
  expect_error(halves, "with N = 1");
  expect_warning(replaced(halves, "furl::Vector<int>&", "parsec_data_collection_t*"), "N % 2 == 0");
}

TEST_CASE("sampled faults are judged in the same way") {
  const std::string squared = replaced(pairs, "Go use(i)", "i*i >= 0 ? Go use(i)");
  expect_warning(squared, "add '%assume M >= N'");
  CHECK(judged(assuming("M >= N", squared)).text.empty());
  expect_error(replaced(squared, ">= 0", "!= 4"), "with M = 3, N = 3");
}

}  // namespace furl::compiler::test
