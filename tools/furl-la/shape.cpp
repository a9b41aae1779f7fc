#include "shape.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include <furl/error.hpp>

#include "matrix.hpp"

namespace furl::la::tool {
namespace {

constexpr Index default_order = 2000;

// A side that is still 0 is chosen by the matrix, as square as can be.
void check_grid(const Grid& grid, int ranks) {
  if (grid.rows != 0 && grid.columns != 0 && Index{grid.rows} * grid.columns != ranks) {
    throw UsageError(fmt::format("-P {} -Q {} needs {} ranks, but the job has {}", grid.rows,
                                 grid.columns, Index{grid.rows} * grid.columns, ranks));
  }
  if (const int side = std::max({grid.rows, grid.columns, 1}); ranks % side != 0) {
    throw UsageError(fmt::format("-{} {} does not divide the number of ranks, which is {}",
                                 grid.rows != 0 ? 'P' : 'Q', side, ranks));
  }
}

std::optional<Index> one_of_two(const Options& options, std::optional<Index> first,
                                std::optional<Index> second, const char* flags) {
  if (first && second && *first != *second) {
    throw UsageError(fmt::format("{} needs {} to be equal, not {} and {}", options.name, flags,
                                 *first, *second));
  }
  return first ? first : second;
}

// The sizes that the flags and the files give, by their letters.
class Known {
 public:
  Known(const Options& options, bool square) : name_(options.name) {
    const auto n = square ? one_of_two(options, options.m, options.n, "-M and -N") : options.n;
    flags_ = {{'M', options.m}, {'N', n}, {'K', options.k}, {'R', options.k}};
    sizes_ = flags_;
  }

  void add(const FileShape& file) {
    if (file.shape[0] == file.shape[1] && file.rows != file.columns) {
      throw Error(fmt::format("{} needs a square matrix, but {} is {} x {}", name_, file.path,
                              file.rows, file.columns));
    }
    add(file.shape[0], file.rows, fmt::format("{} has {} rows", file.path, file.rows));
    add(file.shape[1], file.columns, fmt::format("{} has {} columns", file.path, file.columns));
  }

  std::optional<Index> operator[](char letter) { return sizes_[letter]; }

 private:
  void add(char letter, Index size, const std::string& fact) {
    if (flags_[letter].value_or(size) != size) {
      throw UsageError(
          fmt::format("-{} is {}, but {}", letter == 'R' ? 'K' : letter, *flags_[letter], fact));
    }
    if (sizes_[letter].value_or(size) != size) {
      throw Error(fmt::format("{}, but {}", fact, facts_[letter]));
    }
    facts_[letter] = fact;
    sizes_[letter] = size;
  }

  std::string name_;
  std::map<char, std::optional<Index>> flags_;
  std::map<char, std::optional<Index>> sizes_;
  std::map<char, std::string> facts_;  ///< Which file gave each size.
};

}  // namespace

Shape with_op(Op op, const Shape& shape) {
  return op == Op::none ? shape : Shape{shape[1], shape[0]};
}

Sizes::Sizes(const Options& options, std::string letters, const std::vector<FileShape>& files,
             Context& context, char precision)
    : used(std::move(letters)), grid(options.grid) {
  check_grid(grid, context.ranks());
  Known known(options, !has('M'));
  for (const FileShape& file : files) known.add(file);
  n = known['N'].value_or(known['M'].value_or(default_order));
  m = known['M'].value_or(n);
  k = has('R') ? known['R'].value_or(1) : known['K'].value_or(n);

  const auto& t = options.tile_rows;
  const auto& big_t = options.tile_columns;
  if (!has('M') || (options.family != Family::blas && options.family != Family::auxiliary)) {
    one_of_two(options, t, big_t, "-t and -T");
  }
  const double mean = std::sqrt(static_cast<double>(m) * static_cast<double>(n));
  const Index usual = with_precision(precision, [&]<Scalar T>(T /*zero*/) {
    return default_tile<T>(context, options.family, static_cast<Index>(std::min(mean, 1e18)));
  });
  tile_m = t.value_or(big_t.value_or(usual));
  tile_n = big_t.value_or(tile_m);
}

Index Sizes::of(char letter) const {
  if (letter == 'M') return m;
  return letter == 'N' ? n : k;
}

MatrixSpec Sizes::spec(const Shape& shape) const {
  return {.rows = of(shape[0]),
          .columns = of(shape[1]),
          .tile_rows = shape[0] == 'M' ? tile_m : tile_n,
          .tile_columns = shape[1] == 'M' ? tile_m : tile_n,
          .grid = grid};
}

}  // namespace furl::la::tool
