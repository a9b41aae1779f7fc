#include "algorithms/auxiliary/norms.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <span>
#include <string_view>

#include "algorithms/arguments.hpp"
#include "algorithms/auxiliary/columns.hpp"
#include "kernels/scalars.hpp"

namespace furl::la {
namespace {

// Squares are summed in three ranges, as in Blue, "A portable Fortran program to find the Euclidean
// norm of a vector" (1978), but a whole column goes to one range. What underflows in it is far
// below the rounding error of its largest entry.
constexpr std::array scales{0x1p600, 1.0, 0x1p-600};

int range_of(double plain_squares) {
  return plain_squares < 0x1p-800 ? 0 : plain_squares > 0x1p800 ? 2 : 1;
}

template <typename F>
double sum_of(Index count, F term) {
  std::array<double, lane_count> sums{};
  in_lanes(count, [&](Index i, Index lane) { sums[lane] += term(i); });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

double sum(std::span<const double> x) {
  return sum_of(std::ssize(x), [x](Index i) { return x[i]; });
}

template <typename R>
double squares(std::span<const R> x, double scale) {
  return sum_of(std::ssize(x), [=](Index i) { return (x[i] * scale) * (x[i] * scale); });
}

double larger(double a, double b) { return b > a || std::isnan(b) ? b : a; }

// Of magnitudes, whose sum is NaN only if one of them is.
double largest(std::span<const double> x) {
  std::array<double, lane_count> most{};
  in_lanes(std::ssize(x), [&](Index i, Index lane) { most[lane] = std::max(x[i], most[lane]); });
  const double total = sum(x);
  return std::isnan(total) ? total : std::ranges::max(most);
}

void add_to(double* __restrict sums, const double* __restrict x, Index count) {
  in_lanes(count, [=](Index i, Index /*lane*/) { sums[i] += x[i]; });
}

template <Scalar T>
void find_magnitudes(const T* __restrict x, Index count, double* __restrict magnitudes) {
  if constexpr (is_real<T>) {
    in_lanes(count, [=](Index i, Index /*lane*/) { magnitudes[i] = std::abs(x[i]); });
  } else {
    // std::abs is ten times as slow, and lets an infinite part hide a NaN.
    const double scale = scales[range_of(squares(reals_of(std::span(x, count)), 1))];
    const double inverse = 1 / scale;
    for (Index i = 0; i < count; ++i) {
      const double real = x[i].real() * scale;
      const double imaginary = x[i].imag() * scale;
      magnitudes[i] = std::sqrt(real * real + imaginary * imaginary) * inverse;
    }
  }
}

// The bits of magnitudes are in their order, with NaN last. MPI's maximum of doubles may drop it.
void share_largest(Context& context, std::span<double> values) {
  std::vector<Index> bits(values.size());
  std::ranges::transform(values, bits.begin(),
                         [](double x) { return std::bit_cast<Index>(std::abs(x)); });
  context.all_reduce(bits, Reduction::max);
  std::ranges::transform(bits, values.begin(), [](Index x) { return std::bit_cast<double>(x); });
}

double root_of(std::span<const double> squares_by_range) {
  const double total = sum(squares_by_range);
  if (std::isnan(total)) return total;
  double root = 0;
  for (std::size_t range = 0; range < scales.size(); ++range) {
    root = std::hypot(root, std::sqrt(squares_by_range[range]) / scales[range]);
  }
  return root;
}

// What one block contributes.
struct Share {
  Share(Norm kind, const Block& block) : norm(kind), magnitudes(block.rows) {}

  // Entries of column `j` from row `i` on. If `mirrored`, they also stand for a part of row `j`.
  template <Scalar T>
  void add(std::span<const T> x, Index i, Index j, bool mirrored) {
    if (norm == Norm::frobenius) {
      const double plain = squares(reals_of(x), 1);
      const int range = range_of(plain);
      by_range[range] +=
          (mirrored ? 2 : 1) * (range == 1 ? plain : squares(reals_of(x), scales[range]));
      return;
    }
    find_magnitudes(x.data(), std::ssize(x), magnitudes.data());
    const auto found = std::span(magnitudes).first(x.size());
    if (norm == Norm::max) most = larger(most, largest(found));
    if (!by_row.empty()) add_to(by_row.data() + i, found.data(), std::ssize(found));
    if (!by_column.empty() && (mirrored || by_row.empty())) by_column[j] += sum(found);
  }

  Norm norm;
  std::vector<double> magnitudes;
  double most = 0;
  std::vector<double> by_row, by_column, by_range;
};

template <Scalar T>
T diagonal_entry(const Structure& structure, const T& stored) {
  if (structure.diag == Diag::unit) return 1;
  return structure.symmetry == Symmetry::hermitian ? std::real(stored) : stored;
}

template <Scalar T>
Real<T> checked_norm(Context& context, std::string_view routine, Norm norm,
                     const Structure& structure, const TiledMatrix<T>& a) {
  const Call call{routine, {{"norm", norm}, {"uplo", structure.part}, {"diag", structure.diag}}};
  check_arguments(context, call, {{"a", a}}, {}, [&](const Require& require) {
    if (structure.symmetry) require.same_size(rows({"a", a}), columns({"a", a}));
  });
  return static_cast<Real<T>>(norm_of(norm, structure, a));
}

}  // namespace

Tally::Tally(Norm norm, const Structure& structure, Index rows, Index columns)
    : norm_(norm), structure_(structure), sums_(norm == Norm::one ? columns : rows) {
  if (norm == Norm::max) sums_ = 0;
  if (norm == Norm::frobenius) sums_ = scales.size();
}

template <Scalar T>
void Tally::add(const Block& block, const std::function<void(Index)>& also) {
  const bool mirrored = structure_.symmetry.has_value();
  const bool sums_lines = norm_ == Norm::one || norm_ == Norm::infinity;
  Share share(norm_, block);
  if (sums_lines && (mirrored || norm_ == Norm::infinity)) share.by_row.resize(block.rows);
  if (sums_lines && (mirrored || norm_ == Norm::one)) share.by_column.resize(block.columns);
  if (norm_ == Norm::frobenius) share.by_range.resize(scales.size());

  const Tile<const T> a = block.as<const T>();
  for (Index j = 0; j < a.columns; ++j) {
    Index first = block.first(j);
    Index end = block.end(j);
    if (block.part != Part::all && j < a.rows) {
      const T diagonal = diagonal_entry(structure_, a(j, j));
      share.add<T>({&diagonal, 1}, j, j, false);
      block.part == Part::lower ? ++first : --end;
    }
    share.add<T>({a.data + first + j * a.ld, a.data + end + j * a.ld}, first, j, mirrored);
    if (also) also(j);
  }

  const std::lock_guard lock(mutex_);
  largest_ = larger(largest_, share.most);
  const auto keep = [&](Index position, std::vector<double>& terms) {
    if (!terms.empty())
      terms_.emplace(std::array{position, block.row, block.column}, std::move(terms));
  };
  keep(block.row, share.by_row);
  keep(block.column, share.by_column);
  keep(0, share.by_range);
}

double Tally::result(Context& context) const {
  // A tall matrix may have more rows than one rank has entries.
  constexpr Index batch = 1 << 16;
  double result = largest_;
  for (Index first = 0; first < sums_; first += batch) {
    std::vector<double> sums(std::min(batch, sums_ - first));
    for (const auto& [key, terms] : terms_) {
      const Index from = std::max(first, key[0]);
      const Index count = std::min(first + std::ssize(sums), key[0] + std::ssize(terms)) - from;
      if (count > 0) add_to(&sums[from - first], &terms[from - key[0]], count);
    }
    context.all_reduce(sums, Reduction::sum);
    result = norm_ == Norm::frobenius ? root_of(sums) : larger(result, largest(sums));
  }
  // Also for sums, which MPI need not round alike on all ranks.
  share_largest(context, {&result, 1});
  return result;
}

template <Scalar T>
double norm_of(Norm norm, const Structure& structure, const TiledMatrix<T>& a) {
  Tally tally(norm, structure, a.m, a.n);
  read_blocks(structure.part, a, [&](const Block& block) { tally.add<T>(block); });
  return tally.result(a.context());
}

template <Scalar T>
std::vector<double> column_maxima(const TiledMatrix<T>& a) {
  std::vector<double> maxima(a.n);
  std::mutex mutex;
  read_blocks(Part::all, a, [&](const Block& block) {
    std::vector<double> magnitudes(block.rows);
    std::vector<double> found(block.columns);
    for (Index j = 0; j < block.columns; ++j) {
      find_magnitudes(&block.as<const T>()(0, j), block.rows, magnitudes.data());
      found[j] = largest(magnitudes);
    }
    const std::lock_guard lock(mutex);
    const auto ours = maxima.begin() + block.column;
    std::transform(found.begin(), found.end(), ours, ours, larger);
  });
  share_largest(a.context(), maxima);
  return maxima;
}

template <Scalar T>
Real<T> lange(Context& context, Norm norm, const TiledMatrix<T>& a) {
  return checked_norm(context, "lange", norm, {}, a);
}

template <Scalar T>
Real<T> lanhe(Context& context, Norm norm, Uplo uplo, const TiledMatrix<T>& a) {
  return checked_norm(context, "lanhe", norm, {part_of(uplo), Symmetry::hermitian}, a);
}

template <Scalar T>
Real<T> lansy(Context& context, Norm norm, Uplo uplo, const TiledMatrix<T>& a) {
  return checked_norm(context, "lansy", norm, {part_of(uplo), Symmetry::symmetric}, a);
}

template <Scalar T>
Real<T> lantr(Context& context, Norm norm, Uplo uplo, Diag diag, const TiledMatrix<T>& a) {
  return checked_norm(context, "lantr", norm, {part_of(uplo), std::nullopt, diag}, a);
}

#define FURL_INSTANTIATE(T)                                                     \
  template void Tally::add<T>(const Block&, const std::function<void(Index)>&); \
  template double norm_of<T>(Norm, const Structure&, const TiledMatrix<T>&);    \
  template std::vector<double> column_maxima<T>(const TiledMatrix<T>&);         \
  template Real<T> lange<T>(Context&, Norm, const TiledMatrix<T>&);             \
  template Real<T> lanhe<T>(Context&, Norm, Uplo, const TiledMatrix<T>&);       \
  template Real<T> lansy<T>(Context&, Norm, Uplo, const TiledMatrix<T>&);       \
  template Real<T> lantr<T>(Context&, Norm, Uplo, Diag, const TiledMatrix<T>&);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la
