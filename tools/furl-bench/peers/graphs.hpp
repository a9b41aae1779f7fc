// The graph shapes for runtimes that have no language for them. Each gives two descriptions:
//
// - for OpenMP and StarPU, which find the edges themselves, the tasks in an order in which they
//   could run, and the cells of data that each writes and reads;
// - for oneTBB, which has no edges, each task's number of inputs and its successors.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "shapes.hpp"

namespace furl::bench {

/// A task's parameters, of which a shape uses as many as it needs.
struct Key {
  int i = 0;
  int j = 0;
  int k = 0;
};

struct Cells {
  static constexpr Index none = -1;

  Index written = none;
  std::array<Index, 3> read{};
  int reads = 0;

  void add_read(Index cell) { read[reads++] = cell; }
};

/// What a graph that computes nothing has for a body and a check.
struct WithoutResult {
  void run(Key /*task*/) {}
  [[nodiscard]] bool is_right() const { return true; }
};

class Chain {
 public:
  explicit Chain(int n) : n_(n) {}

  template <typename F>
  void for_each_task(F visit) const {
    for (int k = 0; k < n_; ++k) visit(Key{k});
  }
  [[nodiscard]] Index cell_count() const { return 1; }
  [[nodiscard]] Cells cells(Key /*task*/) const { return {.written = 0}; }

  template <typename F>
  void for_each_root(F visit) const {
    visit(Key{0});
  }
  template <typename F>
  void for_each_successor(Key task, F visit) const {
    if (task.i + 1 < n_) visit(Key{task.i + 1});
  }

  void run(Key /*task*/) { value_ += 1; }
  [[nodiscard]] bool is_right() const { return value_ == n_; }

 private:
  int n_;
  double value_ = 0;
};

class Independent : public WithoutResult {
 public:
  explicit Independent(int n) : n_(n) {}

  template <typename F>
  void for_each_task(F visit) const {
    for (int k = 0; k < n_; ++k) visit(Key{k});
  }
  [[nodiscard]] Index cell_count() const { return 2; }
  [[nodiscard]] Cells cells(Key task) const { return {.read{task.i % 2}, .reads = 1}; }

  template <typename F>
  void for_each_root(F visit) const {
    for_each_task(visit);
  }
  template <typename F>
  void for_each_successor(Key /*task*/, F /*visit*/) const {}

 private:
  int n_;
};

/// Task (i, j, k) is step k on tile (i, j), for k <= j <= i.
class CholeskyShape : public WithoutResult {
 public:
  explicit CholeskyShape(int n) : n_(n) {}

  template <typename F>
  void for_each_task(F visit) const {
    for (int k = 0; k < n_; ++k) {
      for (int j = k; j < n_; ++j) {
        for (int i = j; i < n_; ++i) visit(Key{i, j, k});
      }
    }
  }
  [[nodiscard]] Index cell_count() const { return triangle(n_); }
  [[nodiscard]] Cells cells(Key task) const {
    const auto [i, j, k] = task;
    Cells cells{.written = cell(i, j)};
    if (k < j) cells.add_read(cell(i, k));
    if (j < i) cells.add_read(cell(j, k));
    return cells;
  }
  static Index cell(int i, int j) { return triangle(i) + j; }

  template <typename F>
  void for_each_root(F visit) const {
    visit(Key{});
  }
  template <typename F>
  void for_each_successor(Key task, F visit) const {
    const auto [i, j, k] = task;
    if (k < j) return visit(Key{i, j, k + 1});
    for (int column = k + 1; column <= i; ++column) visit(Key{i, column, k});
    for (int row = i + 1; row < n_; ++row) visit(Key{row, i, k});
  }
  [[nodiscard]] int inputs(Key task) const { return (task.k > 0 ? 1 : 0) + cells(task).reads; }
  /// From 0 to the number of tasks, in the reverse of for_each_task()'s order.
  [[nodiscard]] Index number(Key task) const {
    const Index later_steps = n_ - 1 - task.k;
    return triangle(later_steps) * (later_steps + 2) / 3 + cell(n_ - 1 - task.j, n_ - 1 - task.i);
  }

 private:
  static Index triangle(Index side) { return side * (side + 1) / 2; }

  int n_;
};

}  // namespace furl::bench
