#include "compat/layout.hpp"

#include <algorithm>
#include <cstring>
#include <span>

namespace furl::compat {

void Layout::add(Index start, Index size) {
  if (size == 0) return;
  if (!pieces.empty() && pieces.back().start + pieces.back().size == start) {
    pieces.back().size += size;
  } else {
    pieces.push_back({start, size});
  }
  size_bytes += size;
  end_bytes = std::max(end_bytes, start + size);
}

void Layout::add(const Layout& other, Index start, Index count) {
  if (other.pieces.size() == 1 && other.size_bytes == other.extent) {
    return add(start + other.pieces[0].start, count * other.size_bytes);
  }
  for (Index i = 0; i < count; ++i) {
    for (const Piece& piece : other.pieces) add(start + i * other.extent + piece.start, piece.size);
  }
}

void copy_bytes(const View& from, const View& to) {
  using Piece = Layout::Piece;
  const auto pieces_of = [](const View& view, const Piece& whole) {
    return view.layout != nullptr ? std::span(view.layout->pieces) : std::span(&whole, 1);
  };
  const Piece whole_source{0, from.size_bytes};
  const Piece whole_target{0, to.size_bytes};
  auto target = pieces_of(to, whole_target).begin();
  Index filled = 0;
  for (const Piece& piece : pieces_of(from, whole_source)) {
    for (Index taken = 0; taken < piece.size;) {
      const Index size = std::min(piece.size - taken, target->size - filled);
      std::memmove(to.data + target->start + filled, from.data + piece.start + taken, size);
      taken += size;
      filled += size;
      if (filled < target->size) continue;
      ++target;
      filled = 0;
    }
  }
}

}  // namespace furl::compat
