#include "analysis/interface.hpp"

#include <catch2/catch.hpp>

#include "analysis/c_text.hpp"
#include "front_end.hpp"

namespace furl::compiler::test {
namespace {

std::string untyped(const std::string& head, const std::string& flows, const std::string& body) {
  return head + "\nA [type = \"parsec_tiled_matrix_t*\"]\nt(k) k = 0 : A(k)\n" + flows +
         "\nBODY\n" + body + "\nEND\n";
}

bool is_c(const std::string& head, const std::string& flows = "", const std::string& body = "") {
  return accepted(untyped(head, flows, body)).is_c;
}

}  // namespace

TEST_CASE("PaRSEC's types alone leave a file to Furl's interface") {
  CHECK_FALSE(is_c("", "RW X <- A(k) [type = DEFAULT type_remote = LOWER]"));
  CHECK_FALSE(is_c("// A->mt", "", "/* this_task */ puts(\"parsec_init\");"));
  CHECK_FALSE(is_c("%option termdet = \"dynamic\""));
  CHECK_FALSE(is_c("N [type = \"furl::Index\"]", "", "return PARSEC_HOOK_RETURN_DONE;"));
}

TEST_CASE("anything else of PaRSEC's makes a file C") {
  CHECK(is_c("extern \"C\" %{\n#include \"parsec.h\"\n%}"));
  CHECK(is_c("%option termdet = \"user-triggered\""));
  CHECK(is_c("", "; A->mt"));
  CHECK(is_c("", "RW X <- A(k) [type = LOWER displ = A_MACRO]"));
  CHECK(is_c("", "", "return PARSEC_HOOK_RETURN_AGAIN;"));
  CHECK(is_c("", "", "f(es->th_id);"));
}

TEST_CASE("a caller shows which interface it uses") {
  CHECK(interface_of_caller("#include \"f.jdf.hpp\"\nparsec_init();", "f.jdf") == Interface::furl);
  CHECK(interface_of_caller("parsec_f_new(); // f.jdf.hpp", "f.jdf") == Interface::parsec);
  CHECK(interface_of_caller("#include \"of.jdf.hpp\"", "f.jdf") == Interface::unknown);
}

TEST_CASE("what PaRSEC's interface cannot compile is refused") {
  const std::string body = "f(this_task);";
  expect(Severity::error,
         {{untyped("", "RW X <- A(k) [type = `3]", body), "must be a name or inline C"},
          {untyped("", "RW X <- A(k) [layout = `k + 1]", body), "must be a name or inline C"},
          {"t(k) k = 0 : A(k)\nBODY [evaluate = `1]\nEND", "must name a function"},
          {"`t(k) k = 0 : A(k)\nBODY [type = CUDA]\nf(parsec_body.stream);\nEND", "no CPU body"},
          {"%option termdet = `\"dynamic\"\nt(k) k = 0 : A(k)\nBODY [type = CUDA]\nEND",
           "cannot end dynamically"}},
         Stage::supported);
  expect(Severity::warning, {{untyped("`N [default = 3]", "", body), "its default replaces"}},
         Stage::supported);
}

TEST_CASE("a function's body is replaced, and its lines are kept") {
  CHECK(with_body_replaced("int f(int);\nint g() { f(1); }\nint f(int (*a)()) {\n{ \"}\"; // }\n}}",
                           "f",
                           "x;") == "int f(int);\nint g() { f(1); }\nint f(int (*a)()) {x;\n\n}");
}

}  // namespace furl::compiler::test
