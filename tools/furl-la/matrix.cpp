#include "matrix.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include <furl/la/auxiliary.hpp>

#include "kernels/blas.hpp"

namespace furl::la::tool {
namespace {

// A block fits in a core's cache, and a sum along it loses no more than a few units of rounding.
constexpr Index block_order = 128;

template <Scalar T>
std::shared_ptr<void> share(TiledMatrix<T> matrix) {
  return std::make_shared<TiledMatrix<T>>(std::move(matrix));
}

template <Scalar T>
void visit_copy(Tile<T> piece, const Block& copy, const Matrix::Visit& visit, bool store) {
  for (Index j = 0; j < piece.columns; ++j) {
    std::copy_n(&piece(0, j), piece.rows, &copy.entries(0, j));
  }
  visit(copy);
  if (!store) return;
  copy.for_each([&](Index row, Index column, Number entry) {
    T& kept = piece(row - copy.row, column - copy.column);
    const T changed = from_parts<T>(entry.real(), entry.imag());
    // Writing a zero over a zero would give memory to pages that have none.
    if (kept != changed) kept = changed;
  });
}

}  // namespace

Matrix::Matrix(Context& context, char precision, const MatrixSpec& spec)
    : context_(&context), precision_(precision) {
  typed_ = with_precision(
      precision, [&]<Scalar T>(T /*zero*/) { return share(TiledMatrix<T>(context, spec)); });
}

Matrix::Matrix(Context& context, char precision, const MatrixSpec& spec, MatrixMarketReader& file)
    : context_(&context), precision_(precision) {
  typed_ =
      with_precision(precision, [&]<Scalar T>(T /*zero*/) { return share(file.read<T>(spec)); });
}

double Matrix::epsilon() const {
  return is_single(precision_) ? std::numeric_limits<float>::epsilon()
                               : std::numeric_limits<double>::epsilon();
}

const MatrixSpec& Matrix::spec() const {
  return *typed([](auto& a) { return &a.spec(); }, *this);
}

Matrix Matrix::submatrix(Index row, Index column, Index rows, Index columns) const {
  const auto both = std::make_shared<std::pair<Matrix, std::shared_ptr<void>>>(
      *this, typed([&](auto& a) { return share(a.submatrix(row, column, rows, columns)); }, *this));
  Matrix view = *this;
  view.typed_ = {both, both->second.get()};
  return view;
}

Matrix Matrix::zeros(Index rows, Index columns) const {
  MatrixSpec resized = spec();
  resized.rows = rows;
  resized.columns = columns;
  return {*context_, precision_, resized};
}

Matrix Matrix::copy(Part part) const {
  Matrix other = zeros(rows(), columns());
  copy_to(part, other);
  return other;
}

void Matrix::copy_to(Part part, const Matrix& other) const {
  typed([&](auto& a, auto& b) { lacpy(*context_, part, a, b); }, *this, other);
}

void Matrix::edit_diagonal(const std::function<void(Index, Number&)>& visit) const {
  const auto walk = [&]<Scalar T>(TiledMatrix<T>& a) {
    for (Index k = 0; k < std::min(a.m, a.n); ++k) {
      if (!a.is_local(k / a.mb, k / a.nb)) continue;
      T& kept = a.tile(k / a.mb, k / a.nb)(k % a.mb, k % a.nb);
      Number entry = kept;
      visit(k, entry);
      kept = from_parts<T>(entry.real(), entry.imag());
    }
  };
  typed(walk, *this);
}

void Matrix::scale(Part part, double factor) const {
  edit(part, [&](const Block& block) {
    block.for_each([&](Index /*row*/, Index /*column*/, Number& entry) { entry *= factor; });
  });
}

void Matrix::for_each_block(Part part, const Visit& visit, bool store) const {
  std::vector<Number> memory(std::min(block_order, rows()) * std::min(block_order, columns()));
  const auto cut = [&](auto tile, Index row, Index column) {
    for (Index j = 0; j < tile.columns; j += block_order) {
      for (Index i = 0; i < tile.rows; i += block_order) {
        const Index height = std::min(block_order, tile.rows - i);
        const Index width = std::min(block_order, tile.columns - j);
        const Block copy{row + i, column + j, {memory.data(), height, width, height}};
        if (!copy.meets_diagonal() && !contains(part, copy.row, copy.column)) continue;
        visit_copy(block(tile, i, j, height, width), copy, visit, store);
      }
    }
  };
  const auto cut_tiles = [&](auto& a) {
    a.for_each_local(
        [&](Index i, Index j) { cut(a.tile(i, j), a.first_row(i), a.first_column(j)); });
  };
  typed(cut_tiles, *this);
}

}  // namespace furl::la::tool
