// Compares each lifted formula with the same C++ as the compiler of this file runs it.
#include <catch2/catch.hpp>

#include <map>

#include "compiler/clang/functions.h"
#include "compiler/clang/reading.hpp"
#include "syntax/arithmetic.hpp"

namespace furl::compiler::test {
namespace {

using Values = std::map<std::string, long>;

struct Case {
  bool must_lift;
  std::string code;
  long (*run)(long k, long j, int N, unsigned count, bool flag, const Grid* grid);
};

std::vector<Case> cases() {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wimplicit-fallthrough"
#define CASE(must_lift, text, ...)                                                              \
  {must_lift, text,                                                                             \
   [](const long k, const long j, int N, unsigned count, bool flag, const Grid* grid) -> long { \
     __VA_ARGS__                                                                                \
   }},
#define LIFTED(...) CASE(true, #__VA_ARGS__, __VA_ARGS__)
#define TRAP(...) CASE(false, #__VA_ARGS__, __VA_ARGS__)
  return {
#include "compiler/clang/cases.inc"
  };
#pragma GCC diagnostic pop
}

bool is_plain(const Expr& formula) {
  return formula.kind != Expr::Kind::string && std::ranges::all_of(formula.operands, is_plain);
}

long evaluate(const Expr& formula, const Values& values) {
  const auto operand = [&](std::size_t i) { return evaluate(formula.operands.at(i), values); };
  switch (formula.kind) {
    case Expr::Kind::integer:
      return formula.value;
    case Expr::Kind::name:
      return values.at(formula.text + formula.members);
    case Expr::Kind::negate:
      return -operand(0);
    case Expr::Kind::choice:
      return operand(0) != 0 ? operand(1) : operand(2);
    default:
      return apply(formula.op, operand(0), operand(1)).value();
  }
}

/// The values at which the two first differ, or none.
Values find_difference(const Case& compiled, const Expr& formula) {
  for (long k = -5; k <= 9; ++k) {
    for (long j = -3; j <= 4; ++j) {
      for (int size = -2; size <= 5; ++size) {
        const auto count = static_cast<unsigned>(size + 2);
        const bool flag = size == -1;
        const Grid grid{.mt = 3 * size, .shape = {7 - size}, .count = count, .ratio = 0.5};
        Values values{{"k", k},
                      {"j", j},
                      {"N", size},
                      {"count", count},
                      {"flag", flag},
                      {"grid->mt", grid.mt},
                      {"grid->shape.rows", grid.shape.rows},
                      {"grid->count", count}};
        if (evaluate(formula, values) != compiled.run(k, j, size, count, flag, &grid))
          return values;
      }
    }
  }
  return {};
}

TEST_CASE("a lifted formula has the value of the compiled C++") {
  const std::vector<Case> all = cases();
  std::vector<std::string> inline_c;
  for (const Case& each : all) inline_c.push_back(each.code);
  const Reading reading = read(prologue("#include \"functions.h\"") +
                               "N [type = int]\ncount [type = unsigned]\nflag [type = bool]\n"
                               "grid [type = \"const Grid*\"]\n" +
                               class_with(inline_c));
  CHECK(reading.remarks.empty());
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Expr& formula = lifted_local(reading, i);
    INFO(all[i].code << " became " << shown(formula));
    if (all[i].must_lift) CHECK(is_plain(formula));
    if (!is_plain(formula)) continue;
    const Values difference = find_difference(all[i], formula);
    for (const auto& [name, value] : difference) UNSCOPED_INFO(name << " = " << value);
    CHECK(difference.empty());
  }
}

TEST_CASE("each place sees the names that a formula there would") {
  const Reading reading = read(R"jdf(
%option template = "furl::Scalar T, int W"
A [type = "const furl::TiledMatrix<T>&"]
i
last = "A.nt - 1"
early = "late"
late
%assume "std::min(A.mt, i)" > 0

step(k)
  k = 0 .. "i"
  i = [u = 0 .. "k"] "u"
  new = "i + W"
  : A("new_", 0)
  CTL go -> [k = 0 .. "k"] "k" ? [v = 0 .. 1] go step("v")
         <- go step("k")
BODY
END
)jdf");
  const auto is = [](const Expr& expr, const std::string& text, Scope scope) {
    REQUIRE(expr.lifted);
    CHECK(shown(*expr.lifted) == text);
    CHECK(expr.lifted->scope == scope);
    CHECK(expr.lifted->location.line == expr.location.line);
  };
  const Program& program = reading.program;
  is(*program.globals[2].initial, "(A.nt - 1)", Scope::unresolved);
  is(*program.globals[3].initial, "[late]", Scope::unresolved);
  is(program.assumptions[0].condition.operands[0], "((A.mt <= i) ? A.mt : i)", Scope::unresolved);
  const TaskClass& step = program.classes[0];
  is(step.definitions[0].values.operands[1], "i", Scope::global);
  is(step.definitions[1].indices[0].values.operands[1], "k", Scope::local);
  is(step.definitions[1].values, "u", Scope::index);
  is(step.definitions[2].values, "(i + {W})", Scope::unresolved);
  CHECK(step.definitions[2].values.lifted->operands[0].scope == Scope::local);
  is(step.affinity.arguments[0], "new", Scope::local);
  const Dependency& output = step.flows[0].dependencies[0];
  is(output.indices[0].values.operands[1], "k", Scope::local);
  is(*output.guard, "k", Scope::index);
  is(output.endpoint.arguments[0], "v", Scope::index);
  is(step.flows[0].dependencies[1].endpoint.arguments[0], "k", Scope::local);
}

}  // namespace
}  // namespace furl::compiler::test
