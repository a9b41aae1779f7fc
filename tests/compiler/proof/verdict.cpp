#include "verdict.hpp"

#include <catch2/catch.hpp>

#include "analysis/check.hpp"
#include "infer/infer_outputs.hpp"
#include "syntax/parse.hpp"

namespace furl::compiler::test {

Program checked(const Source& source) {
  Diagnostics diagnostics(source);
  Program program = parse(source, diagnostics);
  check(program, source, diagnostics);
  if (diagnostics.has_errors()) throw std::runtime_error(diagnostics.text());
  return program;
}

Judged judged(Program program, const Source& source) {
  Diagnostics diagnostics(source);
  infer_outputs(program, diagnostics);
  Judged result;
  if (!diagnostics.has_errors()) result.listing = listing(prove(make_plain(program), diagnostics));
  for (const Diagnostic& entry : diagnostics.entries()) {
    result.errors += entry.severity == Severity::error ? 1 : 0;
    result.warnings += entry.severity == Severity::warning ? 1 : 0;
  }
  result.text = diagnostics.text();
  return result;
}

Judged judged(const std::string& jdf) {
  const Source source = make_source("test.jdf", jdf);
  return judged(checked(source), source);
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  const std::size_t at = text.find(from);
  INFO(from);
  REQUIRE(at != std::string::npos);
  REQUIRE(text.rfind(from) == at);
  return text.replace(at, from.size(), to);
}

void expect_error(const std::string& jdf, const std::string& message) {
  const Judged result = judged(jdf);
  INFO(jdf << result.listing);
  CHECK_THAT(result.text, Catch::Contains(message));
  CHECK(result.errors > 0);
}

void expect_warning(const std::string& jdf, const std::string& message) {
  const Judged result = judged(jdf);
  INFO(jdf << result.listing << result.text);
  CHECK_THAT(result.text, Catch::Contains(message));
  CHECK(result.errors == 0);
  CHECK(result.warnings == 1);
}

void expect_proof(const std::string& jdf) {
  const Judged result = judged(jdf);
  INFO(jdf);
  CHECK(result.text == "");  // NOLINT(readability-container-size-empty): a failure shows the text
  CHECK_THAT(result.listing, Catch::Matches("(proved [^(\n]*\n)+"));
}

}  // namespace furl::compiler::test
