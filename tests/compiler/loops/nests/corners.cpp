// The corners of C++ that a body has to keep, and kernels that stand in the file itself.
#include "corners.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#define TWICE(x) (2 * (x))

namespace shapes {

using Bits = std::uint64_t;
using Tile = furl::Tile<Bits>;
using ConstTile = furl::Tile<const Bits>;

constexpr int prime = 1000003;

namespace {

void stir(Tile x, Bits with) { *x = *x * prime + with; }

// Each overload leaves a different mark.
void mark(Tile x, int index) { stir(x, 4L * index); }
[[maybe_unused]] void mark(Tile x, long index) { stir(x, 4 * index + 1); }

void spell(Tile END, const std::string& text) {
  for (const char c : text + "%} \t" + R"x(%}
END
)x") {
    stir(END, c);
  }
}

}  // namespace

// It reads what it has written if it is given one tile twice.
[[nodiscard]] bool combine(ConstTile from, const Tile& to, Bits salt = 5) {
  stir(to, salt);
  stir(to, *from);
  return true;
}

template <int Turns>
void exchange(Tile A, Tile READ) {
  for (int turn = 0; turn < Turns; ++turn) stir(A, *READ), stir(READ, *A);
}

void corners(furl::Vector<Bits>& A, furl::Vector<Bits>& B, furl::Collection<Bits, 3>& cube,
             std::size_t count, const Options& options, Direction RW,
             const std::vector<double>& weights, bool /*unused*/) {
  const int blocks = (options.size + options.block - 1) / options.block;
  if (options.size < 2) return;
  const double h = 0.1 / options.size;
  constexpr int turns = 3;
  spell(cube(1, 1, 3), "%}\nEND\n\"é\"");
  for (std::size_t i = count; i > 0; --i) stir(A(furl::Index(i - 1)), i * 0x9E3779B97F4A7C15);
  for (int i = 0; i != A.nt; i = i + 1) {
    if (i == 1 || !(i < TWICE(blocks))) continue;
    using Small = unsigned;
    const Small hash = i * 2654435761U;
    const auto tile = A(i);
    mark(tile, i);
    stir(tile, hash + static_cast<Bits>(1e6 * std::sqrt(h * weights[i])));
    (void)combine(tile, A.tile(i));
  }
  for (int j = std::min({9, options.size, 7}); j >= 0; j -= 1) {
    if (RW == Direction::up && j != 2) {
      exchange<turns>(B(2), B(j));
    } else if ((j & 1) == 0) {
      (void)combine(B(8), cube(0, j >> 1, (j - 5) / -4 + 1), j);
    }
  }
}

}  // namespace shapes
