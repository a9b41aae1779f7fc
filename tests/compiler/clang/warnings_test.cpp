// Each test reads one file with a class for each body, since starting Clang is what takes time.
#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "compiler/clang/reading.hpp"

namespace furl::compiler::test {
namespace {

struct Use {
  std::string body;  ///< A '`' here or in `flow` stands before what the one warning points at.
  std::string flow = "READ X <- X source(k)";
};

void expect(const std::string& message, const std::string& head, const std::vector<Use>& uses) {
  std::string marked = head + "\nsource(k)\n k = 0 .. 3\n : data(k)\n RW X <- data(k)\n";
  std::string classes;
  for (std::size_t i = 0; i < uses.size(); ++i) {
    marked += fmt::format("  -> X use{}(k)\n", i);
    if (uses[i].flow.find("X1") != std::string::npos)
      marked += fmt::format("  -> X1 use{}(k)\n", i);
    classes += fmt::format("use{}(k)\n k = 0 .. 3\n : data(k)\n {}\nBODY\n{}\nEND\n", i,
                           uses[i].flow, uses[i].body);
  }
  marked += "BODY\nEND\n" + classes;

  std::string jdf;
  for (const char c : marked) jdf.append(c == '`' ? 0 : 1, c);
  std::vector<std::string> lines(1);
  for (const char c : jdf) c == '\n' ? void(lines.emplace_back()) : lines.back().push_back(c);
  for (const Diagnostic& warning : read(jdf).warnings) {
    CHECK_THAT(warning.message, Catch::Contains(message));
    lines.at(warning.location.line - 1).insert(warning.location.column - 1, "`");
  }
  std::size_t start = 0;
  for (const std::string& line : lines) {
    const std::size_t end = marked.find('\n', start);
    CHECK(line == marked.substr(start, end - start));
    start = end + 1;
  }
}

TEST_CASE("a write through an untyped READ flow draws a warning") {
  expect("writes to the READ flow 'X'",
         prologue("#include <string.h>\nstruct Cell { int value; int all[2]; };\n"
                  "#define CLEAR(p) memset(p, 0, 8)"),
         {{"`*(int*)X = 1;"},
          {"  `((double*)X)[k] += 1;\n  *(int*)X = 2;"},
          {"int* p = (int*)X;\n  `p[0]++;"},
          {"int* p = X; `*p = 0;"},
          {"int* p; p = X; `*p = 0;"},
          {"int* p = NULL; p = static_cast<int*>(X) + 1; p = p + k; `*p++ = 0;"},
          {"auto* p = reinterpret_cast<Cell*>(X); `p->value = 0;"},
          {"Cell* p = (Cell*)X; int* q = &p[1].all[0]; --`*q;"},
          {"int& first = *(int*)X; `first = 3;"},
          {"dplasma_complex64_t *z = (dplasma_complex64_t*)X; `z[k] = 0.;"},
          {"missing_t *z = X; `z->field = 1;"},
          {"memset(`X, 0, 8);"},
          {"std::memcpy(`(char*)X + 8, &k, sizeof(k));"},
          {"std::fill_n(`(int*)X, 2, 0);"},
          {"`CLEAR(X);"},
          {"unknown(k); std::missing(k);\nfor (int i = 0; i < 2; i++) `((int*)X)[i] = i;"},
          {"(void)X;\nEND\nBODY [type = CUDA]\ncudaMemsetAsync(`X, 0, 8, stream);"}});
}

TEST_CASE("what may be only a read draws none") {
  expect("", prologue("void change(int*);\nvoid redirect(int*&);\nstruct Cell { int* far; };"),
         {{"int copy = *(int*)X; copy++;"},
          {"change((int*)X); unknown(X); copy(0, 0, X);"},
          {"int own[2]; memcpy(own, X, 8); own[0] = 1;"},
          {"int* p = (int*)X; p++; p += 2; p = p + 1;"},
          {"int own; int* p = (int*)X; own = *p; p = &own; *p = 1;"},
          {"int own; int* p = (int*)X; p = std::missing(&own); *p = 1;"},
          {"int* p = (int*)X; p = malloc(8); *p = 1;"},
          {"int* p = (int*)X; redirect(p); *p = 1;"},
          {"int* p = (int*)X; unknown(&p); *p = 1;"},
          {"int* p = k ? (int*)X : (int*)malloc(8); if (!k) *p = 1;"},
          {"X = malloc(8); *(int*)X = 1;"},
          {"((Cell*)X)->far[0] = 1; **(int**)X = 1;"},
          {"Cell own = *(Cell*)X; own.far = 0;"},
          {"(void)X; { int own; int* X = &own; *X = 1; }"},
          {"#if 0\n*(int*)X = 1;\n#endif"},
          {"*(int*)X = 1;", "RW X <- X source(k)"},
          {"*(int*)X = 1;", "READ X [warning = disable] <- X source(k)"}});
}

TEST_CASE("a flow that is sent and never used draws a warning") {
  const std::string marked = "READ `X <- X source(k)";
  expect("make it a CTL flow", prologue("#define NEVER_USED X"),
         {{"work(k);", marked},
          {"work(\"X\", 'X', R\"(\" X)\"); // X\n/* X */", marked},
          {"work(k);", "RW `X <- k > 0 ? X source(k) : NULL"}});
}

TEST_CASE("any use of a flow counts") {
  expect("",
         prologue("#define PASTE(a, b) a##b\n#ifdef TRACE\n"
                  "#define INNER \\\n  X\n#define LOG() show(INNER)\n#else\n#define LOG()\n#endif"),
         {{""},
          {"{ /* nothing yet */ }"},
          {"work(k); (void)X;"},
          {"work(k);\n#ifdef TRACE\nshow(X);\n#endif"},
          {"LOG();"},
          {"work(PASTE(X, 1), X);", "READ X <- X source(k)\n READ X1 <- X source(k)"},
          {"this is ( not C++ X"},
          {"work(this_task);"},
          {"work(k);\nEND\nBODY [type = HIP]\nkernel<<<1, 1>>>(X);"},
          {"work(k);", "RW X <- X source(k) -> data(k)"},
          {"work(X);", "READ X <- X source(k)\n READ Y <- data(k)"},
          {"work(k);", "READ X [warning = disable] <- X source(k)"},
          {"work(k);", "READ X <- X source(k) [warning = disable]"}});
}

}  // namespace
}  // namespace furl::compiler::test
