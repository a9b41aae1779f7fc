// A = L Q is A^H = Q^H L^H, so the checks and counts here are written for QR alone.
#include <utility>

#include <furl/la/qr.hpp>

#include "job.hpp"

namespace furl::la::tool {
namespace {

enum class Form { qr, lq };

// A matrix and, once it is factored, its Q.
struct Factored {
  Factored(Job& job, Form kind) : lq(kind == Form::lq), options(job.options), a(make(job)) {}

  template <Scalar T>
  void factor(TiledMatrix<T>& x) {
    if (lq) {
      const auto parts = gelqf(x.context(), x, options.qr);
      apply = [parts, &x](Side side, Op op, const Matrix& c) {
        unmlq(x.context(), side, op, x, parts, c.as<T>());
      };
      form = [parts, &x](const Matrix& q) { unglq(x.context(), x, parts, q.as<T>()); };
    } else if (options.whole_panels) {
      std::vector<T> tau;
      geqrf(x.context(), x, tau);
      keep(x, tau);
    } else {
      keep(x, geqrf(x.context(), x, options.qr));
    }
  }

  void factor_untimed(const Job& job) {
    job.prepare([&](auto& x) { factor(x); }, a);
  }

  // The matrix that has the same part in a QR factorisation.
  [[nodiscard]] View upright(const View& x) const { return lq ? adjoint(x) : x; }
  [[nodiscard]] Part triangle() const { return lq ? Part::lower : Part::upper; }
  // With as many rows as Q has.
  [[nodiscard]] View r() const { return upright(View(a, triangle())); }
  [[nodiscard]] Index order() const { return upright(a).rows(); }
  [[nodiscard]] Index reflectors() const { return std::min(a.rows(), a.columns()); }

  // Q x, or Q^H x.
  [[nodiscard]] Sketch times(bool inverse, const Sketch& x) const {
    const Op op = inverse != lq ? Op::adjoint : Op::none;
    return through(x, a, [&](const Matrix& c) { apply(Side::left, op, c); });
  }

  bool lq;
  const Options& options;
  View a;
  std::function<void(Side, Op, const Matrix& c)> apply;
  std::function<void(const Matrix& q)> form;

 private:
  View make(Job& job) const {
    job.refuse_if(lq && options.whole_panels, "has no --tree panel");
    return job.a();
  }

