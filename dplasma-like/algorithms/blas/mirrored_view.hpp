// Lets the graph of a general product serve a symmetric factor.
#pragma once

#include <string>

#include "algorithms/view.hpp"

namespace furl::la {

/// A View that may show, in place of each tile above its diagonal, the mirror image from below.
template <typename T>
class MirroredView : public View<T> {
 public:
  MirroredView(const View<T>& view, bool mirrors = false) : View<T>(view), mirrors_(mirrors) {}

  [[nodiscard]] int rank_of(Index i, Index j) const {
    return is_image(i, j) ? View<T>::rank_of(j, i) : View<T>::rank_of(i, j);
  }

  [[nodiscard]] auto& element(Index i, Index j) const {
    return is_image(i, j) ? View<T>::element(j, i) : View<T>::element(i, j);
  }

  [[nodiscard]] auto extent_of(Index i, Index j) const {
    return is_image(i, j) ? View<T>::extent_of(j, i) : View<T>::extent_of(i, j);
  }

  [[nodiscard]] Index next_local(int dimension, Index i) const {
    return mirrors_ ? i : View<T>::next_local(dimension, i);
  }

  [[nodiscard]] std::string describe() const {
    return View<T>::describe() + (mirrors_ ? ", mirrored" : "");
  }

 private:
  [[nodiscard]] bool is_image(Index i, Index j) const { return mirrors_ && i < j; }

  bool mirrors_;
};

}  // namespace furl::la
