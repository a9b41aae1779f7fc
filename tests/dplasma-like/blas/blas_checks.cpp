#include "blas_checks.hpp"

#include <furl/la/blas.hpp>

#include "framed.hpp"
#include "kernels/scalars.hpp"

namespace furl::la::test {
namespace {

using enum Routine;

bool is_triangular(Routine r) { return r == trmm || r == trsm; }
bool has_symmetric_factor(Routine r) { return r == hemm || r == symm; }
bool is_rank_update(Routine r) { return r == herk || r == syrk || r == her2k || r == syr2k; }
bool is_hermitian(Routine r) { return r == hemm || r == herk || r == her2k; }

Op mirror_op(Routine r) { return is_hermitian(r) ? Op::adjoint : Op::transpose; }

template <Scalar T>
void call_library(const BlasCall& call, TiledMatrix<T>& a, TiledMatrix<T>& b, TiledMatrix<T>& c) {
  Context& context = c.context();
  const auto [routine, side, uplo, op, op_b, diag, wide_alpha, wide_beta] = call;
  const T alpha = as<T>(wide_alpha);
  const T beta = as<T>(wide_beta);
  switch (routine) {
    case gemm:
      return la::gemm(context, op, op_b, alpha, a, b, beta, c);
    case hemm:
      return la::hemm(context, side, uplo, alpha, a, b, beta, c);
    case symm:
      return la::symm(context, side, uplo, alpha, a, b, beta, c);
    case herk:
      return la::herk(context, uplo, op, std::real(alpha), a, std::real(beta), c);
    case syrk:
      return la::syrk(context, uplo, op, alpha, a, beta, c);
    case her2k:
      return la::her2k(context, uplo, op, alpha, a, b, std::real(beta), c);
    case syr2k:
      return la::syr2k(context, uplo, op, alpha, a, b, beta, c);
    case trmm:
      return la::trmm(context, side, uplo, op, diag, alpha, a, c);
    case trsm:
      return la::trsm(context, side, uplo, op, diag, alpha, a, c);
  }
}

template <Scalar T>
Dense run(const BlasCall& call, const BlasOperands& operands, const BlasSetting& setting) {
  Framed<T> a(operands.a, setting.specs[0], setting.margin, *setting.context);
  Framed<T> b(operands.b, setting.specs[1], setting.margin, *setting.context);
  Framed<T> c(operands.c, setting.specs[2], setting.margin, *setting.context);
  call_library(call, a.view(), b.view(), c.view());
  // Only for views, since gathering is most of what a test costs on many ranks.
  if (setting.margin != 0) {
    CHECK(is_same(a.values(), operands.a));
    CHECK(is_same(b.values(), operands.b));
  }
  return c.values();
}

template <Scalar T>
constexpr BlasPrecision precision_of{is_real<T>, std::numeric_limits<Real<T>>::epsilon(),
                                     random_matrix<T>, run<T>};

// The whole of a Hermitian or symmetric matrix, from the call's triangle.
Dense mirrored(const BlasCall& call, const Dense& a) {
  const Dense triangle = triangle_of(a, call.uplo);
  Dense whole = triangle + with_op(mirror_op(call.routine), triangle);
  for (Index i = 0; i < a.rows; ++i) whole(i, i) *= 0.5;
  return whole;
}

// As in the reference BLAS, such a call does not even make a Hermitian diagonal real.
bool does_nothing(const BlasCall& call, const Dense& a) {
  return call.beta == 1.0 && (call.alpha == 0.0 || a.entries.empty());
}

BlasOperands spoiled(const BlasPrecision& precision, const BlasCall& call, BlasOperands operands) {
  auto& [a, b, c] = operands;
  const Routine routine = call.routine;
  if (is_triangular(routine) || has_symmetric_factor(routine)) {
    a = with_other_triangle(a, call.uplo, nan);
  }
  for (Index i = 0; call.diag == Diag::unit && i < a.rows; ++i) a(i, i) = nan;
  if (is_hermitian(routine) && !precision.is_real && !does_nothing(call, a)) {
    Dense& hermitian = routine == hemm ? a : c;
    for (Index i = 0; i < hermitian.rows; ++i) hermitian(i, i).imag(nan);
  }
  if (call.alpha == 0.0) {
    std::ranges::fill(a.entries, nan);
    std::ranges::fill(b.entries, nan);
  }
  if ((is_triangular(routine) ? call.alpha : call.beta) == 0.0) std::ranges::fill(c.entries, nan);
  // Not NaN, which would hide a write.
  if (is_rank_update(routine)) c = with_other_triangle(c, call.uplo, 4096);
  return operands;
}

// A sum of matrices, and of the norms that bound its rounding errors.
struct Sum {
  Dense value;
  double scale = 0;

