#include "algorithms/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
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

std::string like(const Dimension& wanted, const Dimension& found) {
  if (wanted.noun == found.noun) return fmt::format("as {} does", wanted.matrix);
  return fmt::format("to match the {} of {}", wanted.noun, wanted.matrix);
}

void check_separate(const Require& require, const Argument& a, const Argument& written) {
  require.that(a.spec != written.spec && !overlap(a, written),
               fmt::format("matrix {} shares memory with {}", written.name, a.name));
}

}  // namespace

Dimension rows(const Argument& a, Op op) {
  if (op != Op::none) return {a.name, "columns", a.spec->columns, a.spec->tile_columns};
  return {a.name, "rows", a.spec->rows, a.spec->tile_rows};
}

Dimension columns(const Argument& a, Op op) {
  return rows(a, op == Op::none ? Op::transpose : Op::none);
}

void Require::that(bool condition, std::string_view complaint) const {
  if (!condition) throw Error(fmt::format("{}: {}", routine_, complaint));
}

void Require::square_tiles(const Argument& a) const {
  that(a.spec->tile_rows == a.spec->tile_columns,
       fmt::format("matrix {} must have square tiles, but they are {} x {}", a.name,
                   a.spec->tile_rows, a.spec->tile_columns));
}

void Require::square(const Argument& a) const {
  that(a.spec->rows == a.spec->columns, fmt::format("matrix {} must be square, but is {} x {}",
                                                    a.name, a.spec->rows, a.spec->columns));
  square_tiles(a);
}

void Require::same_size(const Dimension& wanted, const Dimension& found) const {
  that(found.size == wanted.size,
       fmt::format("matrix {} must have {} {}, {}, but has {}", found.matrix, wanted.size,
                   found.noun, like(wanted, found), found.size));
}

void Require::same(const Dimension& wanted, const Dimension& found) const {
  same_size(wanted, found);
  that(found.tile == wanted.tile,
       fmt::format("matrix {} must have tiles of {} {}, {}, but they have {}", found.matrix,
                   wanted.tile, found.noun, like(wanted, found), found.tile));
}

void Require::op_is_not(Op refused, Op op, bool is_complex) const {
  that(!is_complex || op != refused, fmt::format("op must be none or {} for complex entries",
                                                 refused == Op::adjoint ? "transpose" : "adjoint"));
}

void check_arguments(Context& context, std::string_view routine,
                     std::initializer_list<Argument> read, std::initializer_list<Argument> written,
                     const std::function<void(const Require&)>& checks) {
  const Require require(routine);
  context.fail_together([&] {
    for (const auto& arguments : {read, written}) {
      for (const Argument& a : arguments) {
        require.that(a.context == &context,
                     fmt::format("matrix {} belongs to another context", a.name));
      }
    }
    if (checks) checks(require);
    for (const Argument& a : written) {
      for (const Argument& other : read) check_separate(require, other, a);
      for (const Argument* other = written.begin(); other != &a; ++other) {
        check_separate(require, *other, a);
      }
    }
  });
}

}  // namespace furl::la
