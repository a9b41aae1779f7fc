#include <furl/la/blas.hpp>

#include "job.hpp"

namespace furl::la::tool {
namespace {

// A B v, or B A v if A is on the right.
Sketch product(Side side, const View& a, const View& b, const Sketch& v) {
  return side == Side::left ? a * (b * v) : b * (a * v);
}

Shape square_on(Side side) { return side == Side::left ? "MM" : "NN"; }

Kind kind_of(Symmetry symmetry) {
  return symmetry == Symmetry::hermitian ? Kind::hermitian : Kind::symmetric;
}

Result run_gemm(Job& job) {
  const Op op_a = job.op();
  const Op op_b = job.options.op_b;
  const Coefficient alpha = job.alpha();
  const Coefficient beta = job.beta();
  const Sizes& sizes = job.declare(with_op(op_a, "MK"), with_op(op_b, "KN"), "MN");
  const View a = with_op(op_a, job.a());
  const View b = with_op(op_b, job.b());
  const View c = job.c();
  const Check check = job.expect([&] {
    return becomes(c, [&](const Sketch& v) { return alpha * (a * (b * v)) + beta * (c * v); });
  });
  const auto call = [&](auto& x, auto& y, auto& z) {
    gemm(job.context, op_a, op_b, alpha, x, y, beta, z);
  };
  job.time(flops::gemm(sizes.m, sizes.n, sizes.k), call, a, b, c);
  return {c, check};
}

Result run_hemm(Job& job, Symmetry symmetry) {
  const Side side = job.options.side;
  const Coefficient alpha = job.alpha();
  const Coefficient beta = job.beta();
  const Sizes& sizes = job.declare(square_on(side), "MN", "MN");
  const View a = job.a(kind_of(symmetry));
  const View b = job.b();
  const View c = job.c();
  const Check check = job.expect([&] {
    return becomes(
        c, [&](const Sketch& v) { return alpha * product(side, a, b, v) + beta * (c * v); });
  });
  const auto call = [&]<Scalar T>(TiledMatrix<T>& x, auto& y, auto& z) {
    const auto routine = symmetry == Symmetry::hermitian ? hemm<T> : symm<T>;
    routine(job.context, side, job.uplo(), alpha, x, y, beta, z);
  };
  job.time(flops::gemm(sizes.m, sizes.n, a.rows()), call, a, b, c);
  return {c, check};
}

// The arguments of an update of rank k or 2k.
struct Update {
  Update(const Job& job, Symmetry symmetry, bool twice)
      : hermitian(symmetry == Symmetry::hermitian),
        mirror(hermitian ? Op::adjoint : Op::transpose),
        op(job.op_other_than(hermitian ? Op::transpose : Op::adjoint)),
        alpha(job.alpha(1, hermitian && !twice)),
        beta(job.beta(0, hermitian)) {}

  // op(X) op(Y)^H v, or op(X) op(Y)^T v.
  [[nodiscard]] Sketch outer(const View& x, const View& y, const Sketch& v) const {
    return with_op(op, x) * (with_op(mirror, with_op(op, y)) * v);
  }

