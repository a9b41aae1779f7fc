#include "qr_checks.hpp"

#include <catch2/catch.hpp>

#include <optional>

#include "kernels/scalars.hpp"

namespace furl::la::test {
namespace {

template <Scalar T>
constexpr double epsilon_of = std::numeric_limits<Real<T>>::epsilon();

// A view in a margin of other entries.
template <Scalar T>
class Framed {
 public:
  Framed(const Dense& values, const MatrixSpec& spec, const Setup& setup)
      : margin_(setup.margin),
        frame_(random_matrix<T>(values.rows + 2 * margin_, values.columns + 2 * margin_)),
        whole_(distribute<T>(frame_, spec, *setup.context)),
        view(whole_.submatrix(margin_, margin_, values.rows, values.columns)) {
    assign(view, values);
  }

  Dense read() const {
    Dense all(whole_);
    Dense inside = block_of(all, margin_, margin_, view.m, view.n);
    for (Index j = margin_; j < margin_ + view.n; ++j) {
      for (Index i = margin_; i < margin_ + view.m; ++i) all(i, j) = frame_(i, j);
    }
    CHECK(all == frame_);
    return inside;
  }

 private:
  Index margin_;
  Dense frame_;
  TiledMatrix<T> whole_;

 public:
  TiledMatrix<T> view;
};

// For a matrix that Q multiplies from that side.
MatrixSpec other_spec(const Setup& setup, Side side) {
  MatrixSpec spec = setup.other;
  spec.tile_rows = side == Side::left ? setup.spec.tile_rows : setup.other_tile;
  spec.tile_columns = side == Side::left ? setup.other_tile : setup.spec.tile_rows;
  return spec;
}

Dense not_numbers(Index rows, Index columns) { return nan * Dense(rows, columns); }

double worst(double a, double b) { return std::isnan(a) || a > b ? a : b; }

double relative(double error, double scale) { return error == 0 ? 0 : error / scale; }

// So that products of matrices near overflow or underflow stay in range.
double power_of_two_near(double size) {
  return size > 0 && std::isfinite(size) ? std::exp2(std::ilogb(size)) : 1;
}

Dense divided(Dense a, double divisor) {
  for (Number& entry : a.entries) entry /= divisor;
  return a;
}

// What is left of the columns of `x` outside the span of those of `a`, by Gram-Schmidt done twice.
Dense outside_span(const Dense& a, Dense x) {
  std::vector<Dense> basis;
  const auto reduce = [&](Dense& v) {
    for (int pass = 0; pass < 2; ++pass) {
      for (const Dense& u : basis) v = minus_product(v, u, adjoint(u) * v);
    }
  };
  for (Index j = 0; j < a.columns; ++j) {
    Dense v = block_of(a, 0, j, a.rows, 1);
    reduce(v);
    basis.push_back(divided(v, std::sqrt(norm(adjoint(v) * v))));
  }
  reduce(x);
  return x;
}

double frobenius(const Dense& a) {
  double sum = 0;
  for (const Number entry : a.entries) sum += std::norm(entry);
  return std::sqrt(sum);
}

}  // namespace

template <Scalar T>
QrResults run_qr(Format format, const Dense& a, const Setup& setup) {
  Context& context = *setup.context;
  const bool is_lq = format == Format::tile_lq;
  const Index order = is_lq ? a.columns : a.rows;
  QrResults results{format, epsilon_of<T>, a};

  Framed<T> factored(a, setup.spec, setup);
  TiledMatrix<T>& v = factored.view;
  std::optional<Reflectors<T>> reflectors;
  std::vector<T> tau;
  if (format == Format::panel_qr) {
    geqrf(context, v, tau);
  } else {
    reflectors = is_lq ? gelqf(context, v, setup.options) : geqrf(context, v, setup.options);
  }
  results.tau = Dense(std::ssize(tau), 1);
  std::ranges::copy(tau, results.tau.entries.begin());

  const auto generate = [&](Index count) {
    Framed<T> q(is_lq ? not_numbers(count, order) : not_numbers(order, count),
                other_spec(setup, is_lq ? Side::right : Side::left), setup);
    if (format == Format::tile_qr) ungqr(context, v, *reflectors, q.view);
    if (format == Format::tile_lq) unglq(context, v, *reflectors, q.view);
    if (format == Format::panel_qr) ungqr(context, v, tau, q.view);
    return q.read();
  };
  results.q = generate(order);
  if (!setup.is_brief) results.thin_q = generate(order / 2);

  const Index others = 2 * setup.other_tile - 1;
  for (const Side side : {Side::left, Side::right}) {
    for (const Op op : {Op::none, is_real<T> && side == Side::left ? Op::transpose : Op::adjoint}) {
      if (setup.is_brief && op != Op::none) continue;
      const Dense given =
          side == Side::left ? random_matrix<T>(order, others) : random_matrix<T>(others, order);
      Framed<T> c(given, other_spec(setup, side), setup);
      if (format == Format::tile_qr) unmqr(context, side, op, v, *reflectors, c.view);
      if (format == Format::tile_lq) unmlq(context, side, op, v, *reflectors, c.view);
      if (format == Format::panel_qr) unmqr(context, side, op, v, tau, c.view);
      results.products.push_back({side, op, given, c.read()});
    }
  }
  results.factored = factored.read();
  return results;
}

QrResiduals residuals_of(const QrResults& results) {
  const Dense& q = results.q;
  const double unit = static_cast<double>(q.rows) * results.epsilon;
  const double size = power_of_two_near(norm(results.a));
  const Dense a = divided(results.a, size);
  const Dense factored = divided(results.factored, size);
  const Dense product = results.format == Format::tile_lq ? triangle_of(factored, Uplo::lower) * q
                                                          : q * triangle_of(factored, Uplo::upper);
  const Dense& thin = results.thin_q;
  QrResiduals residuals{
      .factors = relative(norm(a - product), norm(a) * unit),
      .orthogonality = relative(norm(identity(q.rows, q.rows) - adjoint(q) * q), unit),
      .thin_q = relative(norm(thin - block_of(q, 0, 0, thin.rows, thin.columns)), unit),
      .products = 0};
  for (const auto& [side, op, given, result] : results.products) {
    const Dense wanted = side == Side::left ? with_op(op, q) * given : given * with_op(op, q);
    residuals.products =
        worst(residuals.products, relative(norm(result - wanted), norm(given) * unit));
  }
  return residuals;
}

void check(const QrResults& results) {
  CAPTURE(results.format, results.a.rows, results.a.columns);
  const QrResiduals residuals = residuals_of(results);
  CHECK(residuals.factors < residual_limit);
  CHECK(residuals.orthogonality < residual_limit);
  CHECK(residuals.thin_q < residual_limit);
  CHECK(residuals.products < residual_limit);
}

template <Scalar T>
GelsResults run_gels(Op op, const Dense& a, const Dense& b, const Setup& setup) {
  GelsResults results{epsilon_of<T>, with_op(op, a), b};
  Dense sides = not_numbers(std::max(a.rows, a.columns), b.columns);
  for (Index j = 0; j < b.columns; ++j) {
    for (Index i = 0; i < b.rows; ++i) sides(i, j) = b(i, j);
  }
  Framed<T> matrix(a, setup.spec, setup);
  Framed<T> x(sides, other_spec(setup, Side::left), setup);
  results.info = gels(*setup.context, op, matrix.view, x.view, setup.options).info;
  matrix.read();
  sides = x.read();
  const Index unknowns = results.a.columns;
  results.x = block_of(sides, 0, 0, unknowns, b.columns);
  results.rest = block_of(sides, unknowns, 0, sides.rows - unknowns, b.columns);
  return results;
}

GelsResiduals residuals_of(const GelsResults& results) {
  const double a_size = power_of_two_near(norm(results.a));
  const double b_size = power_of_two_near(norm(results.b));
  const Dense a = divided(results.a, a_size);
  const Dense b = divided(results.b, b_size);
  const Dense x = divided(results.x, b_size / a_size);
  const Dense r = minus_product(b, a, x);
  const double unit = static_cast<double>(std::max(a.rows, a.columns)) * results.epsilon;
  if (a.rows <= a.columns) {
    // The span is known only to within the condition number, which |A| |X| / |B| estimates.
    const double size = norm(a) * norm(x);
    return {relative(norm(r), size * unit),
            relative(norm(outside_span(adjoint(a), x)), norm(x) * size / norm(b) * unit)};
  }
  const double size = norm(a) * norm(x) + norm(b);
  const double rest = frobenius(divided(results.rest, b_size));
  return {relative(norm(adjoint(a) * r), norm(a) * size * unit),
          relative(std::abs(rest - frobenius(r)), size * unit)};
}

void check(const GelsResults& results) {
  CAPTURE(results.a.rows, results.a.columns);
  const GelsResiduals residuals = residuals_of(results);
  CHECK(results.info == 0);
  CHECK(residuals.equations < residual_limit);
  CHECK(residuals.minimality < residual_limit);
}

#define FURL_INSTANTIATE(T)                                         \
  template QrResults run_qr<T>(Format, const Dense&, const Setup&); \
  template GelsResults run_gels<T>(Op, const Dense&, const Dense&, const Setup&);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la::test
