// Spares the graphs the views whose first tiles are cut.
#pragma once

#include <optional>
#include <tuple>
#include <type_traits>

#include <furl/la/auxiliary.hpp>

namespace furl::la {

/// The matrix itself if it starts at a tile's corner, and otherwise a copy that does.
template <typename Matrix>
class Aligned {
 public:
  explicit Aligned(Matrix& matrix) : matrix_(matrix) {
    if (matrix.is_aligned()) return;
    copy_.emplace(matrix.context(), matrix.spec());
    lacpy(matrix.context(), Part::all, matrix, *copy_);
  }

  Matrix& get() { return copy_ ? *copy_ : matrix_; }

  void copy_back() {
    if constexpr (!std::is_const_v<Matrix>) {
      if (copy_) lacpy(matrix_.context(), Part::all, *copy_, matrix_);
    }
  }

 private:
  Matrix& matrix_;
  std::optional<std::remove_const_t<Matrix>> copy_;
};

/// Returns `action(matrices...)`, with aligned copies standing in where needed. Collective.
template <typename F, typename... Matrix>
auto on_aligned(F action, Matrix&... matrices) {
  std::tuple aligned{Aligned<Matrix>(matrices)...};
  const auto run = [&](auto&... each) { return action(each.get()...); };
  const auto copy_back = [](auto&... each) { (each.copy_back(), ...); };
  if constexpr (std::is_void_v<std::invoke_result_t<F, Matrix&...>>) {
    std::apply(run, aligned);
    std::apply(copy_back, aligned);
  } else {
    auto result = std::apply(run, aligned);
    std::apply(copy_back, aligned);
    return result;
  }
}

}  // namespace furl::la
