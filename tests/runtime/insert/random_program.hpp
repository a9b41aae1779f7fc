// A seeded sequence of an Inserter's calls, each of which is also done at once to a plain array.
#pragma once

#include <cmath>
#include <deque>
#include <functional>
#include <random>
#include <vector>

#include <furl/insert.hpp>

#include "runtime/support.hpp"

/// Exact, and any step that is lost, repeated or out of order changes the result.
struct OnCore {
  using Tile = furl::Tile<double>;

  /// With `kept` at 0, the old entries are not read.
  static void stir(Tile tile, double kept, Index added) {
    for (Index i = 0; i < tile.size(); ++i) {
      double& entry = tile(i % tile.rows, i / tile.rows);
      const double old = kept == 0 ? static_cast<double>(i) : kept * entry;
      entry = std::fmod(old + static_cast<double>(added), 1000003.0);
    }
  }

  /// A tile that a task names twice is one, and is then left alone.
  static void add(furl::Tile<const double> from, Tile to) {
    if (from.data == to.data) return;
    for (Index i = 0; i < std::min(from.rows, to.rows); ++i) to[i] += from[i];
  }

  /// `work` takes one of us, and then the tiles.
  template <typename F>
  static auto body(F work) {
    return [work](auto... tiles) { work(OnCore{}, tiles...); };
  }
};

/// `Bodies::body` makes what is inserted, as OnCore's does.
template <typename Bodies>
class RandomProgram {
 public:
  RandomProgram(furl::TiledMatrix<double>& matrix, unsigned seed)
      : context_(matrix.context()),
        matrix_(matrix),
        random_(seed),
        trims_(below(2) == 0),
        model_(matrix.gather()),
        tasks_(context_, std::array{1, 6, 50, 8000}.at(below(4))) {
    for (Index j = 0; j < matrix.nt; ++j) {
      for (Index i = 0; i < matrix.mt; ++i) {
        const Index row = matrix.first_row(i);
        const Index column = matrix.first_column(j);
        add_piece(matrix(i, j), {&model_[row + column * matrix.m], matrix.first_row(i + 1) - row,
                                 matrix.first_column(j + 1) - column, matrix.m});
      }
    }
  }

  /// Collective. Whether the matrix, and every tile that was acquired, equals the array.
  bool run(Index steps) {
    for (step_ = 0; step_ < steps; ++step_) take_step();
    tasks_.wait();
    return matrix_.gather() == model_ && saw_right_values_;
  }

 private:
  using Tile = furl::Tile<double>;

  struct Piece {
    furl::TileRef<double> ref;
    Tile model;
    // What this rank has of another's tile, and so must hear of.
    bool has_copy = false;
    bool has_share = false;
  };

  struct Cut {
    Piece* whole;
    furl::Parts<double> parts;
    std::vector<Piece*> pieces{};
  };

  int below(Index count) { return static_cast<int>(random_() % count); }
  Piece& any_piece() { return *usable_[below(std::ssize(usable_))]; }

  Piece* add_piece(const furl::TileRef<double>& ref, const Tile& model) {
    return usable_.emplace_back(&pieces_.emplace_back(Piece{ref, model}));
  }

  void take_step() {
    const int choice = below(100);
    if (choice < 35) return update();
    if (choice < 45) return update_two();
    if (choice < 52) return overwrite();
    if (choice < 75) return contribute();
    if (choice < 82) return broadcast();
    if (choice < 86) return tasks_.forget(any_piece().ref);
    if (choice < 92) return look();
    if (choice < 94) return change();
    if (choice < 97) return partition();
    if (choice < 99) return join();
    context_.barrier();
  }

  /// The last `written` pieces are written, or with `reduces` reduced into.
  template <typename F, typename... Uses>
  void insert(const std::vector<Piece*>& pieces, Index written, bool reduces, F work,
              const Uses&... uses) {
    const int usual = (*(pieces.end() - (reduces ? std::ssize(pieces) : written)))->ref.rank();
    furl::TaskOptions options{.name = "step", .priority = below(3), .gpu = below(4) - 2};
    if (below(4) == 0) options.rank = below(context_.ranks());
    const bool runs_here = options.rank.value_or(usual) == context_.rank();
    bool is_concerned = runs_here || !trims_;
    for (Index i = 0; i < std::ssize(pieces); ++i) {
      Piece& piece = *pieces[i];
      const bool is_written = i >= std::ssize(pieces) - written;
      is_concerned |=
          piece.ref.rank() == context_.rank() || piece.has_share || (is_written && piece.has_copy);
      piece.has_copy = !is_written && (piece.has_copy || runs_here);
      piece.has_share = is_written && reduces && (piece.has_share || runs_here);
    }
    if (is_concerned) tasks_.insert(options, Bodies::body(work), uses...);
  }

  void update() {
    Piece& a = any_piece();
    Piece& b = any_piece();
    Piece& c = any_piece();
    const auto work = [step = step_](const auto& math, auto x, auto y, auto z) {
      math.add(x, z);
      math.stir(z, 3, step);
      math.add(y, z);
    };
    work(OnCore{}, a.model, b.model, c.model);
    insert({&a, &b, &c}, 1, false, work, furl::read(a.ref), furl::read(b.ref),
           furl::read_write(c.ref));
  }