  bool hermitian;
  Op mirror;
  Op op;
  Coefficient alpha;
  Coefficient beta;
};

Result run_herk(Job& job, Symmetry symmetry) {
  const Update u(job, symmetry, false);
  const Sizes& sizes = job.declare(with_op(u.op, "NK"), {}, "NN");
  const View a = job.a();
  const View c = job.c(kind_of(symmetry));
  const Check check = job.expect([&] {
    return becomes(c,
                   [&](const Sketch& v) { return u.alpha * u.outer(a, a, v) + u.beta * (c * v); });
  });
  const auto call = [&](auto& x, auto& z) {
    if (u.hermitian) return herk(job.context, job.uplo(), u.op, u.alpha, x, u.beta, z);
    syrk(job.context, job.uplo(), u.op, u.alpha, x, u.beta, z);
  };
  job.time(flops::herk(sizes.n, sizes.k), call, a, c);
  return {c, check};
}

Result run_her2k(Job& job, Symmetry symmetry) {
  const Update u(job, symmetry, true);
  const Sizes& sizes = job.declare(with_op(u.op, "NK"), with_op(u.op, "NK"), "NN");
  const View a = job.a();
  const View b = job.b();
  const View c = job.c(kind_of(symmetry));
  const Number alpha = u.alpha;
  const Check check = job.expect([&] {
    return becomes(c, [&](const Sketch& v) {
      const Sketch first = alpha * u.outer(a, b, v);
      const Sketch second = (u.hermitian ? std::conj(alpha) : alpha) * u.outer(b, a, v);
      return first + second + u.beta * (c * v);
    });
  });
  const auto call = [&](auto& x, auto& y, auto& z) {
    if (u.hermitian) return her2k(job.context, job.uplo(), u.op, u.alpha, x, y, u.beta, z);
    syr2k(job.context, job.uplo(), u.op, u.alpha, x, y, u.beta, z);
  };
  job.time(flops::her2k(sizes.n, sizes.k), call, a, b, c);
  return {c, check};
}

Result run_triangular(Job& job, bool solves) {
  const Side side = job.options.side;
  const Coefficient alpha = job.alpha();
  const Sizes& sizes = job.declare(square_on(side), "MN");
  const View a = with_op(job.op(), job.a(Kind::triangular));
  const View b = job.b();
  const Check check = job.expect([&] {
    const Formula times_a = [=](const Sketch& v) { return product(side, a, b, v); };
    if (!solves) return becomes(b, [&](const Sketch& v) { return alpha * times_a(v); });
    return satisfies(b, times_a, [&](const Sketch& v) { return alpha * (b * v); });
  });
  const auto call = [&]<Scalar T>(TiledMatrix<T>& x, auto& y) {
    (solves ? trsm<T> : trmm<T>)(job.context, side, job.uplo(), job.op(), a.diag, alpha, x, y);
  };
  job.time(flops::trmm(a.rows(), side == Side::left ? sizes.n : sizes.m), call, a, b);
  return {b, check};
}

}  // namespace

std::span<const Routine> blas_routines() {
  using enum Symmetry;
  static constexpr std::array table{
      Routine{"gemm", "C = alpha op(A) op(B) + beta C", "rhs trans transB alpha beta", run_gemm},
      Routine{"hemm", "C = alpha A B + beta C, for a Hermitian A", "rhs side uplo alpha beta",
              [](Job& job) { return run_hemm(job, hermitian); }},
      Routine{"symm", "C = alpha A B + beta C, for a symmetric A", "rhs side uplo alpha beta",
              [](Job& job) { return run_hemm(job, symmetric); }},
      Routine{"herk", "C = alpha A A^H + beta C", "uplo trans alpha beta",
              [](Job& job) { return run_herk(job, hermitian); }},
      Routine{"syrk", "C = alpha A A^T + beta C", "uplo trans alpha beta",
              [](Job& job) { return run_herk(job, symmetric); }},
      Routine{"her2k", "C = alpha A B^H + its adjoint + beta C", "rhs uplo trans alpha beta",
              [](Job& job) { return run_her2k(job, hermitian); }},
      Routine{"syr2k", "C = alpha A B^T + its transpose + beta C", "rhs uplo trans alpha beta",
              [](Job& job) { return run_her2k(job, symmetric); }},
      Routine{"trmm", "B = alpha op(A) B, for a triangular A", "rhs side uplo trans diag alpha",
              [](Job& job) { return run_triangular(job, false); }},
      Routine{"trsm", "B = alpha op(A)^-1 B, for a triangular A", "rhs side uplo trans diag alpha",
              [](Job& job) { return run_triangular(job, true); }},
  };
  return table;
}

}  // namespace furl::la::tool
