// What stays C++, and what is lifted although headers are missing or the code is faulty.
#include <catch2/catch.hpp>

#include "compiler/clang/reading.hpp"

namespace furl::compiler::test {
namespace {

using Catch::Contains;

struct Lift {
  std::string code;
  std::string formula;  ///< As shown(); "{}" or "[]" stands for any text.
};

Reading expect(const std::string& head, const std::vector<Lift>& lifts,
               const std::vector<std::string>& flags = {}) {
  std::vector<std::string> inline_c;
  for (const Lift& lift : lifts) inline_c.push_back(lift.code);
  Reading reading = read(head + "\nN [type = int]\n" + class_with(inline_c), flags);
  for (std::size_t i = 0; i < lifts.size(); ++i) {
    std::string text = shown(lifted_local(reading, i));
    INFO(lifts[i].code << " became " << text);
    if (lifts[i].formula == "{}" || lifts[i].formula == "[]") text = {text.front(), text.back()};
    CHECK(text == lifts[i].formula);
  }
  return reading;
}

TEST_CASE("C++ that is left is constant only if it reads no local") {
  expect(prologue(R"(
#define HIDDEN table(k)
int table(long);
int nodes = 1;
static int all_nodes() { return nodes; }
static int ticket() { static int next; return next++; }
static int counted() { return ++nodes; }
static int indirect() { return counted(); })") +
             "count [type = unsigned]",
         {{"return k + table(N);", "(k + {table ( N )})"},
          {"return k+table( N /* the same */ );", "(k + {table ( N )})"},
          {"return table(k) - 1;", "([table ( k )] - 1)"},
          {"return HIDDEN;", "[table ( k )]"},
          {"return nodes - all_nodes();", "({::nodes} - {::nodes})"},
          {"return k + (int)(N * 0.5);", "(k + {( int ) ( N * 0.5 )})"},
          {"return N < count;", "({( unsigned int ) ( N )} < count)"},
          {"int x = count - 1; return x;", "{( int ) ( count - 1 )}"},
          {"return N / 0;", "{N / 0}"},
          {"int n = 0; while (n * n < N) ++n; return n;", "{}"},
          {"int n = 0; while (n < N) n += HIDDEN; return n;", "[]"},
          {"int n = k; return table(n);", "[]"},
          {"return [&] { return k; }();", "[]"},
          {"return this_task->locals.k.value;", "[]"},
          {"return ticket();", "[ticket ( )]"},
          {"return indirect() * 0;", "[]"},
          {"return rand();", "[]"}});
}

TEST_CASE("formulas are lifted without their headers") {
  const Reading reading = expect(
      prologue(R"(
#include "missing.h"
#include <also/missing.h>
static int last(const parsec_tiled_matrix_t* matrix) { return matrix->mt - 1; }
enum { shifted = MISSING + 1 };
struct Mixed { missing_t first; };)") +
          R"(
A [type = "const parsec_tiled_matrix_t*"]
tree [type = dplasma_qrtree_t]
uplo [type = dplasma_enum_t]
%assume tree.height > 0)",
      {{"return dplasma_imin(A->nt - 1, k);", "(((A->nt - 1) <= k) ? (A->nt - 1) : k)"},
       {"return MAX(k, N);", "((k >= N) ? k : N)"},
       {"return last(A) + A->super.mt;", "((A->mt - 1) + A->super.mt)"},
       {"if (uplo == dplasmaLower) return k; return 0;", "((uplo == {dplasmaLower}) ? k : 0)"},
       {"return uplo ? k : j;", "((uplo != 0) ? k : j)"},
       {"return tree.height - k;", "(tree.height - k)"},
       {"const int levels = tree.count(&tree); return levels - k;",
        "({tree . count ( & tree )} - k)"},
       {"return ((grid_t*)A)->mt - k;", "({( ( grid_t * ) A ) -> mt} - k)"},
       {"return row_max(k, N);", "[row_max ( k , N )]"},
       {"return shifted;", "{::shifted}"},
       {"return sizeof(Mixed);", "{}"},
       // Any of these may be real or unsigned.
       {"return tree.ratio * k;", "[]"},
       {"return (k + M_PI) * 2;", "[]"},
       {"return (N > 0 ? MISSING : 1) * k;", "[]"},
       {"return MIN(k, MISSING) * 2;", "[]"},
       {"return MIN(k, 0.5) * 2;", "[]"},
       {"missing_t small = k; return small;", "[]"}});
  CHECK_THAT(reading.remarks, Contains("minimum or maximum: MAX, MIN, dplasma_imin\n"));
  CHECK_THAT(reading.remarks, Contains("integer members: A->mt, A->nt"));
  CHECK_THAT(reading.remarks, Contains("dplasmaLower"));
}

TEST_CASE("a function called min that the file defines is taken as written") {
  const Reading reading = expect(prologue("static int min(int a, int b) { return a + b; }"),
                                 {{"return min(k, N);", "(k + N)"}});
  CHECK(reading.remarks.empty());
}

TEST_CASE("nothing rests on an #if that a missing header or flag could turn") {
  const std::string head = prologue(R"(
#ifndef BLOCK
#define BLOCK 4
#endif
#define WIDTH 1
#if defined(WIDE)
#undef WIDTH
#define WIDTH 2
#endif
#ifdef WIDE
typedef unsigned index_type;
#else
typedef int index_type;
#endif
#if 0
#define SURE 1
#elif defined(__cplusplus)
#define SURE 2
#endif
static int step(int k) {
#if WIDE
  return k + 2;
#endif
  return k + 1;
})");
  expect(head, {{"return BLOCK;", "{BLOCK}"},
                {"return WIDTH * k;", "[WIDTH * k]"},
                {"return step(k);", "[step ( k )]"},
                {"index_type i = k; return i / 2;", "[]"},
                {"\n#ifdef WIDE\nreturn k;\n#endif\nreturn 0;", "[]"},
                {"return SURE;", "2"}});
  expect(head, {{"return BLOCK;", "8"}, {"return WIDTH * step(k);", "(2 * (k + 2))"}},
         {"-DBLOCK=8", "-O2", "-D", "WIDE", "-fno-such-flag"});
}

TEST_CASE("headers are found through -I") {
  const std::string head = prologue("#include <clang/functions.h>");
  expect(head, {{"return halo;", "{halo}"}});
  expect(head, {{"return halo;", "1"}}, {"-I", TEST_FOLDER "/.."});
}

TEST_CASE("faulty code is not lifted, and spares the rest") {
  expect(prologue(R"(
static int broken(int k) { if (std::missing(k)) return 1; return 2; }
std::missing<int> invalid;
static int uses_invalid(int k) { if (invalid) return 1; return 2; })") +
             "list [type = \"std::vector<int>\"]\nodd [type = \"other::type\"]",
         {{"return broken(k);", "[broken ( k )]"},
          {"return uses_invalid(k);", "[]"},
          {"if (odd) return k; return 0;", "[]"},
          {"if (std::missing(k)) return 1; return 2;", "[]"},
          {"return k + ;", "[]"},
          {"if (k) { return (1;", "[]"},
          {"if (k) return 1;", "[]"},
          {"return list.size();", "{list . size ( )}"},
          {"return k + 1;", "(k + 1)"}});
}

TEST_CASE("code that explodes when inlined stays C++") {
  std::string nested = "k";
  std::string branches = "long x = k;";
  for (int i = 0; i < 40; ++i) {
    nested = "std::min(" + nested + ", j)";
    branches += "if (j == " + std::to_string(i) + ") x += x;";
  }
  const Reading reading = read(class_with({"return " + nested + ";", branches + "return x;"}));
  CHECK(shown(lifted_local(reading, 0)).size() < 100'000);
  CHECK(lifted_local(reading, 1).kind == Expr::Kind::string);
}

TEST_CASE("the check goes on if Clang crashes or takes too long") {
  const auto remarks_with = [](const std::string& code) {
    const Reading reading = read(prologue(code) + class_with({"return k;"}));
    CHECK(!reading.program.classes[0].definitions[2].values.lifted);
    return reading.remarks;
  };
  CHECK_THAT(remarks_with("#pragma clang __debug crash"), Contains("it crashed"));

  CHECK_THAT(remarks_with(std::string(600'000, ';')), Contains("the file is over 512 KiB"));

  std::string doubling = "#define M0 ;\n";
  for (int i = 1; i <= 40; ++i) {
    const std::string half = " M" + std::to_string(i - 1);
    doubling += "#define M" + std::to_string(i) + half + half + "\n";
  }
  CHECK_THAT(remarks_with(doubling + "M40"), Contains("it took too long"));
}

}  // namespace
}  // namespace furl::compiler::test