  void update_two() {
    Piece& a = any_piece();
    Piece& b = any_piece();
    const auto work = [step = step_](const auto& math, auto x, auto y) {
      math.stir(x, 5, step);
      math.add(x, y);
      math.stir(y, 2, 1);
    };
    work(OnCore{}, a.model, b.model);
    insert({&a, &b}, 2, false, work, furl::read_write(a.ref), furl::read_write(b.ref));
  }

  void overwrite() {
    Piece& a = any_piece();
    Piece& b = any_piece();
    const auto work = [step = step_](const auto& math, auto x, auto y) {
      math.stir(y, 0, step);
      math.add(x, y);
    };
    work(OnCore{}, a.model, b.model);
    insert({&a, &b}, 1, false, work, furl::read(a.ref), furl::write(b.ref));
  }

  // Often several into one tile, so that they meet.
  void contribute() {
    Piece& sum = any_piece();
    const auto work = [](const auto& math, auto x, auto y) { math.add(x, y); };
    for (int left = 1 + below(5); left > 0; --left) {
      Piece& a = any_piece();
      if (&a == &sum) continue;
      work(OnCore{}, a.model, sum.model);
      if (below(4) == 0) {
        insert({&a, &sum}, 1, true, work, furl::read(a.ref),
               furl::reduce_in_order(sum.ref, 0, std::plus{}));
      } else {
        insert({&a, &sum}, 1, true, work, furl::read(a.ref), furl::reduce(sum.ref, 0, std::plus{}));
      }
    }
    // Sums of sums would soon be too large to be exact.
    if (sum.model[0] > 1e9) calm(sum);
  }

  void calm(Piece& piece) {
    const auto work = [](const auto& math, auto x) { math.stir(x, 1, 0); };
    work(OnCore{}, piece.model);
    insert({&piece}, 1, false, work, furl::read_write(piece.ref));
  }

  void broadcast() {
    Piece& piece = any_piece();
    std::vector<int> ranks(below(context_.ranks() + 2));
    for (int& rank : ranks) rank = below(context_.ranks());
    piece.has_copy |= std::ranges::count(ranks, context_.rank()) > 0;
    tasks_.broadcast(piece.ref, ranks, static_cast<furl::Broadcast>(below(3)));
  }

  void compare(const furl::Tile<const double>& found, const Tile& model) {
    saw_right_values_ &= found.rows == model.rows && found.columns == model.columns;
    for (Index j = 0; saw_right_values_ && j < model.columns; ++j) {
      saw_right_values_ &= std::equal(&found(0, j), &found(0, j) + found.rows, &model(0, j));
    }
  }

  void look() {
    Piece& piece = any_piece();
    const bool is_for_all = below(2) == 0;
    if (is_for_all) tasks_.broadcast(piece.ref);
    piece.has_copy |= is_for_all;
    const auto held = tasks_.acquire(furl::read(piece.ref));
    if (held) compare(*held, piece.model);
    saw_right_values_ &= held || !(is_for_all || piece.ref.rank() == context_.rank());
  }

  void change() {
    Piece& piece = any_piece();
    OnCore::stir(piece.model, 7, step_);
    if (const auto held = tasks_.acquire(furl::read_write(piece.ref)))
      OnCore::stir(*held, 7, step_);
  }

  void partition() {
    Piece& whole = any_piece();
    const Index rows = 1 + below(std::min<Index>(whole.model.rows, 3));
    const Index columns = 1 + below(std::min<Index>(whole.model.columns, 2));
    Cut& cut = cuts_.emplace_back(Cut{&whole, tasks_.partition(whole.ref, rows, columns)});
    std::erase(usable_, &whole);
    const auto size = [](Index all, Index parts, Index i) { return (all + parts - 1 - i) / parts; };
    for (Index j = 0, left = 0; j < columns; left += size(whole.model.columns, columns, j++)) {
      for (Index i = 0, top = 0; i < rows; top += size(whole.model.rows, rows, i++)) {
        cut.pieces.push_back(
            add_piece(cut.parts(i, j), {&whole.model(top, left), size(whole.model.rows, rows, i),
                                        size(whole.model.columns, columns, j), whole.model.ld}));
      }
    }
  }

  void join() {
    if (cuts_.empty()) return;
    tasks_.join(cuts_.back().parts);
    for (Piece* const piece : cuts_.back().pieces) std::erase(usable_, piece);
    usable_.push_back(cuts_.back().whole);
    cuts_.pop_back();
  }

  Context& context_;
  furl::TiledMatrix<double>& matrix_;
  std::mt19937 random_;
  const bool trims_;
  std::vector<double> model_;
  std::deque<Piece> pieces_;
  std::vector<Piece*> usable_;
  std::vector<Cut> cuts_;
  Index step_ = 0;
  bool saw_right_values_ = true;
  furl::Inserter tasks_;
};

/// Ragged, and for odd seeds with tiles that are too large to travel inside a message.
inline furl::MatrixSpec spec_for(unsigned seed) {
  const Index tile = seed % 2 == 0 ? 4 : 20;
  return {.rows = 3 * tile - 1,
          .columns = 4 * tile - 2,
          .tile_rows = tile,
          .layout = seed % 3 == 0 ? furl::Layout::lapack : furl::Layout::tile};
}

inline double numbered_entry(Index row, Index column) {
  return static_cast<double>(row * 37 + column);
}
