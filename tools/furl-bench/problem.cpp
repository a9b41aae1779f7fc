#include "problem.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <stdexcept>
#include <utility>

#include <furl/la/auxiliary.hpp>

#include "probes.hpp"

namespace furl::bench {
namespace {

using Entries = std::vector<double>;

// Every entry of the Cholesky factor's row `i`, up to the diagonal.
double factor_entry(Index i) { return 1 + static_cast<double>(i * 7919 % 1009) / 1009; }

// Between -0.5 and 0.5, by the mixing function of SplitMix64.
double random_entry(Index i, Index j) {
  std::uint64_t bits = ((static_cast<std::uint64_t>(j) << 32) + i + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return static_cast<double>(static_cast<std::int64_t>(bits ^ (bits >> 31))) * 0x1p-64;
}

template <typename F>
void for_each_entry(const TiledMatrix<double>& matrix, F visit) {
  matrix.for_each_local([&](Index i, Index j) {
    const Tile<const double> tile = matrix.tile(i, j);
    for (Index column = 0; column < tile.columns; ++column) {
      for (Index row = 0; row < tile.rows; ++row) {
        visit(i * matrix.mb + row, j * matrix.nb + column, tile(row, column));
      }
    }
  });
}

// The product of `v` with the entries whose row and column `counts` accepts.
template <typename F>
Entries times(const TiledMatrix<double>& matrix, const Entries& v, F counts) {
  Entries product(v.size());
  for_each_entry(matrix, [&](Index row, Index column, double entry) {
    if (counts(row, column)) product[row] += entry * v[column];
  });
  if (matrix.context().ranks() > 1) matrix.context().all_reduce(product, Reduction::sum);
  return product;
}

bool everywhere(Index /*row*/, Index /*column*/) { return true; }

double length(const Entries& v) {
  return std::sqrt(std::inner_product(v.begin(), v.end(), v.begin(), 0.0));
}

double distance(const Entries& a, Entries b) {
  std::ranges::transform(a, b, b.begin(), std::minus());
  return length(b);
}

Entries sorted(Entries v) {
  std::ranges::sort(v);
  return v;
}

void require(bool holds, const std::string& routine) {
  if (!holds) throw std::runtime_error("the result of " + routine + " is wrong");
}

}  // namespace

Problem::Problem(std::string routine, TiledMatrix<double>& matrix)
    : routine_(std::move(routine)), matrix_(matrix), probe_(matrix.n) {
  const bool is_cholesky = routine_ == "potrf";
  for (Index i = 0; i < matrix.n; ++i) probe_[i] = factor_entry(i) - (is_cholesky ? 0 : 1.5);
  fill();
  if (!is_cholesky) product_ = times(matrix, probe_, everywhere);
}

double Problem::solve(int repeats, const std::function<double()>& factor) {
  bool is_fresh = true;
  return warm_median_of(repeats, [&] {
    if (!std::exchange(is_fresh, false)) fill();
    const double seconds = factor();
    check();
    return seconds;
  });
}

// On the calling thread, so that no worker of Furl's is awake when a peer starts.
void Problem::fill() {
  if (routine_ != "potrf") return matrix_.fill([](Index i, Index j) { return random_entry(i, j); });
  matrix_.fill([&](Index i, Index j) {
    return probe_[i] * probe_[j] * static_cast<double>(std::min(i, j) + 1);
  });
}

// Neither the pivots nor Q are needed, so the checks hold whatever their format: L U v is A v in
// another order, and R v is as long as A v.
void Problem::check() const {
  if (routine_ == "potrf") {
    // The limit allows for the condition number, which is about 1e8 at an order of 8,000.
    return for_each_entry(matrix_, [&](Index row, Index column, double entry) {
      require(row < column || std::abs(entry - probe_[row]) < 1e-6, routine_);
    });
  }
  const double limit = 1e-10 * length(product_);
  const Entries upper = times(matrix_, probe_, std::less_equal());
  if (routine_.starts_with("geqrf")) {
    return require(std::abs(length(upper) - length(product_)) < limit, routine_);
  }
  Entries both = times(matrix_, upper, std::greater());
  std::ranges::transform(both, upper, both.begin(), std::plus());
  require(std::isfinite(length(both)) && distance(sorted(both), sorted(product_)) < limit,
          routine_);
}

void check_solution(const TiledMatrix<double>& a, const Entries& x) {
  const double size = la::lange(a.context(), la::Norm::frobenius, a) * length(x);
  require(distance(times(a, x, everywhere), Entries(x.size(), 1)) < 1e-14 * size, "the solver");
}

}  // namespace furl::bench
