// The process's one context for calls of LAPACK.
#pragma once

#include <cmath>
#include <functional>
#include <optional>

#include <furl/la/tuning.hpp>

#include "drop_in/entry.hpp"

namespace furl::lapack {

/// Nothing if a call is worth serving whose least dimension is `order`.
std::optional<drop_in::Outcome> turn_away(bool has_right_arguments, Index order);

class Service {
 public:
  /// Calls `work`, unless another thread's call has the cores. `work` makes its matrices, and then
  /// calls begin(). Until then, a failure leaves the call to the real library.
  static drop_in::Outcome run(const drop_in::Entry& entry,
                              const std::function<void(Service&)>& work) noexcept;

  /// In the caller's memory. The first one decides the tile.
  template <Scalar T>
  TiledMatrix<T> matrix(la::Family family, T* entries, Index rows, Index columns, Index ld) {
    const double size = static_cast<double>(rows) * static_cast<double>(columns);
    if (tile_ == 0) tile_ = la::default_tile<T>(context_, family, std::llround(std::sqrt(size)));
    const Index span = size == 0 ? 0 : (columns - 1) * ld + rows;
    return {context_,
            {.rows = rows, .columns = columns, .tile_rows = tile_, .layout = Layout::lapack},
            std::span(entries, static_cast<std::size_t>(span)),
            ld};
  }

  Context& begin() {
    has_begun_ = true;
    return context_;
  }

 private:
  explicit Service(Context& context) : context_(context) {}

  Context& context_;
  Index tile_ = 0;
  bool has_begun_ = false;
};

}  // namespace furl::lapack
