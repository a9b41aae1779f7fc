#include "view.hpp"

#include <algorithm>
#include <cfloat>
#include <numeric>
#include <span>

namespace furl::la::tool {
namespace {

template <typename Real>
std::span<Real> parts_of(std::complex<Real>* numbers, Index count) {
  return {reinterpret_cast<Real*>(numbers), static_cast<std::size_t>(2 * count)};
}

// std::norm may take a square root first.
template <typename Real>
Real square_of(std::complex<Real> z) {
  return z.real() * z.real() + z.imag() * z.imag();
}

// That of the largest finite value, so that dividing by two to this power is exact and safe.
template <typename Real>
int exponent_of(std::span<Real> values) {
  Real largest = 0;
  for (const Real value : values) {
    if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
  }
  return largest == 0 ? LDBL_MIN_EXP : std::ilogb(largest);
}

void sum_over_ranks(Context& context, std::span<Wide> values) {
  Index exponent = exponent_of(values);
  context.all_reduce(std::span(&exponent, 1), Reduction::max);
  const Wide unit = std::ldexp(Wide{1}, static_cast<int>(exponent));
  std::vector<double> narrow;
  for (const Wide value : values) narrow.push_back(static_cast<double>(value / unit));
  context.all_reduce(narrow, Reduction::sum);
  std::ranges::transform(narrow, values.begin(), [&](double sum) { return sum * unit; });
}

// A view is a sum of terms, each of which is `unit` times a block or its transpose.
struct Term : Block {
  bool transposed;
  Wide unit = 1;
  double squares = 0;  // Of the block's entries.

  // Brings the entries to where their squares neither overflow nor vanish.
  void measure() {
    const std::span parts = parts_of(entries.data, entries.size());
    const auto sum_squares = [&] {
      double sum = 0;
      for (const Number entry : std::span(entries.data, entries.size())) sum += square_of(entry);
      return sum;
    };
    squares = sum_squares();
    if (squares > 1e-100 && squares < 1e100) return;
    const int exponent = exponent_of(parts);
    if (exponent == LDBL_MIN_EXP) return;
    for (double& part : parts) part = std::ldexp(part, -exponent);
    unit = std::ldexp(unit, exponent);
    squares = sum_squares();
  }

  void conjugate() const {
    for_each([](Index /*row*/, Index /*column*/, Number& entry) { entry = std::conj(entry); });
  }
};

void for_each_term(const View& a, const std::function<void(const Term&)>& visit) {
  const bool hermitian = a.symmetry == Symmetry::hermitian;
  a.matrix.read(a.part, [&](const Block& block) {
    Term term{block, a.transposed};
    if (block.meets_diagonal()) {
      block.for_each([&](Index row, Index column, Number& entry) {
        if (!contains(a.part, row, column)) entry = 0;
        if (row == column && hermitian) entry = entry.real();
        if (row == column && a.diag == Diag::unit) entry = 1;
      });
    }
    if (a.conjugated) term.conjugate();
    term.measure();
    visit(term);
    if (!a.symmetry) return;
    if (block.meets_diagonal()) {
      block.for_each([](Index row, Index column, Number& entry) {
        if (row == column) entry = 0;
      });
      term.measure();
    }
    if (hermitian && is_complex(a.matrix.precision())) term.conjugate();
    term.transposed = !term.transposed;
    visit(term);
  });
}

double modulus(Number entry) {
  return entry.imag() == 0 ? std::abs(entry.real()) : std::sqrt(square_of(entry));
}

Wide largest_entry(const View& a) {
  Wide largest = 0;
  for_each_term(a, [&](const Term& term) {
    double most = 0;
    term.for_each(
        [&](Index /*row*/, Index /*column*/, Number entry) { most = worse(most, modulus(entry)); });
    largest = worse(largest, most * term.unit);
  });
  return worst_over_ranks(a.matrix.context(), largest);
}

// A sketch as `unit` times numbers of moderate size.
struct Narrowed {
  explicit Narrowed(Sketch x) {
    unit = std::ldexp(unit, exponent_of(parts_of(x.entries.data(), x.rows * x.columns)));
    for (const auto& entry : x.entries) entries.emplace_back(entry / unit);
  }

