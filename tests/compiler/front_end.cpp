#include "front_end.hpp"

#include <algorithm>

#include <catch2/catch.hpp>

namespace furl::compiler::test {

void expect(Severity severity, const std::vector<Mistake>& mistakes, Stage last) {
  for (const Mistake& mistake : mistakes) {
    const std::size_t mark = mistake.marked_jdf.find('`');
    REQUIRE(mark != std::string::npos);
    const std::string before = mistake.marked_jdf.substr(0, mark);
    const Outcome outcome = run(before + mistake.marked_jdf.substr(mark + 1), last);
    INFO(mistake.marked_jdf << "\n" << outcome.text);
    CHECK(outcome.entries.size() == 1);
    if (outcome.entries.empty()) continue;
    const Diagnostic& entry = outcome.entries.front();
    CHECK(entry.severity == severity);
    CHECK_THAT(entry.message, Catch::Contains(mistake.message));
    CHECK(entry.location.line == std::count(before.begin(), before.end(), '\n') + 1);
    CHECK(entry.location.column == static_cast<int>(mark - (before.rfind('\n') + 1)) + 1);
  }
}

Program accepted(const std::string& jdf, Stage last) {
  Outcome outcome = run(jdf, last);
  INFO(jdf);
  REQUIRE_THAT(outcome.text, Catch::Equals(""));
  return std::move(outcome.program);
}

}  // namespace furl::compiler::test
