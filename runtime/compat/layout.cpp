#include "compat/layout.hpp"

#include <algorithm>
#include <cstring>

namespace furl::compat {
namespace {

// Goes through the bytes of a view, item after item.
class Cursor {
 public:
  explicit Cursor(const View& view) : layout_(view.layout), rest_{0, view.size_bytes} {
    if (layout_ != nullptr) rest_ = layout_->pieces[0];
  }

  /// The bytes that come next in a row.
  [[nodiscard]] const Layout::Piece& rest() const { return rest_; }

  void skip(Index size) {
    rest_ = {rest_.start + size, rest_.size - size};
    if (rest_.size > 0 || layout_ == nullptr) return;
    if (++piece_ == layout_->pieces.size()) {
      piece_ = 0;
      item_start_ += layout_->extent;
    }
    rest_ = layout_->pieces[piece_];
    rest_.start += item_start_;
  }

 private:
  const Layout* layout_;
  Layout::Piece rest_;
  std::size_t piece_ = 0;
  Index item_start_ = 0;
};

// Calls `visit(place in from, place in to, size)` until `from` is used up.
template <typename Visit>
void pair_up(const View& from, const View& to, const Visit& visit) {
  Cursor source(from);
  Cursor target(to);
  for (Index left = from.size_bytes; left > 0;) {
    const Index size = std::min(source.rest().size, target.rest().size);
    visit(source.rest().start, target.rest().start, size);
    source.skip(size);
    target.skip(size);
    left -= size;
  }
}

}  // namespace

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
  pair_up(from, to, [&](Index source, Index target, Index size) {
    std::memmove(to.data + target, from.data + source, size);
  });
}

bool have_same_places(const View& one, const View& other) {
  bool same = true;
  pair_up(one, other, [&](Index first, Index second, Index /*size*/) { same &= first == second; });
  return same;
}

}  // namespace furl::compat
