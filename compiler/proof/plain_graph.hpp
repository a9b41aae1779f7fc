// A graph with nothing left in it but formulas over numbered sizes: what proofs work on.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "syntax/ast.hpp"

namespace furl::compiler {

using Value = std::optional<std::int64_t>;  ///< Nothing stands for unknown.

/// An integer that is fixed when a graph starts: a global, a member of one, or C++ that reads only
/// globals.
struct Size {
  enum class Role {
    extent,    ///< It bounds a range of tasks, so more of it is more of the same graph.
    flag,      ///< A bool, or another with a few `choices`.
    setting,   ///< Anything else that the caller chooses: a root, a look-ahead, an enum.
    derived,   ///< A hidden global, whose `formula` is taken to stand.
    computed,  ///< Its value comes from C++ that furlc cannot run.
  };

  std::string name;  ///< As a formula writes it.
  Role role = Role::setting;
  std::optional<Expr> formula{};
  std::vector<std::int64_t> choices{};
  bool is_stride = false;    ///< An extent that is only a step, and so need not agree with others.
  std::int64_t divisor = 1;  ///< A constant by which a range of tasks divides it.
  std::optional<Expr> initial{};  ///< A default that the caller may well override.

  [[nodiscard]] bool is_cpp() const { return name.starts_with('"') || name.starts_with('%'); }
  /// Whether a graph is meant to work for any value of it. Of other sizes, only some may make
  /// sense.
  [[nodiscard]] bool is_arbitrary() const { return role == Role::extent || role == Role::flag; }
};

using Sizes = std::vector<Value>;  ///< A value for each of a graph's sizes.
using SizeSet = std::set<int>;

/// In `program`, lifted C++ has given way to its formula, and the C++ that is left depends on the
/// task. A name's `value` is its place: among `sizes` if its scope is global, or else among the
/// class's definitions, followed by the bracket indices that are in sight.
struct PlainGraph {
  Program program;
  std::vector<Size> sizes;
  /// What holds whenever the graph runs: its assumptions, and the laws of types and tiling.
  std::vector<Expr> facts;

  [[nodiscard]] Expr size(int index) const;
  /// -1 if there is none. A dot may stand for `->`.
  [[nodiscard]] int find_size(const std::string& name) const;
  /// `some`, and the sizes that facts tie to them.
  [[nodiscard]] SizeSet related(SizeSet some) const;
  /// The facts and defaults that bear on `some`.
  [[nodiscard]] std::vector<Expr> facts_about(const SizeSet& some) const;
};

/// `program` has been checked, without errors.
PlainGraph make_plain(const Program& program);

inline bool is_size(const Expr& expr) {
  return expr.kind == Expr::Kind::name && expr.scope == Scope::global;
}

SizeSet sizes_in(const PlainGraph& graph, const Expr& condition);

/// What some formulas depend on, also through locals and defaults.
class Reads {
 public:
  SizeSet sizes;
  std::optional<Location> opaque;  ///< Of C++ that depends on the task.

  void add(const PlainGraph& graph, const TaskClass* task_class, const Expr& expr);
  void add(const PlainGraph& graph, const TaskClass& task_class, const BracketIndices& indices);

 private:
  std::set<const Definition*> seen_;
};

}  // namespace furl::compiler
