// The BLAS of level 3, on however many ranks the test is started.
#include <catch2/catch.hpp>

#include <furl/la/blas.hpp>

#include "blas_checks.hpp"
#include "framed.hpp"
#include "support/hard_matrices.hpp"

namespace furl::la::test {
namespace {

using Catch::Contains;

const BlasPrecision& in_double() { return blas_precisions[1]; }
const BlasPrecision& in_double_complex() { return blas_precisions[3]; }

// A result that stays where it is, and two that travel.
constexpr BlasSizes wide{14, 13, 15};
constexpr BlasSizes few_columns{14, 1, 15};
constexpr BlasSizes few_rows{3, 13, 15};
constexpr std::array shapes{wide, few_columns, few_rows};

TEST_CASE("the BLAS take every option", "[blas][anywhere][alone]") {
  check_calls(in_double_complex(), every_call(), wide, in_tiles_of(4));
}

TEST_CASE("the BLAS work in every precision, on wide and narrow results", "[blas][anywhere]") {
  for (std::size_t i = 0; i < blas_precisions.size(); ++i) {
    check_calls(blas_precisions[i], some_calls(), shapes[i % shapes.size()], in_tiles_of(6));
  }
}

TEST_CASE("the BLAS take every option in every precision and shape", "[.][full][blas]") {
  for (const BlasPrecision& precision : blas_precisions) {
    for (const BlasSizes sizes : {BlasSizes{23, 26, 21}, few_columns, few_rows}) {
      check_calls(precision, every_call(), sizes, in_tiles_of(4));
    }
  }
}

TEST_CASE("the BLAS take sizes of 0 and 1 and a single tile", "[blas][anywhere]") {
  for (const BlasSizes sizes : {BlasSizes{0, 5, 5}, {5, 0, 5}, {4, 3, 0}, {1, 1, 1}}) {
    check_calls(in_double_complex(), some_calls(), sizes, in_tiles_of(4));
  }
}

TEST_CASE("the BLAS do not read what a factor of 0 multiplies", "[blas][anywhere][alone]") {
  for (const auto& [alpha, beta] : {std::pair{0, 0}, {0, 1}, {0, 2}, {2, 0}, {1, 1}}) {
    std::vector<BlasCall> calls = some_calls();
    for (BlasCall& call : calls) {
      call.alpha = alpha;
      call.beta = beta;
    }
    check_calls(in_double_complex(), calls, {6, 7, 5}, in_tiles_of(4));
    if (beta == 0) check_calls(in_double(), calls, {6, 1, 5}, in_tiles_of(4));
  }
}

// Each combination of distributions gets every `stride`th pair of a call and a shape.
void check_on_distributions(std::size_t stride) {
  const std::vector<MatrixSpec> specs = distributions(3);
  const std::vector<BlasCall> calls = some_calls();
  for (std::size_t i = 0; i < specs.size(); ++i) {
    CAPTURE(i);
    const BlasSetting setting{
        {specs[i], specs[(i + 1) % specs.size()], specs[(i + 2) % specs.size()]}};
    for (std::size_t pair = i % stride; pair < calls.size() * shapes.size(); pair += stride) {
      check_calls(in_double(), {calls[pair % calls.size()]}, shapes[pair / calls.size()], setting);
    }
  }
}

TEST_CASE("each operand of the BLAS may have a distribution of its own", "[blas][anywhere]") {
  check_on_distributions(7);
}

TEST_CASE("each of the BLAS works on every distribution", "[.][full][blas]") {
  check_on_distributions(1);
}

TEST_CASE("the BLAS work on views, and leave the entries around them", "[blas][anywhere]") {
  BlasSetting setting = in_tiles_of(4);
  for (const Index margin : {4, 3}) {
    setting.margin = margin;
    check_calls(in_double(), some_calls(), {9, 10, 11}, setting);
  }
}

TEST_CASE("gemm and trsm take tiles that are not square", "[blas][anywhere]") {
  const MatrixSpec c{.tile_rows = 5, .tile_columns = 2};
  const BlasSetting product{
      {{{.tile_rows = 5, .tile_columns = 3}, {.tile_rows = 3, .tile_columns = 2}, c}}};
  for (const BlasSizes sizes : {wide, {14, 3, 15}, {2, 13, 15}}) {
    check_calls(in_double(), {{Routine::gemm}}, sizes, product);
    check_calls(in_double(), {{Routine::trsm}}, sizes, {{{{.tile_rows = 5}, c, c}}});
  }
}

void check_on_hard_matrices(const BlasPrecision& precision,
                            const std::vector<HardMatrix>& matrices) {
  for (const HardMatrix& hard : matrices) {
    CAPTURE(hard.name);
    const Index n = hard.values.rows;
    const bool is_extreme = hard.name.starts_with("near ");
    for (const BlasCall& call : some_calls()) {
      // No precision holds the square of an extreme matrix.
      if (is_extreme && (call.routine == Routine::herk || call.routine == Routine::syrk)) continue;
      if (call.routine == Routine::trsm && hard.zero_column != 0) continue;
      BlasOperands operands = random_operands(precision, call, {n, n, n});
      operands.a = hard.values;
      operands.c = (call.routine < Routine::trmm ? 0.0 : 1.0) * operands.c;
      check_call(precision, call, operands, in_tiles_of(4));
    }
  }
}

TEST_CASE("the BLAS pass on LAPACK's hard matrices in single precision",
          "[blas][anywhere][alone]") {
  check_on_hard_matrices(blas_precisions[0], hard_positive_definite_matrices<float>(7));
}

TEST_CASE("the BLAS pass on LAPACK's hard matrices in every precision", "[.][full][blas]") {
  constexpr Index n = 18;
  check_on_hard_matrices(blas_precisions[0], hard_positive_definite_matrices<float>(n));
  check_on_hard_matrices(blas_precisions[1], hard_positive_definite_matrices<double>(n));
  check_on_hard_matrices(blas_precisions[2],
                         hard_positive_definite_matrices<std::complex<float>>(n));
  check_on_hard_matrices(blas_precisions[3], hard_positive_definite_matrices<Number>(n));
}

TEST_CASE("the residual of each of the BLAS notices one wrong entry", "[blas][alone]") {
  for (const BlasPrecision& precision : blas_precisions) {
    for (const BlasCall& call : some_calls()) {
      CAPTURE(call.routine);
      const BlasOperands operands = random_operands(precision, call, {6, 5, 7});
      Dense result = result_of(precision, call, operands, in_tiles_of(4));
      result(4, 3) += 1e4 * precision.epsilon * norm(result);
      CHECK(blas_residual(precision, call, operands, result) > residual_limit);
    }
  }
}

TEST_CASE("gemm takes one matrix as both factors", "[blas][anywhere]") {
  const Dense values = random_matrix<Number>(11, 14);
  const auto a = distribute<Number>(values, {.tile_rows = 4});
  auto c = distribute<Number>(Dense(11, 11), {.tile_rows = 4});
  gemm(world(), Op::none, Op::adjoint, 1, a, a, 0, c);
  CHECK(solve_residual<Number>(values, adjoint(values), Dense(c)) < residual_limit);
}

TEST_CASE("beside a narrow matrix, the tiles of a large one stay where they are", "[blas]") {
  constexpr Index n = 64;
  constexpr Index tile = 16;
  for (const BlasCall& call : some_calls()) {
    if (call.routine >= Routine::herk && call.routine <= Routine::syr2k) continue;
    for (const bool is_left : {true, false}) {
      if (call.routine != Routine::gemm && is_left != (call.side == Side::left)) continue;
      CAPTURE(call.routine, is_left);
      const BlasSizes sizes{is_left ? n : 1, is_left ? 1 : n, n};
      const Statistics before = world().statistics();
      check_calls(in_double(), {call}, sizes, in_tiles_of(tile));
      const Statistics after = world().statistics();
      CHECK(after.bytes_sent - before.bytes_sent <=
            (after.tiles_sent - before.tiles_sent) * tile * Index{sizeof(double)});
    }
  }
}

TEST_CASE("the BLAS split their tasks", "[blas][split]") {
  Context context({.threads = 2, .gpus = 0, .inner_tile = 3, .splitting = Splitting::always});
  for (const BlasCall& call : some_calls()) {
    const Index before = total(context, &Statistics::nested_tasks);
    check_calls(in_double_complex(), {call}, wide, in_tiles_of(8, context));
    CHECK(total(context, &Statistics::nested_tasks) > before);
  }
}

TEST_CASE("split tasks of the BLAS take every option", "[blas][split][alone]") {
  Context context({.threads = 2, .gpus = 0, .inner_tile = 3, .splitting = Splitting::always});
  check_calls(in_double_complex(), every_call(), wide, in_tiles_of(8, context));
  check_calls(in_double(), some_calls(), few_columns, in_tiles_of(8, context));
}

TEST_CASE("GPUs run every task of the BLAS that computes", "[.][gpu][alone]") {
  Context context({.threads = 2, .gpu_only = true});
  REQUIRE(context.gpus() > 0);
  for (const BlasPrecision& precision : blas_precisions) {
    check_calls(precision, some_calls(), {70, 75, 66}, in_tiles_of(32, context));
  }
  CHECK(context.statistics().gpu_tasks == context.statistics().tasks);
}

TEST_CASE("the BLAS name a wrong argument before any entry changes", "[blas]") {
  Context& context = world();
  const auto matrix = [](Index rows, Index columns, Index tile = 4) {
    return distribute<Number>(random_matrix<Number>(rows, columns), {.tile_rows = tile});
  };
  const auto square = matrix(6, 6);
  const auto tall = matrix(6, 5);
  auto c = matrix(6, 6);
  constexpr auto none = Op::none;
  constexpr auto lower = Uplo::lower;
  CHECK_THROWS_WITH(gemm(context, none, none, 1, tall, square, 0, c),
                    Contains("gemm: matrix b must have 5 rows"));
  CHECK_THROWS_WITH(gemm(context, Op::adjoint, none, 1, tall, square, 0, c),
                    Contains("matrix c must have 5 rows"));
  CHECK_THROWS_WITH(gemm(context, none, none, 1, square, tall, 0, c),
                    Contains("matrix c must have 5 columns"));
  CHECK_THROWS_WITH(gemm(context, none, none, 1, square, matrix(6, 6, 3), 0, c),
                    Contains("matrix b must have tiles of 4 rows"));
  CHECK_THROWS_WITH(gemm(context, none, none, 1, square, c, 0, c),
                    Contains("matrix c shares memory with b"));
  CHECK_THROWS_WITH(hemm(context, Side::left, lower, 1, tall, square, 0, c),
                    Contains("hemm: matrix a must be square"));
  CHECK_THROWS_WITH(symm(context, Side::right, lower, 1, square, tall, 0, c),
                    Contains("symm: matrix b must have 6 columns"));
  CHECK_THROWS_WITH(herk(context, lower, Op::transpose, 1, square, 0, c),
                    Contains("herk: op must be none or adjoint"));
  CHECK_THROWS_WITH(syrk(context, lower, Op::transpose, 1, tall, 0, c),
                    Contains("syrk: matrix a must have 6 columns"));
  CHECK_THROWS_WITH(her2k(context, lower, none, 1, tall, square, 0, c),
                    Contains("her2k: matrix b must have 5 columns"));
  CHECK_THROWS_WITH(syr2k(context, lower, Op::adjoint, 1, square, square, 0, c),
                    Contains("syr2k: op must be none or transpose"));
  CHECK_THROWS_WITH(trmm(context, Side::left, lower, none, Diag::unit, 1, c, c),
                    Contains("trmm: matrix b shares memory with a"));
  CHECK_THROWS_WITH(trsm(context, Side::right, lower, none, Diag::unit, 1, matrix(5, 5), c),
                    Contains("trsm: matrix b must have 5 columns"));
  CHECK(Dense(c) == random_matrix<Number>(6, 6));
}

TEST_CASE("options, factors and routines that differ between the ranks are refused", "[blas]") {
  Context& context = world();
  if (context.ranks() == 1) return;
  const bool is_first = context.rank() == 0;
  const Dense values = random_matrix<double>(6, 6);
  const auto a = distribute<double>(values, {.tile_rows = 4});
  auto b = distribute<double>(values, {.tile_rows = 4});
  CHECK_THROWS_WITH(gemm(context, Op::none, Op::none, context.rank(), a, a, 0, b),
                    Contains("gemm: alpha is not the same on every rank"));
  const auto call = [&](auto routine, Diag diag) {
    routine(context, Side::left, Uplo::lower, Op::none, diag, 1, a, b);
  };
  CHECK_THROWS_WITH(call(trsm<double>, is_first ? Diag::unit : Diag::non_unit),
                    Contains("trsm: diag is not the same"));
  CHECK_THROWS_WITH(call(is_first ? trsm<double> : trmm<double>, Diag::unit),
                    Contains("the routine is not the same"));
  CHECK(Dense(b) == values);
}

TEST_CASE("views that differ between the ranks are refused before any entry changes", "[blas]") {
  Context& context = world();
  if (context.ranks() == 1) return;
  const Index mine = context.rank() == 0 ? 0 : 4;
  for (const MatrixSpec& spec : distributions(4)) {
    const Dense values = random_matrix<double>(12, 12);
    const auto a = distribute<double>(values, spec);
    auto whole = distribute<double>(values, spec);
    auto empty_on_one = whole.submatrix(0, 0, mine, 12);
    CHECK_THROWS_WITH(
        gemm(context, Op::none, Op::none, 1, a.submatrix(0, 0, mine, 12), a, 0, empty_on_one),
        Contains("gemm: matrix a is not the same on every rank"));
    auto shifted = whole.submatrix(mine, 0, 8, 12);
    CHECK_THROWS_WITH(gemm(context, Op::none, Op::none, 1, a.submatrix(0, 0, 8, 12), a, 0, shifted),
                      Contains("gemm: matrix c is not the same on every rank"));
    CHECK(Dense(whole) == values);
  }
}

}  // namespace
}  // namespace furl::la::test
