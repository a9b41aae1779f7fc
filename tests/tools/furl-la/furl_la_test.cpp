// Every routine of furl-la with its check, and the parts that a command line cannot put to the
// test.
#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <iterator>
#include <map>
#include <sstream>

#include "job.hpp"
#include "support/reference.hpp"

namespace furl::la::tool {
namespace {

using test::Dense;
using test::world;
using Words = std::vector<std::string>;

Words words_of(std::string_view line) {
  std::istringstream stream{std::string(line)};
  return {std::istream_iterator<std::string>(stream), {}};
}

Options parse(const std::string& line) {
  const Words words = words_of(line);
  std::vector<const char*> argv{"furl-la"};
  for (const std::string& word : words) argv.push_back(word.c_str());
  return parse_options(static_cast<int>(argv.size()), argv.data());
}

/// A routine that has run, and whose check has not.
struct Run {
  explicit Run(const std::string& line)
      : options(parse(line + " -x")),
        job(test::world(), options),
        result(options.routine->run(job)) {}

  Options options;
  Job job;
  Result result;
};

bool is_one_of(std::string_view names, std::string_view name) {
  return std::ranges::count(words_of(names), name) > 0;
}

struct Case {
  // Each flag that the routine honours, with each of its values.
  [[nodiscard]] std::vector<Words> choices() const {
    const bool real_alpha = !is_complex(precision) || routine->name == "herk";
    const bool real_beta = real_alpha || routine->name == "her2k";
    const bool has_panels = routine->name.ends_with("qr") || routine->name == "geqrf";
    std::map<std::string, std::string> values{
        {"side", "L R"},
        {"uplo", "L U"},
        {"trans", "N T C"},
        {"transB", "N T C"},
        {"diag", "N U"},
        {"alpha", real_alpha ? "-0.7" : "-0.7,0.4"},
        {"beta", real_beta ? "0.3" : "0.3,-1.1"},
        {"norm", "M 1 I F"},
        {"direction", "F B"},
        {"tree", has_panels ? "auto flat binary panel" : "auto flat binary"},
        {"to-tile", "4 9"},
        {"to-P", "1"},
        {"to-layout", "tile lapack"}};
    if (is_one_of("herk her2k unmqr unmlq gels", routine->name)) values["trans"] = "N C";
    if (is_one_of("syrk syr2k", routine->name)) values["trans"] = "N T";
    std::vector<Words> all;
    for (const std::string& flag : words_of(routine->flags)) {
      Words settings;
      for (const auto& value : words_of(values[flag]))
        settings.push_back(" --" + flag + " " + value);
      if (!settings.empty()) all.push_back(settings);
    }
    return all;
  }

  // With every combination of flags. The tiles are ragged, and the shapes tall and wide.
  [[nodiscard]] Words lines() const {
    Words shapes{" -N 19 -K 11"};
    if (is_one_of("gemm hemm symm trmm trsm lange lantr lacpy geadd transpose laset laswp getrf "
                  "getrf_nopiv geqrf gelqf unmqr unmlq gels",
                  routine->name)) {
      shapes = {" -M 23 -N 14 -K 11", " -M 14 -N 23 -K 3"};
    }
    if (routine->name == "ungqr") shapes = {" -M 23 -N 14", " -M 14 -N 23", " -M 23 -N 19 -K 8"};
    if (routine->name == "unglq") shapes = {" -M 14 -N 23", " -M 23 -N 14", " -M 19 -N 23 -K 8"};
    Words all{name() + " -t 6"};
    std::vector<Words> factors = choices();
    factors.push_back(shapes);
    for (const Words& settings : factors) {
      Words longer;
      for (const std::string& line : all) {
        for (const std::string& setting : settings) longer.push_back(line + setting);
      }
      all = longer;
    }
    return all;
  }

  [[nodiscard]] std::string name() const { return precision + std::string(routine->name); }

