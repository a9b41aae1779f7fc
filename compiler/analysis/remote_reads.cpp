// A task can read a collection only where it runs. This warns where the text does not show that.
#include <algorithm>

#include <fmt/core.h>

#include "analysis/declarations.hpp"
#include "analysis/jdf_text.hpp"
#include "analysis/passes.hpp"
#include "analysis/tree.hpp"

namespace furl::compiler {
namespace {

bool same(const Expr& a, const Expr& b) { return formula_text(a) == formula_text(b); }

/// Whether `guard` says in so many words that `a` equals `b`.
bool equates(const Expr& guard, const Expr& a, const Expr& b) {
  if (guard.kind != Expr::Kind::binary) return false;
  const Expr& left = guard.operands[0];
  const Expr& right = guard.operands[1];
  if (guard.op == Operator::logical_and) return equates(left, a, b) || equates(right, a, b);
  return guard.op == Operator::equal &&
         ((same(left, a) && same(right, b)) || (same(left, b) && same(right, a)));
}

/// Whether `guard` makes `index` zero, as `k == 0` does for `k % P`, `k / 2` or `2 * k`.
bool makes_zero(const Expr& guard, const Expr& index) {
  if (same(index, Expr{}) || equates(guard, index, Expr{})) return true;
  if (index.kind != Expr::Kind::binary || index.op > Operator::remainder) return false;
  return makes_zero(guard, index.operands[0]) ||
         (index.op == Operator::multiply && makes_zero(guard, index.operands[1]));
}

/// The end of the chain of `aligned` properties that starts at a global.
int alignment_of(int global, const Program& program) {
  for (std::size_t steps = 0; steps < program.globals.size(); ++steps) {
    const Property* aligned = find_property(program.globals[global].properties, "aligned");
    const int next = aligned == nullptr ? -1 : index_of(program.globals, aligned->value.text);
    if (next < 0) break;
    global = next;
  }
  return global;
}

bool is_plainly_local(const Endpoint& read, const Expr* guard, const Endpoint& affinity,
                      const Program& program) {
  const auto agree = [&](const Expr& a, const Expr& b) {
    if (same(a, b)) return true;
    return guard != nullptr &&
           (equates(*guard, a, b) || (makes_zero(*guard, a) && makes_zero(*guard, b)));
  };
  return alignment_of(read.target, program) == alignment_of(affinity.target, program) &&
         std::equal(read.arguments.begin(), read.arguments.end(), affinity.arguments.begin(),
                    affinity.arguments.end(), agree);
}

void check_flow(const Flow& flow, const Endpoint& affinity, const Program& program,
                Diagnostics& diagnostics) {
  for_each_endpoint(flow, [&](const Dependency& dependency, const Endpoint& endpoint) {
    if (!dependency.is_input || endpoint.kind != Endpoint::Kind::collection) return;
    const Property* warning = find_property(dependency.properties, "warning");
    if (warning != nullptr && word_of(warning->value) == "disable") return;
    const bool guarded = dependency.guard && &endpoint == &dependency.endpoint;
    if (is_plainly_local(endpoint, guarded ? &*dependency.guard : nullptr, affinity, program)) {
      return;
    }
    const bool aligned =
        alignment_of(endpoint.target, program) == alignment_of(affinity.target, program);
    diagnostics.warning(
        endpoint.location,
        fmt::format("this tile may be on another rank than the task, whose affinity is on line "
                    "{}; if it never is, {}",
                    affinity.location.line,
                    aligned ? "add [warning = disable] here"
                            : fmt::format("declare '{}' with [aligned = {}]", endpoint.name.text,
                                          affinity.name.text)));
  });
}

}  // namespace

void warn_of_remote_reads(const Program& program, Diagnostics& diagnostics) {
  if (diagnostics.has_errors()) return;
  for (const TaskClass& task_class : program.classes) {
    for (const Flow& flow : task_class.flows) {
      check_flow(flow, task_class.affinity, program, diagnostics);
    }
  }
}

}  // namespace furl::compiler
