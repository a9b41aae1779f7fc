#include "loops/priority.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/expression.hpp"
#include "analysis/jdf_text.hpp"
#include "loops/fresh_names.hpp"

namespace furl::compiler::loops {
namespace {

// With less, the next panel waits for all of this step; with more, tasks only pile up.
constexpr std::int64_t steps_ahead = 2;

constexpr const char* urgency_function = R"(
// The priority of work on a tile that gets its final value at step `last` of the outermost loop.
// The tiles that the next few steps finish come first, and the rest is `postponed`.
static furl::Index {}(furl::Index last, furl::Index postponed, furl::Index place) {{
  constexpr furl::Index weight = 1 << 16;
  return -(((last < postponed ? last : postponed) * weight + last) * weight + place);
}}
)";

/// Null unless one loop encloses every call.
const Nest::Level* outermost_loop(const std::vector<Statement>& statements) {
  const Nest::Level* found = nullptr;
  for (const Statement& statement : statements) {
    if (statement.call == nullptr) continue;
    const auto loop = std::ranges::find_if(statement.call->levels, &Nest::Level::is_loop);
    if (loop == statement.call->levels.end()) return nullptr;
    if (found != nullptr && found->place != loop->place) return nullptr;
    found = &*loop;
  }
  return found;
}

/// The outermost variable of the call that last writes a task's own tile.
Expr last_step(const Statement& statement, const std::vector<Statement>& all, NestModel& model) {
  const Use& home = statement.uses[statement.home];
  std::optional<isl::map> steps;
  for (const Statement& writer : all) {
    for (const Use& use : writer.uses) {
      if (use.collection != home.collection || use.returns.is_empty()) continue;
      const isl::map step = model.values(use.returns, writer.variables,
                                         {name_in(Scope::local, writer.variables[0])}, "step");
      const isl::map part = home.tiles.apply_range(use.tiles.reverse().apply_range(step));
      steps = steps ? steps->unite(part) : part;
    }
  }
  return model.sweep(steps->coalesce(), statement.tasks, statement.variables, {"last"}).values[0];
}

/// How far `value` is from the start of the loop.
Expr progress(const Expr& value, const Nest::Level& loop) {
  if (loop.step < 0) return binary(loop.first, Operator::subtract, value);
  return formula_text(loop.first) == "0" ? value : binary(value, Operator::subtract, loop.first);
}

Expr priority_of(const Statement& statement, const Expr& last, const Nest::Level& loop,
                 const std::string& urgency, const std::string& ahead) {
  const Expr step = progress(name_in(Scope::local, statement.variables[0]), loop);
  // Tiles nearer to the corner at which the loop starts are needed sooner.
  Expr place = *chain(statement.uses[statement.home].indices, Operator::add);
  if (loop.step < 0) place = node(Expr::Kind::negate, {place});
  Expr priority = node(Expr::Kind::code, {});
  priority.text =
      fmt::format(" return {}({}, {} + {}, {}); ", urgency, formula_text(progress(last, loop)),
                  formula_text(step), ahead, formula_text(place));
  // Subtracting a negative constant would be a decrement in C++.
  for (std::size_t at = 0; (at = priority.text.find("--", at)) != std::string::npos;) {
    priority.text.insert(++at, " ");
  }
  return priority;
}

/// Nothing if looking ahead would gain nothing, or the formulas would be unwieldy.
std::vector<Expr> last_steps(const std::vector<Statement>& statements, NestModel& model) {
  constexpr int most_nodes = 20;
  std::vector<Expr> steps;
  bool differs_within_step = false;
  for (const Statement& statement : statements) {
    if (statement.call == nullptr) continue;
    const auto step = model.if_easy([&] { return last_step(statement, statements, model); });
    if (!step || size_of(*step) > most_nodes) return {};
    steps.push_back(*step);
    for (std::size_t i = 1; i < statement.variables.size(); ++i) {
      differs_within_step |= mentions(steps.back(), statement.variables[i]);
    }
  }
  return differs_within_step ? steps : std::vector<Expr>();
}

}  // namespace

void add_priorities(const Nest& nest, const Dataflow& dataflow, NestModel& model,
                    Program& program) {
  const Nest::Level* const loop = outermost_loop(dataflow.statements);
  if (loop == nullptr) return;
  const std::vector<Expr> steps = last_steps(dataflow.statements, model);
  if (steps.empty()) return;

  FreshNames names(nest, program);
  const std::string urgency = names.take("urgency");
  program.prologue->text += fmt::format(urgency_function, urgency);
  Global& ahead = program.globals.emplace_back();
  ahead.name.text = names.take("ahead");
  ahead.initial = number(steps_ahead * std::abs(loop->step));
  for (std::size_t i = 0; i < steps.size(); ++i) {
    program.classes[i].priority =
        priority_of(dataflow.statements[i], steps[i], *loop, urgency, ahead.name.text);
  }
}

}  // namespace furl::compiler::loops
