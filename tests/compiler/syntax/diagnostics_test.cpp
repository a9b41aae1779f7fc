#include <unistd.h>

#include <filesystem>
#include <fstream>

#include <catch2/catch.hpp>

#include "front_end.hpp"

namespace furl::compiler::test {

TEST_CASE("a byte-order mark and CRLF change nothing") {
  const std::string plain = file(task("RW X <- V(j)"));
  std::string windows = "\xEF\xBB\xBF";
  for (const char c : plain) windows += c == '\n' ? "\r\n" : std::string(1, c);
  CHECK(make_source("a.jdf", windows).text == plain);
  CHECK_THAT(run(windows).text, Catch::StartsWith("test.jdf:7:13: error: unknown name 'j'"));
}

TEST_CASE("the caret stands under the mistake, after tabs and accents too") {
  CHECK(run("\tN = /* é漢 */ size\n" + task("")).text ==
        "test.jdf:1:18: error: unknown name 'size': it is not a global, and a name from C++ needs "
        "quotes or inline C\n"
        "    1 | \tN = /* é漢 */ size\n"
        "      | \t              ^~~~\n");
}

TEST_CASE("diagnostics are printed in the order of the file, with their notes") {
  const Source source = make_source("a.jdf", "one\ntwo\n");
  Diagnostics diagnostics(source);
  diagnostics.warning({2, 1, 2, 2}, "late");
  diagnostics.note({}, "why");
  CHECK_FALSE(diagnostics.has_errors());
  diagnostics.error({1, 2, 2, 2}, "early");
  CHECK(diagnostics.has_errors());
  CHECK(diagnostics.text() ==
        "a.jdf:1:2: error: early\n    1 | one\n      |  ^~\n"
        "a.jdf:2:1: warning: late\n    2 | two\n      | ^\n"
        "a.jdf: note: why\n");
}

TEST_CASE("a flood of errors is cut short") {
  std::string jdf;
  for (int i = 0; i < 70; ++i) jdf += "@\n";
  CHECK_THAT(run(jdf).text, Catch::EndsWith("test.jdf: note: 50 of 70 errors shown\n"));
}

TEST_CASE("reading a file names what went wrong") {
  namespace fs = std::filesystem;
  const fs::path path = fs::temp_directory_path() / ("furl-source-" + std::to_string(getpid()));
  const auto read = [&](const std::string& bytes) {
    std::ofstream(path, std::ios::binary) << bytes;
    return read_source(path).text;
  };
  CHECK(read("N\r\n") == "N\n");
  CHECK_THROWS_WITH(read("\xFF\xFEN"), Catch::Contains("UTF-16"));
  CHECK_THROWS_WITH(read(std::string(3, '\0')), Catch::Contains("not a text file"));
  fs::remove(path);
  CHECK_THROWS_WITH(read_source(path), Catch::Contains(path.string() + ": No such file"));
  CHECK_THROWS_WITH(read_source(path.parent_path()), Catch::Contains("Is a directory"));
}

}  // namespace furl::compiler::test
