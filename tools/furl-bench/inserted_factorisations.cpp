#include "inserted_factorisations.hpp"

#include <furl/insert.hpp>

namespace furl::bench {
namespace {

const auto nothing = [](auto... /*tiles*/) {};

/// The indices from `first` to the last tile, in steps.
struct Indices {
  Index first;
  Index step;
};

class Factorisation {
 public:
  Factorisation(TiledMatrix<double>& a, const Insertion& how)
      : a_(a),
        how_(how),
        row_(a.context().rank() / how.side),
        column_(a.context().rank() % how.side),
        tasks_(a.context()) {}

  void cholesky() {
    for (Index k = 0; k < a_.nt; ++k) {
      tasks_.insert("factor", nothing, read_write(a_(k, k)));
      broadcast(a_(k, k), std::nullopt, k, k + 1);
      for (Index i = k + 1; i < a_.nt; ++i) {
        tasks_.insert("solve", nothing, read(a_(k, k)), read_write(a_(i, k)));
        broadcast(a_(i, k), i, i, i + 1);
        tasks_.insert("update_diagonal", nothing, read(a_(i, k)), read_write(a_(i, i)));
      }
      for (Index j = k + 1; j < a_.nt; ++j) update_cholesky_column(j, k);
      for (Index i = k; i < a_.nt; ++i) tasks_.forget(a_(i, k));
    }
    tasks_.wait();
  }

  void qr(TiledMatrix<double>& t) {
    for (Index k = 0; k < a_.nt; ++k) {
      tasks_.insert("factor", nothing, read_write(a_(k, k)), write(t(k, k)));
      for (auto* const matrix : {&a_, &t}) broadcast((*matrix)(k, k), k);
      for (Index j = k + 1; j < a_.nt; ++j) {
        tasks_.insert("apply", nothing, read(a_(k, k)), read(t(k, k)), read_write(a_(k, j)));
      }
      tasks_.forget(t(k, k));
      for (Index i = k + 1; i < a_.nt; ++i) {
        tasks_.insert("eliminate", nothing, read_write(a_(i, k)), read_write(a_(k, k)),
                      write(t(i, k)));
        for (auto* const matrix : {&a_, &t}) broadcast((*matrix)(i, k), i);
        update_qr_row(t, i, k);
        for (auto* const matrix : {&a_, &t}) tasks_.forget((*matrix)(i, k));
      }
    }
    tasks_.wait();
  }

 private:
  [[nodiscard]] bool has_row(Index i) const { return i % how_.side == row_; }
  [[nodiscard]] bool has_column(Index j) const { return j % how_.side == column_; }
  /// Whether we must see all who read that tile of the panel.
  [[nodiscard]] bool serves(Index i, Index k) const {
    return !how_.trims || (!how_.broadcasts && has_row(i) && has_column(k));
  }
  [[nodiscard]] Indices ours_from(Index first, Index place) const {
    return {first + (place - first % how_.side + how_.side) % how_.side, how_.side};
  }

  void update_cholesky_column(Index j, Index k) {
    if (!serves(j, k) && !has_column(j) && (how_.broadcasts || !has_column(k))) return;
    const Indices rows = serves(j, k) ? Indices{j + 1, 1} : ours_from(j + 1, row_);
    for (Index i = rows.first; i < a_.nt; i += rows.step) {
      tasks_.insert("update", nothing, read(a_(i, k)), read(a_(j, k)), read_write(a_(i, j)));
    }
  }

  void update_qr_row(TiledMatrix<double>& t, Index i, Index k) {
    if (!serves(i, k) && !has_row(i) && !has_row(k)) return;
    const Indices columns = serves(i, k) ? Indices{k + 1, 1} : ours_from(k + 1, column_);
    for (Index j = columns.first; j < a_.nt; j += columns.step) {
      tasks_.insert("update", nothing, read_write(a_(i, j)), read_write(a_(k, j)), read(a_(i, k)),
                    read(t(i, k)));
    }
  }

  /// To the ranks of tile row `i`, and those of tile column `j` from row `top` down.
  void broadcast(const TileRef<double>& tile, std::optional<Index> i, std::optional<Index> j = {},
                 Index top = 0) {
    const bool may_take_part = (i && has_row(*i)) || (j && has_column(*j));
    if (!how_.broadcasts || (how_.trims && !may_take_part)) return;
    const Index side = how_.side;
    ranks_.clear();
    for (Index column = 0; i && column < side; ++column)
      ranks_.push_back(static_cast<int>(*i % side * side + column));
    for (Index row = top; j && row < std::min(top + side, a_.nt); ++row)
      ranks_.push_back(a_.rank_of(row, *j));
    tasks_.broadcast(tile, ranks_);
  }

  TiledMatrix<double>& a_;
  const Insertion how_;
  const Index row_;
  const Index column_;
  std::vector<int> ranks_;
  Inserter tasks_;
};

}  // namespace

void insert_cholesky(TiledMatrix<double>& a, const Insertion& how) {
  Factorisation(a, how).cholesky();
}

void insert_qr(TiledMatrix<double>& a, TiledMatrix<double>& t, const Insertion& how) {
  Factorisation(a, how).qr(t);
}

}  // namespace furl::bench
