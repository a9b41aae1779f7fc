#include "algorithms/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include <furl/error.hpp>

#include "tuning/in_use.hpp"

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

// The matrices too, since views are made without a collective call.
void check_agreement(Context& context, const Call& call, const std::vector<Argument>& matrices) {
  std::vector<Option> all{{"the routine", std::as_bytes(std::span(call.routine))}};
  all.insert(all.end(), call.options.begin(), call.options.end());
  const std::size_t first_matrix = all.size();
  for (const Argument& a : matrices)
    all.emplace_back(a.name, std::as_bytes(std::span(a.description)));
  // As many for every routine, so that ranks which call different ones still combine them.
  constexpr std::size_t most_arguments = 12;
  std::array<Index, 2 * most_arguments> extremes{};
  for (std::size_t i = 0; i < all.size(); ++i) {
    extremes.at(2 * i) = all[i].hash;
    extremes.at(2 * i + 1) = ~all[i].hash;
  }
  context.all_reduce(extremes, Reduction::max);
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (extremes.at(2 * i) == ~extremes.at(2 * i + 1)) continue;
    throw Error(fmt::format("{}: {}{} is not the same on every rank", call.routine,
                            i < first_matrix ? "" : "matrix ", all[i].name));
  }
}

}  // namespace

Option::Option(std::string_view parameter, std::span<const std::byte> value)
    : name(parameter),
      hash(static_cast<Index>(std::hash<std::string_view>{}(
          {reinterpret_cast<const char*>(value.data()), value.size()}))) {}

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

void Require::system(const Argument& a, const Argument& b) const {
  square(a);
  same(rows(a), rows(b));
}

void Require::op_is_not(Op refused, Op op, bool is_complex) const {
  that(!is_complex || op != refused, fmt::format("op must be none or {} for complex entries",
                                                 refused == Op::adjoint ? "transpose" : "adjoint"));
}

void check_arguments(Context& context, const Call& call, std::initializer_list<Argument> read,
                     std::initializer_list<Argument> written,
                     const std::function<void(const Require&)>& checks) {
  const Require require(call.routine);
  std::vector<Argument> all(read);
  all.insert(all.end(), written);
  context.fail_together([&] {
    // Here a bad profile stops every rank, before any entry has changed.
    tuning::in_use();
    for (const Argument& a : all) {
      require.that(a.context == &context,
                   fmt::format("matrix {} belongs to another context", a.name));
    }
    if (checks) checks(require);
    for (const Argument& a : written) {
      for (const Argument& other : read) check_separate(require, other, a);
      for (const Argument* other = written.begin(); other != &a; ++other) {
        check_separate(require, *other, a);
      }
    }
  });
  if (context.ranks() > 1) check_agreement(context, call, all);
}

}  // namespace furl::la
