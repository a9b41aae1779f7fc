// Formulas as isl sees them. Every name, bound or free, is an isl parameter.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "analysis/isl/isl_context.hpp"
#include "syntax/ast.hpp"

namespace furl::compiler {

/// Translates the formulas of one scope. What is not affine gives nothing, unless it depends on no
/// bound name: then it is a parameter of its own, named by its C++ text.
class AffineScope {
 public:
  using Value = std::optional<isl::pw_aff>;
  using Set = std::optional<isl::set>;
  using Spell = std::function<std::string(const Expr&)>;

  enum class Use {
    /// The result becomes code, and must be what the C++ compiler would have made of the formula.
    loops,
    /// It becomes formulas that the runtime compares with the inputs, so lifted C++ may be trusted.
    outputs,
    /// It is never run: nothing traps, and sizes are taken apart as far as they are affine.
    proofs,
  };

  AffineScope(const IslContext& context, const Program& program, Spell spell,
              Use use = Use::outputs);

  /// `value` is empty for a name whose value is not affine.
  void bind(const std::string& name, const Value& value) { bound_.insert_or_assign(name, value); }

  [[nodiscard]] Value value(const Expr& expr) const;
  /// If the expression is `e % c`, then `e / c`.
  [[nodiscard]] Value quotient_of(const Expr& expr) const;
  /// Where the expression is not zero.
  [[nodiscard]] Set condition(const Expr& expr) const;
  /// Where `variable` is among `values`, a range or a single value.
  [[nodiscard]] Set contains(const Expr& values, const isl::pw_aff& variable) const;
  /// Where a range or a single value is not empty.
  [[nodiscard]] Set is_not_empty(const Expr& values) const;
  /// isl evaluates its parameters in any order and outside any guard, so such an expression must
  /// not become one where a guard protects it.
  [[nodiscard]] bool may_trap(const Expr& expr) const;

 private:
  [[nodiscard]] bool is_free(const Expr& expr) const;
  [[nodiscard]] bool stays_whole(const Expr& expr) const;
  [[nodiscard]] const Expr& plain(const Expr& expr) const;
  [[nodiscard]] Value structure(const Expr& expr) const;
  [[nodiscard]] Value arithmetic(const Expr& expr) const;
  [[nodiscard]] Set logic(const Expr& expr) const;
  [[nodiscard]] std::optional<long> step_of(const Expr& range) const;

  const IslContext& context_;
  const Program& program_;
  Spell spell_;
  Use use_;
  std::map<std::string, Value> bound_;
};

}  // namespace furl::compiler
