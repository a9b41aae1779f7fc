// What the authors of a graph take for granted without saying so: that its extents are at least 1,
// and agree.
#pragma once

#include <vector>

#include "proof/model.hpp"

namespace furl::compiler {

struct Convention {
  Expr condition;
  std::vector<Expr> weaker{};  ///< Each follows from `condition`.

  /// Whether it relates two sizes.
  [[nodiscard]] bool is_agreement() const { return weaker.size() == 2; }
};

/// Those about `sizes` that the graph's facts leave room for, the most natural first. May throw
/// isl::exception.
std::vector<Convention> conventions_about(Model& model, const SizeSet& sizes);

std::vector<Expr> conditions_of(const std::vector<Convention>& conventions);

}  // namespace furl::compiler
