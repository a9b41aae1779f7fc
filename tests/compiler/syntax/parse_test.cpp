#include <array>

#include <catch2/catch.hpp>

#include "front_end.hpp"

namespace furl::compiler::test {
namespace {

std::string bracketed(const Expr& expr) {
  constexpr std::array operators = {"*",  "/", "%",  "+",  "-",  "<<", ">>", "<",
                                    "<=", ">", ">=", "==", "!=", "^",  "&&", "||"};
  const auto part = [&](std::size_t i) { return bracketed(expr.operands[i]); };
  switch (expr.kind) {
    case Expr::Kind::integer:
      return std::to_string(expr.value);
    case Expr::Kind::name:
      return expr.members.empty() ? expr.text : expr.text + "[" + expr.members + "]";
    case Expr::Kind::string:
      return "'" + expr.text + "'";
    case Expr::Kind::code:
      return "{" + expr.text + "}";
    case Expr::Kind::negate:
      return "(-" + part(0) + ")";
    case Expr::Kind::logical_not:
      return "(!" + part(0) + ")";
    case Expr::Kind::binary:
      return "(" + part(0) + operators[static_cast<int>(expr.op)] + part(1) + ")";
    case Expr::Kind::choice:
      return "(" + part(0) + "?" + part(1) + ":" + part(2) + ")";
    case Expr::Kind::range:
      break;
  }
  return part(0) + ".." + part(1) + (expr.operands.size() == 3 ? ".." + part(2) : "");
}

TaskClass parsed_class(const std::string& jdf) { return accepted(jdf, Stage::parse).classes.at(0); }

std::string parsed(const std::string& formula) {
  return bracketed(parsed_class(task("", "x = " + formula)).definitions.at(1).values);
}

}  // namespace

TEST_CASE("operators bind in JDF's order") {
  CHECK(parsed("a | b & c ^ d == e < f << g + h * !i") ==
        "(a||(b&&(c^(d==(e<(f<<(g+(h*(!i)))))))))");
  CHECK(parsed("!a % b - c >> d >= e != f ^ g && h || i") ==
        "(((((((((!a)%b)-c)>>d)>=e)!=f)^g)&&h)||i)");
  CHECK(parsed("a - b - c / d / e") == "((a-b)-((c/d)/e))");
  CHECK(parsed("a <= b > c") == "((a<=b)>c)");
  CHECK(parsed("a ? b : c ? d : e") == "(a?b:(c?d:e))");
  CHECK(parsed("(a + b) * c") == "((a+b)*c)");
  CHECK(parsed("0 .. a < 4 ? a : -1 .. -2") == "0..((a<4)?a:-1)..-2");
  CHECK(parsed("-N * -(a - -1)") == "((-N)*(-(a--1)))");
}

TEST_CASE("operands keep their text") {
  CHECK(parsed("010..N-1") == "10..(N-1)");
  CHECK(parsed("9223372036854775807") == "9223372036854775807");
  CHECK(parsed("A.mt + d->super.mt + a.b->c") == "((A[.mt]+d[->super.mt])+a[.b->c])");
  CHECK(parsed(R"jdf("5" + "f(\"a\\\")")jdf") == R"jdf(('5'+'f("a\")'))jdf");
  CHECK(parsed("inline_c %{ return k % 2; %} + %c{a%}") == "({ return k % 2; }+{a})");
  CHECK(parsed("k\n%N /* a ** comment */ // another") == "(k%N)");
}

TEST_CASE("a task class has all its parts") {
  const TaskClass t = parsed_class(R"(
t(i, j) [profile = Off high_priority]
  j = [u = 0 .. 3, v = u] 10*u + v
  bodyx = 1
  body = 2
  SIMCOST 5
  : A(i, j)
  X [type = NEW in_place] <- i == 0 ? NEW : NULL [rows = 2 columns = -1]
    -> [a = 0 .. 2] a != i ? [b = 0 .. a] Y u(a, b .. 3) : B(0)
  RO r <- X t(i-1, j)
  WO w
  CTL c -> [a = 0 .. 1] c u(a)
  ; j
BODY [type = CUDA
      X.size = %{ return 1; %}] // on the device
  gpu();
END
  body
  end
)");
  CHECK(t.parameters.size() == 2);
  CHECK(find_property(t.properties, "profile")->value.value == 0);
  CHECK(find_property(t.properties, "high_priority")->value.value == 1);
  REQUIRE(t.definitions.size() == 3);
  CHECK(t.definitions[0].indices.size() == 2);
  CHECK(t.simulated_cost->value == 5);
  CHECK(t.affinity.name.text == "A");
  CHECK(t.priority->text == "j");

  REQUIRE(t.flows.size() == 4);
  CHECK(t.flows[0].access == Access::read_write);
  CHECK(t.flows[1].access == Access::read);
  CHECK(t.flows[2].access == Access::write);
  CHECK(t.flows[3].access == Access::control);
  CHECK(t.flows[0].properties.size() == 2);
  CHECK(t.flows[3].dependencies.at(0).indices.size() == 1);

  const Dependency& input = t.flows[0].dependencies.at(0);
  CHECK(input.is_input);
  CHECK(input.endpoint.kind == Endpoint::Kind::new_data);
  CHECK(input.otherwise->kind == Endpoint::Kind::null);
  CHECK(input.properties.size() == 2);
  const Dependency& output = t.flows[0].dependencies.at(1);
  CHECK(bracketed(*output.guard) == "(a!=i)");
  CHECK(output.indices.at(0).name.text == "a");
  CHECK(output.endpoint.indices.at(0).name.text == "b");
  CHECK(output.endpoint.flow.text == "Y");
  CHECK(output.otherwise->kind == Endpoint::Kind::collection);

  REQUIRE(t.bodies.size() == 2);
  CHECK(t.bodies[0].properties.at(1).name.text == "X.size");
  CHECK(t.bodies[0].code.text == "  gpu();\n");
  CHECK(t.bodies[0].code.location.line == 16);
  CHECK(t.bodies[1].code.text.empty());
}

TEST_CASE("code is passed through with its exact place") {
  const Program program = accepted(
      "extern \"C\" %{ \nint a;\n%}\nt(k) k = 0 : A(k)\n"
      "BODY {\n  END(k); // \"\n}\nEND \t\nextern \"C\" %{ int b; %}",
      Stage::parse);
  const auto summary = [](const Code& code) {
    return std::tuple(code.text, code.location.line, code.location.column);
  };
  CHECK(summary(*program.prologue) == std::tuple("int a;\n", 2, 1));
  CHECK(summary(program.classes.at(0).bodies.at(0).code) ==
        std::tuple("{\n  END(k); // \"\n}\n", 5, 6));
  CHECK(summary(*program.epilogue) == std::tuple(" int b; ", 9, 14));
}

TEST_CASE("END may have a comment after it, or no newline") {
  for (const std::string end : {"END", "END // t\n", "\tEND /* t */\r\n"}) {
    CHECK(parsed_class("t(k) k = 0 : A(k)\nBODY\nx;\n" + end).bodies.at(0).code.text == "x;\n");
  }
}

TEST_CASE("globals, options and assumptions come in any order") {
  const Program program = accepted(
      "N\n%OPTION a = on\nM = N + 1 [hidden]\n%assume (N > 0) &&\n M < 9 // why\nK\n%option b",
      Stage::parse);
  REQUIRE(program.globals.size() == 3);
  CHECK(bracketed(*program.globals[1].initial) == "(N+1)");
  CHECK(program.assumptions.at(0).text == "(N > 0) &&\n M < 9");
  CHECK(program.options.at(0).value.value == 1);
  CHECK(program.options.at(1).value.value == 1);
}

TEST_CASE("a lexical mistake is reported once") {
  expect(Severity::error,
         {{task("", "x = `~5"), "unexpected character '~'"},
          {task("", "caf`éé = 5"), "unexpected character 'é'"},
          {task("", "x = `\x01"), "unexpected byte 0x01"},
          {task("", "x = `9223372036854775808"), "does not fit in 64 bits"},
          {task("", "x = `1.5"), "decimal integers"},
          {task("", "x = `0x10"), "decimal integers"},
          {task("", "x = `\"N"), "no closing quote"},
          {task("", "`/* x"), "no closing '*/'"},
          {task("", "x = `%{ return 1;"), "no closing '%}'"},
          {task("", "x = `%{ return 1; }\ny = %{ return 2; %}"), "no closing '%}'"},
          {"`extern \"C\" %{\nint a;\n", "no closing '%}'"},
          {"`%opton name = x\n" + task(""), "did you mean '%option'?"},
          {"t(k) k = 0 : A(k)\n`BODY\nx;\n", "this BODY has no END"},
          {"t(k) k = 0 : A(k)\n`BODY", "this BODY has no END"},
          {"t(k) k = 0 : A(k)\n`BODY\nx;\n" + task(""), "no END before the next"},
          {"t(k) k = 0 : A(k)\nBODY `type=CUDA\nEND\n", "only properties in [ ]"}},
         Stage::parse);
}

TEST_CASE("a syntax error says what was expected") {
  const std::string block = "extern \"C\" %{\n%}\n";
  expect(Severity::error,
         {{task("RW X <- k`<-1 ? NEW : NULL"), "'k < -1'"},
          {task("RW X <- k `= 0 ? NEW : NULL"), "write '=='"},
          {task("RW X <- V(0\n`-> V(k)"), "expected ')' or ',', but found '->'"},
          {task("RW X <- V(k +`)"), "expected an expression, but found ')'"},
          {task("RW X <- `-> V(k)"), "a collection, NEW or NULL, but found '->'"},
          {task("", "x = min`(k, 1)"), "use inline C"},
          {"N [type = int`, hidden = on]\n" + task(""), "separated by blanks"},
          {"N [type = std`::size_t]\n" + task(""), "put a C++ type in quotes"},
          {"t(k) k = 0\n`RW X <- NEW\nBODY\nEND\n", "an affinity such as ': A(k)'"},
          {"t(`) : A(0)\nBODY\nEND\n", "expected a name"},
          {"t(k) k = 0 : A(k)`\n", "but found the end of the file"},
          {"t(k) k = 0 : A(k)\nBODY [type = CUDA\n`{ a.b(); }\nEND\n", "the body's code"},
          {task("") + block + "`" + task("", "", "late"), "cannot follow the epilogue"},
          {task("") + block + "extern \"C\" %{`%}", "one epilogue"}},
         Stage::parse);
}

TEST_CASE("one run reports the syntax errors of several lines") {
  const Outcome outcome =
      run("N [type = ]\n"
          "M [type int = = 3]\n"
          "t(k)\n  k = 0 ..\n  : A(k)\n"
          "  RW X <- A(k))\n"
          "       -> A(k)\n"
          "       -> k > ? X t(k)\n"
          "BODY\nEND\n"
          "u(k j)\n  k = 0\n  : A(k)\nBODY\nEND\n" +
          task(""));
  std::vector<int> lines;
  lines.reserve(outcome.entries.size());
  for (const Diagnostic& entry : outcome.entries) lines.push_back(entry.location.line);
  CHECK(lines == std::vector{1, 2, 5, 6, 8, 11});
}

TEST_CASE("absurdly deep expressions are refused, not overflowed") {
  const auto nested = [](int count, const std::string& before, const std::string& after) {
    std::string left;
    std::string right;
    for (int i = 0; i < count; ++i) {
      left += before;
      right += after;
    }
    return file(task("", "x = " + left + "k" + right));
  };
  for (const auto& [before, after] :
       {std::pair("(", ")"), std::pair("", "+k"), std::pair("!", ""), std::pair("k?k:", "")}) {
    accepted(nested(max_expression_depth - 1, before, after));
    const Outcome outcome = run(nested(20'000, before, after));
    REQUIRE(outcome.entries.size() == 1);
    CHECK_THAT(outcome.text, Catch::Contains("more than 256 levels"));
    CHECK(outcome.text.size() < 1000);
  }
}

TEST_CASE("a file that is cut short anywhere is an error") {
  const std::string jdf =
      "extern \"C\" %{\n%}\n/* V */" +
      file(task("RW X <- k > 0 ? X step(k-1) : V(k) -> [i = 1 .. 1] X step(k+i)",
                "x = %{ return 1; %}"));
  accepted(jdf);
  for (std::size_t size = 0; size + 1 < jdf.size(); ++size) {
    CAPTURE(size);
    CHECK_THAT(run(jdf.substr(0, size)).text, Catch::Contains(": error: "));
  }
}

}  // namespace furl::compiler::test