  void add(Number factor, const Dense& a) {
    value = value + factor * a;
    scale += std::abs(factor) * norm(a);
  }
  void add(Number factor, const Dense& a, const Dense& b, Side side = Side::left) {
    value = value + factor * (side == Side::left ? a * b : b * a);
    scale += std::abs(factor) * norm(a) * norm(b);
  }
};

}  // namespace

const std::array<BlasPrecision, 4> blas_precisions{precision_of<float>, precision_of<double>,
                                                   precision_of<std::complex<float>>,
                                                   precision_of<std::complex<double>>};

std::vector<BlasCall> every_call() {
  constexpr std::array ops{Op::none, Op::transpose, Op::adjoint};
  std::vector<BlasCall> calls;
  for (const Op op : ops) {
    for (const Op op_b : ops) calls.push_back({.op = op, .op_b = op_b});
  }
  for (const Uplo uplo : {Uplo::lower, Uplo::upper}) {
    for (const Routine routine : {herk, syrk, her2k, syr2k}) {
      for (const Op op : {Op::none, mirror_op(routine)}) {
        calls.push_back({.routine = routine, .uplo = uplo, .op = op});
      }
    }
    for (const Side side : {Side::left, Side::right}) {
      for (const Routine routine : {hemm, symm}) calls.push_back({routine, side, uplo});
      for (const Op op : ops) {
        for (const Diag diag : {Diag::non_unit, Diag::unit}) {
          for (const Routine r : {trmm, trsm}) calls.push_back({r, side, uplo, op, Op::none, diag});
        }
      }
    }
  }
  return calls;
}

std::vector<BlasCall> some_calls() {
  constexpr auto lower = Uplo::lower;
  constexpr auto upper = Uplo::upper;
  return {{gemm},
          {.op = Op::adjoint, .op_b = Op::transpose},
          {hemm, Side::left, upper},
          {symm, Side::right, lower},
          {herk, Side::left, lower, Op::adjoint},
          {syrk, Side::left, upper},
          {her2k, Side::left, upper, Op::adjoint},
          {syr2k, Side::left, lower},
          {trmm, Side::left, upper},
          {trmm, Side::right, lower, Op::adjoint},
          {trsm, Side::left, lower},
          {trsm, Side::right, upper, Op::transpose}};
}

BlasSetting in_tiles_of(Index tile, Context& context) {
  const MatrixSpec spec{.tile_rows = tile};
  return {{spec, spec, spec}, 0, &context};
}

BlasOperands random_operands(const BlasPrecision& precision, const BlasCall& call,
                             BlasSizes sizes) {
  // Random matrices of one shape are equal, so these are cut from different ones.
  const auto random = [&](Index which, Op op, Index rows, Index columns) {
    return with_op(op, block_of(precision.random(rows + which, columns), 0, 0, rows, columns));
  };
  const auto [m, n, k] = sizes;
  const Dense c = random(0, Op::none, m, n);
  if (call.routine == gemm) return {random(1, call.op, m, k), random(2, call.op_b, k, n), c};
  if (is_rank_update(call.routine)) {
    return {random(1, call.op, n, k), random(2, call.op, n, k),
            mirrored(call, random(0, Op::none, n, n))};
  }
  const Index order = call.side == Side::left ? m : n;
  return {random(1, Op::none, order, order), random(2, Op::none, m, n), c};
}

Dense result_of(const BlasPrecision& precision, const BlasCall& call, const BlasOperands& operands,
                const BlasSetting& setting) {
  const Index copies = setting.context->statistics().hidden_copies;
  Dense result = precision.run(call, spoiled(precision, call, operands), setting);
  CHECK(setting.context->statistics().hidden_copies == copies);
  if (!is_rank_update(call.routine)) return result;
  CHECK(result == with_other_triangle(result, call.uplo, 4096));
  Dense whole = mirrored(call, result);
  // So a Hermitian diagonal is real.
  CHECK(triangle_of(whole, call.uplo) == triangle_of(result, call.uplo));
  return whole;
}

double blas_residual(const BlasPrecision& precision, const BlasCall& call,
                     const BlasOperands& operands, const Dense& result) {
  const auto& [a, b, c] = operands;
  const Routine routine = call.routine;
  const Number alpha = precision.is_real || routine == herk ? call.alpha.real() : call.alpha;
  const bool has_real_beta = precision.is_real || routine == herk || routine == her2k;
  Sum error{-1.0 * result};
  if (routine == trsm) {
    error = {alpha * c};
    error.add(-1, with_op(call.op, triangle_of(a, call.uplo, call.diag)), result, call.side);
  } else if (routine == trmm) {
    error.add(alpha, with_op(call.op, triangle_of(a, call.uplo, call.diag)), c, call.side);
  } else {
    error.add(has_real_beta ? call.beta.real() : call.beta, c);
  }
  const Dense x = with_op(call.op, a);
  const Dense y = routine == herk || routine == syrk ? x : with_op(call.op, b);
  if (routine == gemm) error.add(alpha, x, with_op(call.op_b, b));
  if (has_symmetric_factor(routine)) error.add(alpha, mirrored(call, a), b, call.side);
  if (is_rank_update(routine)) error.add(alpha, x, with_op(mirror_op(routine), y));
  if (routine == her2k) error.add(std::conj(alpha), y, adjoint(x));
  if (routine == syr2k) error.add(alpha, y, transpose(x));
  const double size = norm(error.value);
  return size == 0 ? 0 : size / error.scale / precision.epsilon;
}

void check_call(const BlasPrecision& precision, const BlasCall& call, const BlasOperands& operands,
                const BlasSetting& setting) {
  CAPTURE(precision.is_real, precision.epsilon, call.routine, call.side, call.uplo, call.op,
          call.op_b, call.diag, call.alpha, call.beta, setting.margin);
  const Dense result = result_of(precision, call, operands, setting);
  CHECK(blas_residual(precision, call, operands, result) < residual_limit);
}

void check_calls(const BlasPrecision& precision, const std::vector<BlasCall>& calls,
                 BlasSizes sizes, const BlasSetting& setting) {
  CAPTURE(sizes.m, sizes.n, sizes.k);
  for (const BlasCall& call : calls) {
    check_call(precision, call, random_operands(precision, call, sizes), setting);
  }
}

}  // namespace furl::la::test
