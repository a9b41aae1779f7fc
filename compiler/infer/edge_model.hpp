// The edges that leave one task class, as isl sets in which every name is a parameter.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/isl/affine.hpp"
#include "analysis/isl/from_isl.hpp"
#include "infer/awaiting.hpp"

namespace furl::compiler::infer {

/// For what a draft means, which is affine unless its numbers are huge.
inline isl::set required(const AffineScope::Set& set) {
  if (!set) throw TooIntricate{};
  return *set;
}

inline isl::id id_of(const IslContext& context, const std::string& name) {
  return isl::manage(isl_id_alloc(context.get().get(), name.c_str(), nullptr));
}

/// A parameter of isl: a variable, or else a size, which is a formula of the globals alone.
struct Symbol {
  std::string id;
  Expr meaning;
  /// Of a size that divides, dereferences or is C++, and that the sender has not evaluated yet.
  bool may_trap = false;
};

/// A parameter of the receiver, or a bracket index of its input.
struct Unknown {
  std::string id;
  Name name;
  int parameter = -1;
};

struct Edges {
  /// One point for each time that a receiver awaits a sender. Where the receiver's definitions are
  /// not affine, there may be more receivers than exist; what is sent to those is dropped.
  isl::set points;
  std::vector<Unknown> unknowns;  ///< Outermost first.
};

/// Where a condition holds, as far as its affine parts tell.
struct Estimate {
  isl::set surely;
  isl::set possibly;
  Location doubt{};  ///< A part that is not affine.
};

class EdgeModel {
 public:
  EdgeModel(const Program& program, const TaskClass& sender);

  /// Throws NotInvertible. A model serves one input.
  Edges edges_of(const Awaiting& awaiting);
  /// Of a formula in the sender's scope.
  Estimate estimate(const Expr& condition) { return estimate(sender_scope_, condition); }
  /// At least the senders that exist, under what is assumed of the sizes seen so far.
  isl::set senders();

  [[nodiscard]] const IslContext& context() const { return context_; }
  [[nodiscard]] const std::vector<Symbol>& symbols() const { return symbols_; }
  /// Gives drafts, whose names are the ids of symbols, the meaning that they have in JDF.
  [[nodiscard]] AffineScope draft_scope();

 private:
  AffineScope new_scope();
  std::string add_variable(const Name& name, Scope scope);
  isl::set define(const TaskClass& task_class, AffineScope& scope, Scope kind,
                  std::vector<Unknown>& parameters);
  isl::set values_of(const Definition& definition, AffineScope scope, const isl::pw_aff& variable);
  [[nodiscard]] isl::set possibly_among(const AffineScope& scope, const Expr& values,
                                        const isl::pw_aff& variable) const;
  [[nodiscard]] Estimate estimate(const AffineScope& scope, const Expr& condition) const;
  [[nodiscard]] Estimate chosen(const AffineScope& scope, const Awaiting& awaiting) const;
  void add_indices(const BracketIndices& indices, AffineScope& scope, Edges& edges);

  IslContext context_;
  const Program& program_;
  std::vector<Symbol> symbols_;
  AffineScope sender_scope_;
  std::vector<Unknown> sender_parameters_;
  isl::set senders_;
};

}  // namespace furl::compiler::infer
