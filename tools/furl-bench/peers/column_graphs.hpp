// The shapes whose task (i, j) is step i in column j, described as in graphs.hpp.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "graphs.hpp"

namespace furl::bench {

/// Rows of cells are used in turn. With only two, a task would also wait for those of the step
/// before that read its cell, which are not always its inputs.
constexpr int rows_of_cells = 4;

/// graphs/exchange.jdf, and with one level graphs/stencil.jdf.
template <int Width, int Levels>
class Exchange : public WithoutResult {
 public:
  explicit Exchange(int steps) : steps_(steps) {}

  template <typename F>
  void for_each_task(F visit) const {
    for (int t = 0; t < steps_; ++t) {
      for (int x = 0; x < Width; ++x) visit(Key{t, x});
    }
  }
  [[nodiscard]] Index cell_count() const { return Index{rows_of_cells} * Width; }
  [[nodiscard]] Cells cells(Key task) const {
    Cells cells{.written = cell(task.i, task.j)};
    for (const int x : sources(task)) {
      if (x >= 0) cells.add_read(cell(task.i - 1, x));
    }
    return cells;
  }
  /// The columns of the left, middle and right input, or -1 for none.
  [[nodiscard]] std::array<int, 3> sources(Key task) const {
    return task.i == 0 ? std::array{-1, -1, -1} : neighbours(task.i - 1, task.j);
  }

  template <typename F>
  void for_each_root(F visit) const {
    for (int x = 0; x < Width; ++x) visit(Key{0, x});
  }
  template <typename F>
  void for_each_successor(Key task, F visit) const {
    for (const int x : neighbours(task.i, task.j)) {
      if (x >= 0 && task.i + 1 < steps_) visit(Key{task.i + 1, x});
    }
  }
  [[nodiscard]] int inputs(Key task) const { return cells(task).reads; }
  [[nodiscard]] Index number(Key task) const { return Index{task.i} * Width + task.j; }

 private:
  static Index cell(int t, int x) { return t % rows_of_cells * Width + x; }

  // Those that column `x` is joined to between steps `t` and `t` + 1.
  static std::array<int, 3> neighbours(int t, int x) {
    const int reach = 1 << (t % Levels);
    return {x >= reach ? x - reach : -1, x, x + reach < Width ? x + reach : -1};
  }

  int steps_;
};

/// graphs/tree.jdf.
class Tree {
 public:
  explicit Tree(int steps) : steps_(steps) {}

  template <typename F>
  void for_each_task(F visit) const {
    for (int t = 0; t < steps_; ++t) {
      for (int x = 0; x < 1 << std::min<Index>(t, pattern_levels); ++x) visit(Key{t, x});
    }
  }
  [[nodiscard]] Index cell_count() const { return rows_of_cells * pattern_width; }
  [[nodiscard]] Cells cells(Key task) const {
    Cells cells{.written = cell(task.i, task.j)};
    if (task.i > 0) cells.add_read(cell(task.i - 1, task.j / 2));
    return cells;
  }
  [[nodiscard]] std::array<int, 3> sources(Key task) const {
    return {-1, task.i > 0 ? task.j / 2 : -1, -1};
  }

  template <typename F>
  void for_each_root(F visit) const {
    visit(Key{});
  }
  template <typename F>
  void for_each_successor(Key task, F visit) const {
    if (task.i + 1 == steps_ || task.j >= pattern_width / 2) return;
    visit(Key{task.i + 1, 2 * task.j});
    visit(Key{task.i + 1, 2 * task.j + 1});
  }

 private:
  static Index cell(int t, int x) { return t % rows_of_cells * pattern_width + x; }

  int steps_;
};

/// One of Task Bench's patterns: `Edges`, with values that travel along them.
template <typename Edges>
class Pattern : public Edges {
 public:
  Pattern(std::string shape, int steps) : Edges(steps), shape_(std::move(shape)), rows_(steps) {}

  void run(Key task) {
    const auto input = [&](int x) { return x < 0 ? nullptr : &rows_[task.i - 1][x].value; };
    const auto [left, middle, right] = this->sources(task);
    rows_[task.i][task.j].value = combine(task.j, input(left), input(middle), input(right));
  }
  [[nodiscard]] bool is_right() const {
    return std::ranges::equal(rows_.back(), last_row_of(shape_, std::ssize(rows_)), {},
                              &Output::value);
  }

 private:
  struct alignas(64) Output {
    Payload value = 0;
  };

  std::string shape_;
  std::vector<std::array<Output, pattern_width>> rows_;
};

}  // namespace furl::bench
