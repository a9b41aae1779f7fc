#include "algorithms/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include <furl/error.hpp>

namespace furl::la {
namespace {

// Piece by piece, since two matrices may well be interleaved in one LAPACK array.
bool overlap(const Argument& a, const Argument& b) {
  using Bytes = Argument::Bytes;
  std::vector<Bytes> pieces;
  b.for_each_piece([&](Bytes piece) { pieces.push_back(piece); });
  std::ranges::sort(pieces, {}, &Bytes::begin);
  bool found = false;
  a.for_each_piece([&](Bytes piece) {
    const auto next = std::ranges::upper_bound(pieces, piece.begin, {}, &Bytes::end);
    found = found || (next != pieces.end() && next->begin < piece.end);
  });
  return found;
}

}  // namespace

void require_context(std::string_view routine, const Context& context, const Argument& a) {
  if (a.context != &context) {
    throw Error(fmt::format("{}: matrix {} belongs to another context", routine, a.name));
  }
}

void require_square(std::string_view routine, const Argument& a) {
  const MatrixSpec& spec = *a.spec;
  if (spec.rows != spec.columns) {
    throw Error(fmt::format("{}: matrix {} must be square, but is {} x {}", routine, a.name,
                            spec.rows, spec.columns));
  }
  if (spec.tile_rows != spec.tile_columns) {
    throw Error(fmt::format("{}: matrix {} must have square tiles, but they are {} x {}", routine,
                            a.name, spec.tile_rows, spec.tile_columns));
  }
}

void require_same_rows(std::string_view routine, const Argument& a, const Argument& b) {
  if (b.spec->rows != a.spec->rows) {
    throw Error(fmt::format("{}: matrix {} must have {} rows, as {} does, but has {}", routine,
                            b.name, a.spec->rows, a.name, b.spec->rows));
  }
  if (b.spec->tile_rows != a.spec->tile_rows) {
    throw Error(
        fmt::format("{}: matrix {} must have tiles of {} rows, as {} does, but they have {}",
                    routine, b.name, a.spec->tile_rows, a.name, b.spec->tile_rows));
  }
}

void require_separate(std::string_view routine, const Argument& a, const Argument& b) {
  if (a.spec == b.spec || overlap(a, b)) {
    throw Error(fmt::format("{}: matrix {} shares memory with {}", routine, b.name, a.name));
  }
}

}  // namespace furl::la