  const Routine* routine;
  char precision;
};

enum class Precisions { all, one };

// With Precisions::one, the precision goes round with the routines and the number of ranks.
std::vector<Case> cases(Precisions wanted) {
  std::vector<Case> all;
  std::size_t turn = world().ranks() / 2;
  for (const Chapter& chapter : chapters()) {
    const std::string_view letters = chapter.family == Family::mixed ? "dz" : "sdcz";
    for (const Routine& routine : chapter.routines) {
      const auto used =
          wanted == Precisions::all ? letters : letters.substr(++turn % letters.size(), 1);
      for (const char letter : used) all.push_back({&routine, letter});
    }
  }
  return all;
}

void expect_pass(const std::string& line) {
  INFO(line);
  CHECK(Run(line).result.check() < residual_limit);
}

void pass_some_lines(Precisions wanted) {
  std::mt19937 random(world().ranks());
  for (const Case& one : cases(wanted)) {
    const Words lines = one.lines();
    expect_pass(lines[random() % lines.size()]);
  }
}

TEST_CASE("every routine passes its check", "[sample]") { pass_some_lines(Precisions::one); }

TEST_CASE("every routine passes its check in every precision", "[alone]") {
  pass_some_lines(Precisions::all);
}

TEST_CASE("every routine passes its check with all its flags", "[.][full]") {
  for (const Case& one : cases(Precisions::all)) {
    for (const std::string& line : one.lines()) expect_pass(line);
  }
}

TEST_CASE("every routine takes orders of 0, 1 and one tile", "[tiny]") {
  for (const Case& one : cases(Precisions::one)) {
    for (const int order : {0, 1, 6}) expect_pass(fmt::format("{} -t 6 -N {}", one.name(), order));
  }
}

TEST_CASE("every routine takes a size of 0 beside others", "[alone]") {
  for (const Case& one : cases(Precisions::one)) {
    const std::string line = one.lines().front();
    if (one.routine->name.starts_with("ung")) continue;
    expect_pass(line + " -K 0");
    if (line.find("-M") == std::string::npos) continue;
    expect_pass(line + " -M 0");
    expect_pass(line + " -N 0");
  }
}

void add_to(const Matrix& a, Index row, Index column, double error) {
  a.submatrix(row, column, 1, 1).edit(Part::all, [&](const Block& block) {
    *block.entries += error;
  });
}

// The entry lies in a ragged tile, beside the diagonal, and within the result's triangle.
void corrupt(Run& run, double epsilons) {
  const double error = epsilons * (is_single(run.job.precision()) ? 0x1p-23 : 0x1p-52);
  if (!run.result.matrix) {
    *run.job.outcome.norm *= 1 + error;
    return;
  }
  const View& result = *run.result.matrix;
  const Index last = std::min(result.rows(), result.columns()) - 1;
  const bool upper = result.part == Part::upper || run.options.uplo == Uplo::upper;
  const auto size = static_cast<double>(norm_of(Norm::max, result));
  add_to(result, upper ? last - 1 : last, upper ? last : last - 1, error * size);
}

TEST_CASE("every check fails when one entry of the result is wrong", "[alone]") {
  const double epsilons = GENERATE(1e5, test::nan);
  for (const Case& one : cases(Precisions::one)) {
    const Words lines = one.lines();
    for (const std::string& line : {lines.front(), lines.back()}) {
      INFO(line);
      Run run(line);
      corrupt(run, epsilons);
      CHECK_FALSE(passes(run.result.check()));
    }
  }
}

TEST_CASE("a check fails on every rank, whichever has the wrong entry", "[sample]") {
  const double epsilons = GENERATE(1e5, test::nan);
  for (const char* line : {"laset -N 19", "gemm -N 19", "posv -N 19 -K 19"}) {
    Run run(line + std::string(" -t 6"));
    corrupt(run, epsilons);
    CHECK_FALSE(passes(run.result.check()));
  }
}

Matrix distribute(const Dense& values, char precision = 'd') {
  Matrix a(world(), precision, {.rows = values.rows, .columns = values.columns, .tile_rows = 7});
  typed([&](auto& stored) { test::assign(stored, values); }, a);
  return a;
}

TEST_CASE("the check of Q fails for one that is not unitary") {
  const Matrix q = distribute(test::identity(9, 5));
  const Check check = is_orthonormal(
      9, 5, [=](const Sketch& v) { return adjoint(q) * (View(q) * v); }, q);
  CHECK(check() == 0);
  add_to(q, 8, 2, 1e-6);
  CHECK_FALSE(passes(check()));
}

TEST_CASE("the check of gels fails for a solution that is not the shortest") {
  // This matrix is its own L, and its last column is zero.
  const Matrix a = distribute(test::triangle_of(test::positive_definite<double>(9), Uplo::lower))
                       .submatrix(0, 0, 8, 9);
  Dense values = test::random_matrix<double>(9, 1);
  values(8, 0) = 0;
  const Matrix x = distribute(values);
  const Check check = is_least_squares(
      a, [] {}, distribute(Dense(a.as<double>()) * values), x);
  CHECK(passes(check()));
  add_to(x, 8, 0, 1e-10);
  CHECK_FALSE(passes(check()));
}

TEST_CASE("the checks refuse pivots that are out of range") {
  for (const Index pivot : {0, 3}) {
    const Pivots pivots{pivot};
    CHECK(std::isnan(swap_rows(Direction::forward, pivots, probes(2)).column_norm(Norm::one, 0)));
  }
}

TEST_CASE("the residual of a solution is LAPACK's, at any scale", "[sample]") {
  const double scale = GENERATE(1.0, 5e306, 1e-280);
  const Dense values = test::positive_definite<double>(30);
  const Dense x = test::random_matrix<double>(30, 1);
  View a(distribute(scale * values), Part::upper);
  a.symmetry = Symmetry::hermitian;
  const Check check = is_solved(
      a, [] {}, distribute(Dense(30, 1)), distribute(x));
  CHECK(check() == Approx(test::solve_residual<double>(values, x, Dense(30, 1))).epsilon(1e-12));
}

TEST_CASE("the residual of a product does not depend on its scale", "[sample]") {
  const auto residual = [](double scale) {
    const View a = distribute(scale * test::random_matrix<double>(30, 20));
    const Check check = becomes(a, [&](const Sketch& v) { return a * v; });
    add_to(a, 29, 3, scale * 0x1p-20);
    return check();
  };
  const double expected = residual(1);
  CHECK(expected > 1e8);
  CHECK(residual(0x1p1023) == Approx(expected));
  CHECK(residual(0x1p-1000) == Approx(expected));
}

TEST_CASE("a check sees every entry of a tile that is larger than its blocks", "[alone]") {
  expect_pass("zhemm -M 150 -N 3 -t 140 -u U");
  Run run("dtranspose -M 150 -N 300 -t 290");
  add_to(*run.result.matrix, 270, 140, 1e-10);
  CHECK_FALSE(passes(run.result.check()));
}

}  // namespace
}  // namespace furl::la::tool
