// Finds loops and guards that visit each point of a set of edges once.
#pragma once

#include <vector>

#include "infer/edge_model.hpp"

namespace furl::compiler::infer {

/// One output, in drafts: formulas whose names are the ids of the model's symbols.
struct Sweep {
  /// A range or a value for each unknown. It mentions only earlier unknowns that have a range.
  std::vector<Expr> values;
  std::vector<Expr> conditions;
};

/// The names that a set may have.
struct Vocabulary {
  const IslContext& context;
  const std::vector<Symbol>& symbols;
  AffineScope drafts;  ///< Gives drafts the meaning that they have in JDF.
};

/// isl only proposes the formulas. Each is read back with JDF's own arithmetic and compared with
/// `edges`, so a result is exact. Throws NotInvertible, TooIntricate or isl::exception.
std::vector<Sweep> cover(const Vocabulary& names, const Edges& edges, const isl::set& senders);

/// The same in one sweep, however many points its conditions must leave out. `edges` is not empty.
Sweep cover_at_once(const Vocabulary& names, const Edges& edges, const isl::set& senders);

}  // namespace furl::compiler::infer
