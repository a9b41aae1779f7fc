// What Cholesky must do wherever its tasks run: on cores, on GPUs or in nested graphs.
#pragma once

#include <array>

#include <catch2/catch.hpp>

#include <furl/la/cholesky.hpp>

#include "support/reference.hpp"

namespace furl::la::test {

/// Runs potrf, potrs and posv. The other triangle holds a value that would spoil the result if it
/// were read.
template <Scalar T>
void check_solve(Uplo uplo, TiledMatrix<T>& a, TiledMatrix<T>& b) {
  Context& context = a.context();
  constexpr double stranger = -4096;
  const Dense original = positive_definite<T>(a.n);
  const Dense rhs = random_matrix<T>(b.m, b.n);
  assign(a, with_other_triangle(original, uplo, stranger));
  assign(b, rhs);

  const Index copies = context.statistics().hidden_copies;
  CHECK(potrf(context, uplo, a).ok());
  CHECK(context.statistics().hidden_copies == copies);
  const Dense factor(a);
  CHECK(factor_residual<T>(original, uplo, factor) < residual_limit);
  CHECK(factor == with_other_triangle(factor, uplo, stranger));

  potrs(context, uplo, a, b);
  const Dense x(b);
  CHECK(solve_residual<T>(original, x, rhs) < residual_limit);
  CHECK(Dense(a) == factor);

  assign(a, with_other_triangle(original, uplo, stranger));
  assign(b, rhs);
  CHECK(posv(context, uplo, a, b).ok());
  CHECK(factor_residual<T>(original, uplo, Dense(a)) < residual_limit);
  CHECK(solve_residual<T>(original, Dense(b), rhs) < residual_limit);
}

template <Scalar T>
void check_both_triangles(Index n, Index right_hand_sides, MatrixSpec a_spec, MatrixSpec b_spec,
                          Context& context = world()) {
  a_spec.rows = a_spec.columns = b_spec.rows = n;
  b_spec.columns = right_hand_sides;
  b_spec.tile_rows = a_spec.tile_rows;
  TiledMatrix<T> a(context, a_spec);
  TiledMatrix<T> b(context, b_spec);
  for (const Uplo uplo : {Uplo::lower, Uplo::upper}) {
    CAPTURE(n, right_hand_sides, uplo);
    check_solve(uplo, a, b);
  }
}

/// Of an entry and of its mirror image.
struct Change {
  Index row;  ///< From 1, as info is.
  Index column;
  Number value;
};

/// Both triangles of a good matrix of order `spec.rows` must give `info` after the changes.
template <Scalar T>
void check_info_of(Context& context, const MatrixSpec& spec, Index info,
                   std::initializer_list<Change> changes) {
  Dense values = positive_definite<T>(spec.rows);
  for (const auto& [row, column, value] : changes) {
    values(row - 1, column - 1) = value;
    values(column - 1, row - 1) = std::conj(value);
  }
  for (const Uplo uplo : {Uplo::lower, Uplo::upper}) {
    CAPTURE(uplo, changes.begin()->row, changes.begin()->column);
    auto a = distribute<T>(values, spec, context);
    CHECK(potrf(context, uplo, a).info == info);
  }
}

/// Each row in turn is spoiled, in one of three ways.
template <Scalar T>
void check_info_in_every_row(Context& context, const MatrixSpec& spec) {
  for (Index row = 1; row <= spec.rows; ++row) {
    const std::array<Change, 3> ways{{{row, row, -1}, {row, row, nan}, {row, (row + 1) / 2, nan}}};
    check_info_of<T>(context, spec, row, {ways[row % 3]});
  }
}

template <Scalar T>
void check_two_bad_pivots(Context& context) {
  const Dense good = positive_definite<T>(137);
  const Dense rhs = random_matrix<T>(137, 2);
  Dense bad = good;
  bad(13, 13) = bad(99, 99) = -1;
  for (const Uplo uplo : {Uplo::lower, Uplo::upper}) {
    auto a = distribute<T>(bad, {.tile_rows = 32}, context);
    auto b = distribute<T>(rhs, {.tile_rows = 32}, context);
    const FactorStatus status = posv(context, uplo, a, b);
    CHECK(status.info == 14);
    CHECK_FALSE(status.ok());
    CHECK(Dense(b) == rhs);

    assign(a, good);
    CHECK(posv(context, uplo, a, b).ok());
    CHECK(solve_residual<T>(good, Dense(b), rhs) < residual_limit);
  }
}

/// The leading minor is factored, and the other triangle is as it was.
inline void check_what_a_failure_leaves(Context& context, Index tile) {
  Dense values = positive_definite<double>(40);
  values(21, 21) = 0;
  for (const Uplo uplo : {Uplo::lower, Uplo::upper}) {
    auto a = distribute<double>(with_other_triangle(values, uplo, 5), {.tile_rows = tile}, context);
    CHECK(potrf(context, uplo, a).info == 22);
    const Dense left(a);
    CHECK(factor_residual<double>(block_of(values, 0, 0, 21, 21), uplo,
                                  block_of(left, 0, 0, 21, 21)) < residual_limit);
    const Uplo other = uplo == Uplo::lower ? Uplo::upper : Uplo::lower;
    for (Index j = 0; j < 40; ++j) {
      for (Index i = 0; i < 40; ++i) {
        if (i != j && in_triangle(other, i, j) && left(i, j) != 5.0) FAIL_CHECK(i << ", " << j);
      }
    }
  }
}

/// Factors a good matrix of order `n` once, and checks the result.
template <Scalar T>
void check_factor(Context& context, Uplo uplo, Index n, Index tile) {
  const Dense values = positive_definite<T>(n);
  auto a = distribute<T>(values, {.tile_rows = tile}, context);
  CHECK(potrf(context, uplo, a).ok());
  CHECK(factor_residual<T>(values, uplo, Dense(a)) < residual_limit);
}

}  // namespace furl::la::test
