#include "operand.hpp"

#include <fmt/core.h>

#include <cstdio>

#include <furl/error.hpp>

#include "asymmetry.hpp"
#include "progress_line.hpp"

namespace furl::la::tool {
namespace {

bool has_entries_outside(const View& a) {
  Index found = 0;
  a.matrix.read(mirrored(a.part), [&](const Block& block) {
    block.for_each([&](Index row, Index column, Number entry) {
      if (!contains(a.part, row, column) && entry != 0.0) found = 1;
    });
  });
  a.matrix.context().all_reduce(std::span(&found, 1), Reduction::max);
  return found != 0;
}

}  // namespace

Operand::Operand(Context& context, const Options& options, std::optional<std::string> path,
                 std::uint64_t seed)
    : context_(&context), options_(&options), path_(std::move(path)), seed_(seed) {
  if (path_) file_.emplace(context, *path_);
}

FileShape Operand::file_shape(const Shape& shape) const {
  return {shape, *path_, file_->rows(), file_->columns()};
}

View Operand::make(char precision, const MatrixSpec& spec, Kind kind) {
  kind_ = kind;
  const ProgressLine progress(*context_, file_ ? "reading" : "generating");
  if (!file_ || kept_) {
    View a = view_of({*context_, precision, spec});
    restore(a);
    return a;
  }
  View a = view_of({*context_, precision, spec, *file_});
  require_kind(a);
  if (options_->check || options_->runs > 1) kept_ = a.matrix.copy(a.part);
  return a;
}

void Operand::restore(const View& a) const {
  if (file_) {
    kept_->copy_to(a.part, a);
  } else {
    generate(a);
  }
}

View Operand::view_of(const Matrix& matrix) const {
  if (kind_ < Kind::triangular) return matrix;
  View a(matrix, part_of(options_->uplo.value_or(Uplo::lower)), options_->diag);
  if (kind_ == Kind::symmetric) a.symmetry = Symmetry::symmetric;
  if (kind_ > Kind::symmetric) a.symmetry = Symmetry::hermitian;
  return a;
}

// By Wigner's law the eigenvalues of the random part stay near or within 0.82 sqrt(n), far from
// the shift. The usual shift, n, would let a check in single precision pass with that part ignored.
void Operand::generate(const View& a) const {
  const double shift = 2 * std::sqrt(static_cast<double>(std::min(a.rows(), a.columns()))) + 2;
  const bool square = a.rows() == a.columns();
  const bool hermitian = kind_ > Kind::symmetric || (kind_ == Kind::triangular && square);
  const auto fill = [&]<Scalar T>(TiledMatrix<T>& stored) {
    if (kind_ == Kind::ones) return laset(*context_, Part::all, 1, 1, stored);
    if (!hermitian) return generate_random(*context_, seed_, stored);
    generate_hermitian(*context_, a.part, seed_, 0, stored);
  };
  typed(fill, a);
  if (kind_ == Kind::dominant || kind_ == Kind::triangular || kind_ == Kind::positive_definite) {
    a.matrix.edit_diagonal([&](Index /*k*/, Number& entry) { entry += shift; });
  }
  if (kind_ == Kind::triangular) a.matrix.scale(a.part, 2 / shift);
}

// Naming a triangle says that the other one means nothing, as it does to LAPACK.
void Operand::require_kind(const View& a) const {
  const std::string remedy = ". To use one triangle only, name it with --uplo";
  if (kind_ == Kind::triangular && !options_->uplo && has_entries_outside(a)) {
    throw Error(*path_ + " is not lower triangular" + remedy);
  }
  const auto asymmetry = a.symmetry ? find_asymmetry(a) : std::nullopt;
  if (!asymmetry) return;
  const bool hermitian =
      a.symmetry == Symmetry::hermitian && tool::is_complex(a.matrix.precision());
  const std::string fact =
      fmt::format("{} is not {}: {}", *path_, hermitian ? "Hermitian" : "symmetric", *asymmetry);
  if (!options_->uplo) throw Error(fact + remedy);
  if (context_->rank() != 0) return;
  std::fprintf(stderr, "furl-la: warning: %s. Only its %s triangle is used\n", fact.c_str(),
               a.part == Part::lower ? "lower" : "upper");
}

}  // namespace furl::la::tool