  Wide unit = 1;
  std::vector<Number> entries;
};

}  // namespace

View with_op(Op op, View a) {
  if (op != Op::none) a.transposed = !a.transposed;
  if (op == Op::adjoint && is_complex(a.matrix.precision())) a.conjugated = !a.conjugated;
  return a;
}

Wide worst_over_ranks(Context& context, Wide value) {
  std::vector<Wide> values(context.ranks());
  values[context.rank()] = value;
  sum_over_ranks(context, values);
  return std::accumulate(values.begin(), values.end(), Wide{0}, worse<Wide>);
}

std::vector<Wide> column_norms(Norm norm, const View& a) {
  const bool squared = norm == Norm::frobenius;
  std::vector<Wide> norms(a.columns());
  std::vector<double> sums;
  for_each_term(a, [&](const Term& term) {
    const Index first = term.transposed ? term.row : term.column;
    sums.assign(term.transposed ? term.entries.rows : term.entries.columns, 0);
    term.for_each([&](Index row, Index column, Number entry) {
      sums[(term.transposed ? row : column) - first] += squared ? square_of(entry) : modulus(entry);
    });
    const Wide unit = squared ? term.unit * term.unit : term.unit;
    for (Index k = 0; k < std::ssize(sums); ++k) norms[first + k] += sums[k] * unit;
  });
  sum_over_ranks(a.matrix.context(), norms);
  if (squared) std::ranges::for_each(norms, [](Wide& sum) { sum = std::sqrt(sum); });
  return norms;
}

Wide norm_of(Norm norm, const View& a) {
  if (norm == Norm::max) return largest_entry(a);
  if (norm == Norm::infinity) return norm_of(Norm::one, with_op(Op::transpose, a));
  Wide all = 0;
  for (const Wide column : column_norms(norm, a)) {
    all = norm == Norm::one ? worse(all, column) : std::hypot(all, column);
  }
  return all;
}

std::vector<double> absolute_diagonal(const Matrix& a) {
  std::vector<double> diagonal(std::min(a.rows(), a.columns()));
  a.edit_diagonal([&](Index k, Number& entry) { diagonal[k] = std::abs(entry); });
  a.context().all_reduce(diagonal, Reduction::sum);
  return diagonal;
}

Sketch Sketch::with_rows(Index count) const {
  Sketch resized(count, columns);
  resized.bound = bound;
  for (Index j = 0; j < columns; ++j) {
    for (Index i = 0; i < std::min(rows, count); ++i) resized(i, j) = (*this)(i, j);
  }
  return resized;
}

Wide Sketch::column_norm(Norm norm, Index column) const {
  Wide sum = 0;
  for (Index row = 0; row < rows; ++row) {
    const Wide square = square_of((*this)(row, column));
    sum += norm == Norm::one ? std::sqrt(square) : square;
  }
  return norm == Norm::one ? sum : std::sqrt(sum);
}

Sketch operator*(const View& a, const Sketch& x) {
  const Narrowed narrow(x);
  Sketch y(a.rows(), x.columns);
  Wide squares = 0;
  std::vector<Number> memory;
  for_each_term(a, [&](const Term& term) {
    const auto [to, from] =
        term.transposed ? std::pair(term.column, term.row) : std::pair(term.row, term.column);
    const Index height = term.transposed ? term.entries.columns : term.entries.rows;
    const Index depth = term.transposed ? term.entries.rows : term.entries.columns;
    memory.resize(height * x.columns);
    const Block product{to, 0, {memory.data(), height, x.columns, height}};
    blas::gemm(host, term.transposed ? Op::transpose : Op::none, Op::none, 1, term.entries,
               {narrow.entries.data() + from, depth, x.columns, x.rows}, 0, product.entries);
    const Wide unit = term.unit * narrow.unit;
    product.for_each([&](Index row, Index column, Number entry) {
      y(row, column) += std::complex<Wide>(entry) * unit;
    });
    squares += term.squares * term.unit * term.unit;
  });
  sum_over_ranks(a.matrix.context(), parts_of(y.entries.data(), y.rows * y.columns));
  sum_over_ranks(a.matrix.context(), {&squares, 1});
  y.bound = std::sqrt(squares) * x.bound;
  return y;
}

Sketch operator*(Number factor, Sketch x) {
  const std::complex<Wide> wide = factor;
  for (auto& entry : x.entries) entry = factor == 0.0 ? 0 : wide * entry;
  x.bound = factor == 0.0 ? 0 : std::abs(wide) * x.bound;
  return x;
}

Sketch operator+(Sketch x, const Sketch& y) {
  std::ranges::transform(x.entries, y.entries, x.entries.begin(), std::plus{});
  x.bound += y.bound;
  return x;
}

Sketch operator-(Sketch x, const Sketch& y) { return std::move(x) + -1.0 * y; }

Sketch through(const Sketch& x, const Matrix& like,
               const std::function<void(const Matrix&)>& change) {
  const Narrowed narrow(x);
  const Matrix spread = like.zeros(x.rows, x.columns);
  spread.edit(Part::all, [&](const Block& block) {
    block.for_each([&](Index row, Index column, Number& entry) {
      entry = narrow.entries[row + column * x.rows];
    });
  });
  change(spread);
  Sketch unit(x.columns, x.columns);
  for (Index k = 0; k < x.columns; ++k) unit(k, k) = narrow.unit;
  Sketch y = View(spread) * unit;
  y.bound = x.bound;
  return y;
}

}  // namespace furl::la::tool
