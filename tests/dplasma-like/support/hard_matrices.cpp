#include "support/hard_matrices.hpp"

#include <array>
#include <stdexcept>

#include "kernels/lapacke.hpp"

namespace furl::la::test {
namespace {

using vendor::narrow;

struct Recipe {
  const char* name;
  double condition = 2;
  double norm = 1;
  bool has_lower = true;
  bool has_upper = true;
  Index first_zero = 0;  // Columns, from 1.
  Index last_zero = 0;
};

// In double precision, whatever T is, and then rounded.
template <Scalar T>
Dense generate(const Recipe& recipe, Index rows, Index columns, bool is_definite) {
  using Wide = std::conditional_t<is_real<T>, double, Number>;
  std::vector<Wide> entries(rows * columns);
  std::vector<double> singular_values(std::max(rows, columns));
  std::vector<Wide> work(3 * singular_values.size());
  std::array<lapack_int, 4> seed{1988, 1989, 1990, 1991};
  constexpr int geometric = 3;
  const int info = FURL_LAPACKE(Wide, latms)(
      LAPACK_COL_MAJOR, narrow(rows), narrow(columns), 'S', seed.data(), is_definite ? 'P' : 'N',
      singular_values.data(), geometric, recipe.condition, recipe.norm,
      recipe.has_lower ? narrow(rows - 1) : 0, recipe.has_upper ? narrow(columns - 1) : 0, 'N',
      entries.data(), narrow(rows), work.data());
  if (info != 0) throw std::runtime_error("xLATMS failed with info " + std::to_string(info));
  Dense a(rows, columns);
  std::ranges::transform(entries, a.entries.begin(), as<T>);
  for (Index j = recipe.first_zero - 1; j >= 0 && j < recipe.last_zero; ++j) {
    for (Index i = 0; i < rows; ++i) a(i, j) = 0;
    for (Index i = 0; is_definite && i < columns; ++i) a(j, i) = 0;
  }
  return a;
}

template <Scalar T>
std::vector<HardMatrix> generate_all(Index rows, Index columns, bool is_definite) {
  constexpr double epsilon = std::numeric_limits<Real<T>>::epsilon();
  constexpr double small = 0.25 * std::numeric_limits<Real<T>>::min() / epsilon;
  const Index last = std::min(rows, columns);
  const Index middle = last / 2 + 1;
  std::vector<Recipe> recipes{
      {.name = "diagonal", .has_lower = false, .has_upper = false},
      {.name = "random"},
      {.name = "first column zero", .first_zero = 1, .last_zero = 1},
      {.name = "last column zero", .first_zero = last, .last_zero = last},
      {.name = "middle zero", .first_zero = middle, .last_zero = is_definite ? middle : columns},
      {.name = "ill-conditioned", .condition = std::sqrt(0.1 / epsilon)},
      {.name = "nearly singular", .condition = 0.1 / epsilon},
      {.name = "near underflow", .norm = small},
      {.name = "near overflow", .norm = 1 / small}};
  if (!is_definite) {
    recipes.push_back({.name = "upper triangular", .has_lower = false});
    recipes.push_back({.name = "lower triangular", .has_upper = false});
  }
  std::vector<HardMatrix> matrices;
  matrices.reserve(recipes.size());
  for (const Recipe& recipe : recipes) {
    matrices.push_back({recipe.name, generate<T>(recipe, rows, columns, is_definite),
                        recipe.first_zero, recipe.condition});
  }
  return matrices;
}

}  // namespace

template <Scalar T>
std::vector<HardMatrix> hard_matrices(Index rows, Index columns) {
  return generate_all<T>(rows, columns, false);
}

template <Scalar T>
std::vector<HardMatrix> hard_positive_definite_matrices(Index n) {
  return generate_all<T>(n, n, true);
}

#define FURL_INSTANTIATE(T)                                        \
  template std::vector<HardMatrix> hard_matrices<T>(Index, Index); \
  template std::vector<HardMatrix> hard_positive_definite_matrices<T>(Index);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la::test