  template <Scalar T, typename Parts>
  void keep(const TiledMatrix<T>& x, const Parts& parts) {
    apply = [parts, &x](Side side, Op op, const Matrix& c) {
      unmqr(x.context(), side, op, x, parts, c.as<T>());
    };
    form = [parts, &x](const Matrix& q) { ungqr(x.context(), x, parts, q.as<T>()); };
  }
};

// That of K reflectors whose order is the size `letter`.
Shape reflector_shape(Form form, char letter) {
  return form == Form::qr ? Shape{letter, 'K'} : Shape{'K', letter};
}

Result run_geqrf(Job& job, Form form) {
  job.declare("MN");
  const auto f = std::make_shared<Factored>(job, form);
  const View a = f->upright(f->a);
  const Check check = job.expect([&] {
    const auto product = [f](const Sketch& v) { return f->times(false, f->r() * v); };
    const auto gram = [f](const Sketch& v) { return f->times(true, f->times(false, v)); };
    return both(is_factored(a, product), is_orthonormal(a.rows(), a.rows(), gram, a));
  });
  const auto call = [&](auto& x) { f->factor(x); };
  job.time(flops::geqrf(a.rows(), a.columns()), call, a);
  job.describe_determinant(a);
  const Index k = f->reflectors();
  const Matrix r = a.matrix.submatrix(0, 0, f->lq ? a.columns() : k, f->lq ? k : a.columns());
  return {View(r, f->triangle()), check};
}

Result run_unmqr(Job& job, Form form) {
  const Side side = job.options.side;
  const Op op = job.op_other_than(Op::transpose);
  job.declare(reflector_shape(form, side == Side::left ? 'M' : 'N'), "MN");
  Factored f(job, form);
  const View c = job.b();
  const View d = side == Side::left ? adjoint(c) : c;
  const View a = f.upright(f.a);
  std::optional<Sketch> av;
  if (job.options.check) av = a * probes(a.columns());
  f.factor_untimed(job);
  const Check check = job.expect([&] {
    const Sketch rv = f.r() * probes(a.columns());
    const bool by_inverse = ((op != Op::none) != f.lq) != (side == Side::left);
    return by_inverse ? is_rotated(d, *av, rv) : is_rotated(d, rv, *av);
  });
  const auto call = [&](auto& /*typed*/) { f.apply(side, op, c); };
  job.time(flops::unmqr(f.order(), d.rows(), f.reflectors()), call, c);
  return {c, check};
}

// As in LAPACK, Q is M x N and has K reflectors. Without -K, it is the thin Q of an M x N matrix.
Result run_ungqr(Job& job, Form form) {
  const bool qr = form == Form::qr;
  const bool counted = job.options.k.has_value();
  const Sizes& sizes =
      job.declare(counted ? reflector_shape(form, qr ? 'M' : 'N') : "MN", {}, "MN");
  const Index order = qr ? sizes.m : sizes.n;
  const Index asked = qr ? sizes.n : sizes.m;
  job.refuse_if(counted && (sizes.k > asked || asked > order),
                qr ? "needs -M >= -N >= -K" : "needs -N >= -M >= -K");
  const Index vectors = std::min(order, asked);
  Factored f(job, form);
  const View q = f.upright(f.a.matrix.zeros(qr ? order : vectors, qr ? vectors : order));
  // So that the time is not that of getting memory.
  typed([&](auto& x) { laset(job.context, Part::all, 1, 1, x); }, q);
  const Check check = job.expect([&] {
    const auto product = [=, r = f.r()](const Sketch& v) { return q * (r * v).with_rows(vectors); };
    const auto gram = [=](const Sketch& v) { return adjoint(q) * (q * v); };
    return both(is_factored(f.upright(f.a), product), is_orthonormal(order, vectors, gram, q));
  });
  f.factor_untimed(job);
  const auto call = [&](auto& /*typed*/) { f.form(q); };
  job.time(flops::ungqr(order, vectors, f.reflectors()), call, q);
  return {q.matrix, check};
}

Wide first_column_norm(const Matrix& a, Index rows) {
  return norm_of(Norm::frobenius, a.submatrix(0, 0, rows, 1));
}

Result run_gels(Job& job) {
  job.refuse_if(job.options.whole_panels, "has no --tree panel");
  const Op op = job.op_other_than(Op::transpose);
  const Index sides = job.declare("MN", op == Op::none ? "MR" : "NR").k;
  const View a = with_op(op, job.a());
  const auto [least, most] = std::minmax({a.rows(), a.columns()});
  Matrix room = job.b(Kind::ones);
  if (a.rows() < most) {
    const Matrix given = std::exchange(room, room.zeros(most, sides));
    given.copy_to(Part::all, room.submatrix(0, 0, a.rows(), sides));
  }
  const View b = room.submatrix(0, 0, a.rows(), sides);
  const View x = room.submatrix(0, 0, a.columns(), sides);
  const Check check = job.expect([&] { return is_least_squares(a, job.restorer(a), b, x); });
  const double b_norm = frobenius_norm(b);
  const bool has_determinant = least == most && least > 0 && sides > 0;
  const Wide first = has_determinant ? first_column_norm(a.matrix, most) : 0;
  const auto call = [&](auto& y, auto& z) { return gels(job.context, op, y, z, job.options.qr); };
  const flops::Count count =
      flops::geqrf(most, least) + flops::unmqr(most, sides, least) + flops::trmm(least, sides);
  job.stop_unless(job.time(count, call, a, room),
                  "the matrix does not have full rank: entry ({0}, {0}) of its triangular factor "
                  "is exactly zero");
  if (first > 0) {
    // gels may have scaled A. R's corner tells by how much.
    job.describe_determinant(a);
    const auto scale = static_cast<double>(first_column_norm(a.matrix, 1) / first);
    *job.outcome.log_abs_det -= static_cast<double>(most) * std::log(scale);
  }
  job.outcome.x_norm = frobenius_norm(x);
  // Under X, gels leaves the part of Q^H B that no X can match, unless A is zero.
  const Matrix rest = room.submatrix(a.columns(), 0, most - a.columns(), sides);
  job.outcome.residual_norm = job.outcome.x_norm == 0 ? b_norm : frobenius_norm(rest);
  return {x, check};
}

}  // namespace

std::span<const Routine> qr_routines() {
  static constexpr std::array table{
      Routine{"geqrf", "A = Q R", "tree", [](Job& job) { return run_geqrf(job, Form::qr); }},
      Routine{"gelqf", "A = L Q", "tree", [](Job& job) { return run_geqrf(job, Form::lq); }},
      Routine{"unmqr", "B = op(Q) B, with geqrf untimed", "rhs side trans tree",
              [](Job& job) { return run_unmqr(job, Form::qr); }},
      Routine{"unmlq", "B = op(Q) B, with gelqf untimed", "rhs side trans tree",
              [](Job& job) { return run_unmqr(job, Form::lq); }},
      Routine{"ungqr", "The first columns of Q, with geqrf untimed", "tree",
              [](Job& job) { return run_ungqr(job, Form::qr); }},
      Routine{"unglq", "The first rows of Q, with gelqf untimed", "tree",
              [](Job& job) { return run_ungqr(job, Form::lq); }},
      Routine{"gels", "Least squares, or the solution of least norm", "rhs trans tree", run_gels},
  };
  return table;
}

}  // namespace furl::la::tool
