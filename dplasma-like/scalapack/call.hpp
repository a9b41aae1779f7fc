// One call of ScaLAPACK: decides with the other processes whether Furl serves it, and gives it its
// matrices. We accept only what is surely right, and leave every error to the real library.
#pragma once

#include <cmath>
#include <deque>
#include <functional>
#include <vector>

#include <furl/error.hpp>

#include "drop_in/entry.hpp"
#include "scalapack/processes.hpp"
#include "scalapack/redistribute.hpp"

namespace furl::scalapack {

using drop_in::Entry;
using drop_in::Int;
using drop_in::Letter;
using drop_in::Outcome;

/// The four arguments that name a sub-matrix.
template <typename T>
struct Submatrix {
  T* array;
  Int row;
  Int column;
  Int descriptor;
};

/// What does not depend on the precision.
class Judge {
 public:
  enum class Level {
    pblas,  ///< Takes both types of descriptor.
    scalapack,
  };

  /// The first descriptor names the grid.
  Judge(const Entry& entry, Level level, Int descriptor);

  void require(bool condition) { is_right_ &= condition; }

  /// After a wrong letter any value will do, since the call will not be served.
  template <typename Option>
  Option option(const std::optional<Option>& named) {
    require(named.has_value());
    return named.value_or(Option{});
  }

  /// Empty after a wrong argument. Written ones come last.
  template <typename T>
  Window window(const Submatrix<T>& matrix, int rows, int columns) {
    auto* const array = const_cast<std::byte*>(reinterpret_cast<const std::byte*>(matrix.array));
    return window({array, matrix.row, matrix.column, matrix.descriptor}, rows, columns, sizeof(T),
                  !std::is_const_v<T>);
  }

  /// Whether it is one that the real library makes for a step of its own, and too small to gain.
  [[nodiscard]] bool is_small_step(Index least_size) const;

 protected:
  /// Nothing if all processes will serve it. Collective.
  std::optional<Outcome> judge(Index least_size);
  /// For the window that has most of the work.
  [[nodiscard]] static std::optional<Index> tile_in_place(const Window& main, Index ideal);
  /// The order whose default tile suits a copy.
  [[nodiscard]] static Index order_for_copy(la::Family family, Index order);
  /// Collective. A failure is survived if the caller's matrices are as they were.
  Outcome attempt(const std::function<void()>& work) noexcept;

  Processes* processes_ = nullptr;
  bool may_work_in_place_ = true;
  bool may_have_written_ = false;

 private:
  Window window(const Submatrix<std::byte>& matrix, int rows, int columns, Index entry_bytes,
                bool is_written);

  const Entry& entry_;
  Level level_;
  int context_;
  GridPlace place_;
  std::vector<Window> windows_;
  std::size_t hash_ = 0;  ///< Of what must be the same on all processes.
  bool is_right_ = true;
  bool is_replicated_ = false;
};

template <Scalar T>
class Call : public Judge {
 public:
  using Judge::Judge;

  /// `work` gets its matrices from the functions below, and then calls begin(). `main` decides the
  /// tile, and `least_size` is the smallest dimension that the work grows with.
  Outcome serve(la::Family family, const Window& main, Index least_size,
                const std::function<void()>& work) {
    if (const std::optional<Outcome> outcome = judge(least_size)) return *outcome;
    return attempt([&] {
      const double entries =
          static_cast<double>(main.rows.size) * static_cast<double>(main.columns.size);
      const Index order = std::llround(std::sqrt(entries));
      const auto in_place = tile_in_place(main, processes_->default_tile<T>(family, order));
      tile_ =
          in_place ? *in_place : processes_->default_tile<T>(family, order_for_copy(family, order));
      work();
      may_have_written_ = true;
      for (const std::function<void()>& store : stores_) store();
    });
  }

  /// For work that may yet hand the call to the real library.
  void use_copies() { may_work_in_place_ = false; }

  const TiledMatrix<T>& read(const Window& window, la::Part part = la::Part::all) {
    return open(window, part, true, false);
  }

  /// Without `needs_values`, what the part holds is unspecified.
  TiledMatrix<T>& update(const Window& window, la::Part part = la::Part::all,
                         bool needs_values = true) {
    return open(window, part, needs_values, true);
  }

  Context& begin() {
    may_have_written_ = writes_in_place_;
    return processes_->context();
  }

  [[nodiscard]] const Processes& processes() const { return *processes_; }

 private:
  TiledMatrix<T>& open(const Window& window, la::Part part, bool loads, bool stores) {
    Context& context = processes_->context();
    if (const auto spec = may_work_in_place_ ? window.spec_with(tile_) : std::nullopt) {
      writes_in_place_ |= stores;
      const auto size = static_cast<std::size_t>(window.local_span());
      auto* const first =
          size > 0 ? window.at(window.rows.local_start, window.columns.local_start) : nullptr;
      return matrices_.emplace_back(context, *spec, std::span(reinterpret_cast<T*>(first), size),
                                    window.ld);
    }
    TiledMatrix<T>& copy =
        matrices_.emplace_back(context, MatrixSpec{.rows = window.rows.size,
                                                   .columns = window.columns.size,
                                                   .tile_rows = tile_,
                                                   .grid{window.rows.parts, window.columns.parts}});
    if (loads) move(window, copy, part, Towards::tiles);
    if (stores)
      stores_.push_back([this, window, &copy, part] { move(window, copy, part, Towards::window); });
    return copy;
  }

  void move(const Window& window, TiledMatrix<T>& copy, la::Part part, Towards towards) const {
    const auto tile = [&](Index i, Index j) {
      const Tile<T> typed = copy.tile(i, j);
      return Tile<std::byte>{reinterpret_cast<std::byte*>(typed.data), 0, 0, typed.ld};
    };
    redistribute(processes_->comm(), window, {tile_, tile}, part, towards);
  }

  Index tile_ = 0;
  bool writes_in_place_ = false;
  std::deque<TiledMatrix<T>> matrices_;
  std::vector<std::function<void()>> stores_;
};

constexpr la::Part part_of(la::Uplo uplo) {
  return uplo == la::Uplo::lower ? la::Part::lower : la::Part::upper;
}

}  // namespace furl::scalapack
