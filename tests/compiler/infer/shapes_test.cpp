// Inferred outputs are exact, and read as a person would have written them.
#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "inference.hpp"

namespace furl::compiler::test {
namespace {

constexpr const char* line = "p(i) i = 0 .. N-1";
constexpr const char* signed_line = "p(i) i = 0-N .. N";
constexpr const char* same_line = "c(k) k = 0 .. N-1";
constexpr const char* root = "p(z) z = 0";

void expect_outputs(const std::string& jdf, const std::string& outputs) {
  CHECK(check_exact(jdf) > 0);
  CHECK(fmt::format("{}", fmt::join(infer_text(jdf).outputs, " ")) == outputs);
}

void expect_data(const char* p, const char* c, const char* inputs, const char* outputs) {
  expect_outputs(two_classes(p, c, inputs), outputs);
}

void expect_signals(const char* p, const char* c, const char* inputs, const char* outputs) {
  expect_outputs(two_classes(p, c, inputs, true), outputs);
}

void expect_refusal(const std::string& jdf, const std::string& reason) {
  const Inferred inferred = infer_text(jdf);
  CHECK(inferred.has_errors);
  CHECK_THAT(inferred.diagnostics, Catch::Contains("write '-> Y c(...)' in flow 'X' of 'p'"));
  CHECK_THAT(inferred.diagnostics, Catch::Contains(reason));
}

std::string with_output(std::string jdf, const std::string& output) {
  return jdf.insert(jdf.find(" X\n") + 2, " " + output);
}

}  // namespace

TEST_CASE("a guard says only what the sender's definitions do not") {
  expect_data(line, same_line, "<- X p(k)", "-> Y c(i)");
  expect_data(line, same_line, "<- k > 0 ? X p(k-1) : NULL", "-> i < N-1 ? Y c(i+1)");
  expect_data(line, same_line, "<- X p(N-1-k)", "-> Y c(N-i-1)");
  expect_data(signed_line, "c(k) k = -N .. N", "<- X p(-k)", "-> Y c(0-i)");
  expect_data(line, same_line, "<- k != M ? X p(k) : NULL", "-> i != M ? Y c(i)");
  expect_data(line, "c(k) k = 0 .. M-1", "<- X p(k)", "-> i < M ? Y c(i)");
  expect_data("%assume M >= N\np(i) i = 0 .. N-1", "c(k) k = 0 .. M-1", "<- X p(k)", "-> Y c(i)");
  expect_data(line, same_line, "<- M != 2 && k > 1 ? X p(k) : NULL", "-> i > 1 && M != 2 ? Y c(i)");
}

TEST_CASE("the first input whose guard holds wins, and opposite guards are joined") {
  expect_data(line, same_line, "<- k < 2 ? NULL <- k < M ? V(0) <- X p(k)",
              "-> i > 1 && i >= M ? Y c(i)");
  expect_data(line, same_line, "<- k == 0 ? X p(N-1) : X p(k-1)",
              "-> i == N-1 ? Y c(0) : Y c(i+1)");
  expect_data(line, same_line, "<- X p(k) <- X p(0)", "-> Y c(i)");
}

TEST_CASE("receivers become ranges, with steps and indices only where needed") {
  expect_data(root, "c(a, b) a = 0 .. N-1 b = 1 .. M", "<- X p(0)", "-> Y c(0 .. N-1, 1 .. M)");
  expect_data(root, "c(k) k = 1 .. N .. 2", "<- X p(0)", "-> Y c(1 .. N .. 2)");
  expect_data(root, "c(k) k = N .. 0 .. -3", "<- X p(0)", "-> N >= 0 ? Y c(N % 3 .. N .. 3)");
  expect_data(root, "c(k) k = [u = 0 .. N] 2*u + 1", "<- X p(0)", "-> Y c(1 .. 2*N+1 .. 2)");
  expect_data(root, "c(a, b) a = 0 .. N-1 b = 0 .. a", "<- X p(0)",
              "-> [a = 0 .. N-1] Y c(a, 0 .. a)");
  expect_data(line, "c(a, b) b = 0 .. N-1 a = b+1 .. N-1", "<- X p(a)", "-> Y c(i, 0 .. i-1)");
  expect_data(line, "c(a, b) a = 0 .. N-1 b = 0 .. N-1", "<- X p(a+b)",
              "-> [a = 0 .. i] Y c(a, i-a)");
  expect_data(line, "c(a, b) a = 0 .. N-1 b = 0 .. N-1", "<- a != b ? X p(a) : NULL",
              "-> Y c(i, 0 .. i-1) -> Y c(i, i+1 .. N-1)");
}

TEST_CASE("division and remainders truncate") {
  expect_data(line, same_line, "<- X p(2*k+1)", "-> i % 2 != 0 ? Y c((i-1)/2)");
  expect_data(line, "c(k) k = 0 .. 2*N-1", "<- X p(k/2)", "-> Y c(2*i .. 2*i+1)");
  expect_data("p(i) i = 0 .. 2", same_line, "<- X p(k % 3)", "-> Y c(i .. N-1 .. 3)");
  for (const char* input :
       {"<- X p(k/3)", "<- X p(k % 3)", "<- X p(k >> 1)", "<- X p(3*k - M)", "<- X p(k/2 + k % 2)",
        "<- k % 3 == -1 ? X p(k) : NULL", "<- X p(k < M ? k : M)", "<- X p(k < 0 ? -k : k)"}) {
    CHECK(check_exact(two_classes(signed_line, "c(k) k = -N .. N", input)) > 0);
  }
}

TEST_CASE("a CTL flow is signalled by all its inputs, as often as each awaits") {
  expect_signals(line, "c(z) z = 0", "<- X p(0 .. N-1)", "-> Y c(0)");
  expect_signals(line, same_line, "<- X p(0 .. k-1)", "-> Y c(i+1 .. N-1)");
  expect_signals(line, "c(z) z = 0", "<- X p(N-1 .. 0 .. -2)", "-> (i+N) % 2 != 0 ? Y c(0)");
  expect_signals(line, same_line, "<- X p(k) <- X p(k)", "-> Y c(i) -> Y c(i)");
  expect_signals(line, same_line, "<- [u = 0 .. 2] X p(k)", "-> [u = 0 .. 2] Y c(i)");
  for (const char* input : {"<- [u = 0 .. N-1] u != k ? X p(u)", "<- [u = 0 .. 2*k] X p(u/2)",
                            "<- [u = 0 .. 1] u == 0 ? [v = u .. k] X p(v) : X p(k .. N-1 .. 3)",
                            "<- [k = k .. k+M] X p(k)", "<- [u = 0 .. M, v = 0 .. u] X p(u+v)"}) {
    CHECK(check_exact(two_classes(line, same_line, input, true)) > 0);
  }
}

TEST_CASE("what is not affine does no harm where it does not matter") {
  expect_data(line, "c(k) k = 0 .. N-1 s = k*k", "<- X p(k)", "-> Y c(i)");
  expect_data(line, "c(k) k = 0 .. N-1 next = k+1", "<- X p(next)", "-> i > 0 ? Y c(i-1)");
  expect_data("p(i, j) i = 0 .. N j = 0 .. i*i", "c(a, b) a = 0 .. N b = 0 .. a*M", "<- X p(a, b)",
              "-> Y c(i, j)");
  expect_data(line, "c(k) k = 0 .. N-1 .. M*M+1", "<- X p(k)", "-> Y c(i)");
  expect_data(line, same_line, "<- k > 1 ? X p(k) <- k*k == M ? V(0) : NULL", "-> i > 1 ? Y c(i)");
  expect_data(line, same_line, "<- k < 2 && k*k == M ? NULL <- k > 1 ? X p(k) : NULL",
              "-> i > 1 ? Y c(i)");
  expect_data(root, "c(k) k = 0 .. N*M", "<- X p(0)", "-> Y c(0 .. N*M)");
}

TEST_CASE("a size that a guard keeps from trapping stays behind one") {
  expect_data(line, same_line, "<- M > 0 ? X p(k + N/M) : NULL",
              "-> M > 0 && i < N+N/M && i >= N/M ? Y c(i-N/M)");
  CHECK(check_exact(two_classes(line, same_line, "<- M == 0 ? NULL <- k < N/M ? X p(k) : NULL")) >
        0);
  expect_refusal(two_classes(line, same_line, "<- M == 0 || k < N/M ? X p(k) : NULL"),
                 "not affine");
}

TEST_CASE("names keep their meaning in the sender's scope") {
  expect_data("p(a) a = 0 .. N-1", "c(a, b) a = 0 .. N-1 b = 0 .. N-1", "<- X p(a+b)",
              "-> [to_a = 0 .. a] Y c(to_a, a-to_a)");
  expect_data(line, "c(M) M = 0 .. M-1", "<- X p(M)", "-> i < M ? Y c(i)");
  expect_data("p(M) M = 0 .. N-1", same_line, "<- X p(k)", "-> Y c(M)");
  expect_refusal(two_classes("p(M) M = 0 .. N", "c(k) k = 0 .. M", "<- X p(0)"),
                 "rename the local");
  expect_refusal(two_classes("p(n) n = 0", "c(k) k = 0 .. \"n\"", "<- X p(0)"), "rename the local");
  CHECK_FALSE(
      infer_text(two_classes("p(n) n = 0", "c(k) k = 0 .. \"V.n\"", "<- X p(0)")).has_errors);
  expect_refusal(two_classes("p(on) on = 0 .. N", "c(a, b) a = 0 .. N b = 0 .. N", "<- X p(a+b)"),
                 "'on' in brackets");
}

TEST_CASE("an input that cannot be inverted asks for its output") {
  expect_refusal(two_classes(line, same_line, "<- X p(k*k)"), "this formula is not affine");
  expect_refusal(two_classes(line, same_line, "<- X p(\"f(k)\")"), "this formula is not affine");
  expect_refusal(two_classes(line, same_line, "<- k % M == 0 ? NULL <- X p(k)"),
                 "this condition is not affine");
  expect_refusal(two_classes(root, "c(k) k = 0 .. N .. M", "<- X p(0)"), "does not settle 'k'");
  expect_refusal(two_classes(line, same_line, "<- X p(0 .. k .. M)", true), "is not affine");
}

TEST_CASE("an input that exhausts isl is an error") {
  std::string guard = "a % 2 == 0";
  for (const int prime : {3, 5, 7, 11, 13, 17, 19, 23, 29, 31}) {
    guard += fmt::format(" || ({0}*a - 2*b + M) % {0} == (a - N)/{0}", prime);
  }
  expect_refusal(two_classes(signed_line, "c(a, b) a = -N .. N b = -M .. M",
                             "<- " + guard + " ? X p(a/3 + b/5) : NULL"),
                 "too intricate");
}

TEST_CASE("a written output takes the place of inference between its two flows") {
  const std::string squares = two_classes(line, same_line, "<- X p(k*k)");
  expect_outputs(with_output(squares, "-> [k = 0 .. i] k*k == i ? Y c(k)"), "");
  const std::string second_flow = two_classes(line, same_line, "<- X p(k) READ Z <- X p(k)");
  expect_outputs(with_output(second_flow, "-> Y c(i)"), "-> Z c(i)");
}

TEST_CASE("the output to a writer comes last, where it takes over the hold") {
  const std::string inputs = "<- NULL RW W <- X p(k) READ R <- X p(k)";
  expect_data(line, same_line, inputs.c_str(), "-> R c(i) -> W c(i)");
}

}  // namespace furl::compiler::test
