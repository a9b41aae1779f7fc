#include "loops/statements.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/expression.hpp"
#include "analysis/jdf_text.hpp"

namespace furl::compiler::loops {
namespace {

// Any sum wraps around for some sizes. It counts as a hazard if these do it.
constexpr std::int64_t greatest_size = 1 << 20;

/// " when i == k", or nothing if `some` is all of `all`.
std::string when(NestModel& model, const isl::set& some, const isl::set& all,
                 const Names& variables) {
  const std::optional<Expr> condition = model.guard(some, all, variables);
  return condition ? " when " + formula_text(*condition) : "";
}

void check_limit(const Nest::Limit& limit, NestModel& model) {
  Nest::Levels beyond = limit.levels;
  beyond.push_back({opposite(limit.condition)});
  const isl::set wraps = model.points(beyond, "limit");
  if (wraps.intersect_params(model.sizes_within(greatest_size)).is_empty()) return;
  throw Nest::Refusal{limit.location,
                      fmt::format("this wraps around in '{}'{}; use furl::Index", limit.type,
                                  when(model, wraps, model.points(limit.levels, "limit"),
                                       variables_of(limit.levels)))};
}

void check_loops_end(const Nest::Levels& levels, NestModel& model) {
  for (auto level = levels.begin(); level != levels.end(); ++level) {
    if (!level->is_loop()) continue;
    const isl::set points = model.points({levels.begin(), level + 1}, "loop");
    if (isl_set_is_bounded(points.get()) == isl_bool_false) {
      throw Nest::Refusal{level->location,
                          "for some values of the parameters, this loop has no end"};
    }
  }
}

/// The place of an earlier use that is always of the same tile, or else the next place.
int place_for(const Use& use, const Statement& statement) {
  const auto same = std::ranges::find_if(statement.uses, [&](const Use& earlier) {
    return earlier.collection == use.collection && earlier.tiles.is_equal(use.tiles);
  });
  return static_cast<int>(same - statement.uses.begin());
}

void add_use(const Nest::Argument& tile, Statement& statement, NestModel& model) {
  const isl::set none = isl::set::empty(statement.tasks.space());
  const isl::map tiles = model.values(statement.tasks, statement.variables, tile.indices,
                                      fmt::format("tiles{}", tile.collection));
  const Use use{
      tile.collection, tile.indices, tile.is_written, tile.name, tile.location, tiles, none, none};
  const int place = place_for(use, statement);
  if (place == std::ssize(statement.uses)) statement.uses.push_back(use);
  statement.uses[place].is_written |= use.is_written;
  statement.use_of_argument.push_back(place);
}

// Two flows would be two copies, where the sequential call sees its own writes through both.
void check_aliases(const Statement& statement, NestModel& model) {
  for (auto later = statement.uses.begin(); later != statement.uses.end(); ++later) {
    for (auto earlier = statement.uses.begin(); earlier != later; ++earlier) {
      if (earlier->collection != later->collection) continue;
      if (!earlier->is_written && !later->is_written) continue;
      const isl::set same = earlier->tiles.intersect(later->tiles).domain();
      if (same.is_empty()) continue;
      throw Nest::Refusal{later->location,
                          fmt::format("the call gets this tile twice{}, and writes it; give that "
                                      "case a call of its own with 'if'",
                                      when(model, same, statement.tasks, statement.variables))};
    }
  }
}

/// Of the written tiles, the one that changes with the innermost loops. That spreads the tasks over
/// the ranks, and leaves the travelling to the tile that they share.
int home_of(const Statement& statement) {
  const auto merit = [&](const Use& use) {
    std::vector<bool> merits;
    for (const std::string& name : statement.variables) {
      const auto has_it = [&](const Expr& index) { return mentions(index, name); };
      merits.insert(merits.begin(), std::ranges::any_of(use.indices, has_it));
    }
    merits.insert(merits.begin(), use.is_written);
    return merits;
  };
  return static_cast<int>(std::ranges::max_element(statement.uses, {}, merit) -
                          statement.uses.begin());
}

Statement statement_of(const Nest::Call& call, NestModel& model) {
  Statement statement{&call, call.location, variables_of(call.levels),
                      model.points(call.levels, fmt::format("call{}", call.place))};
  for (const Nest::Argument& argument : call.arguments) {
    if (argument.is_tile()) {
      add_use(argument, statement, model);
    } else {
      statement.use_of_argument.push_back(-1);
    }
  }
  check_aliases(statement, model);
  statement.home = home_of(statement);
  return statement;
}

}  // namespace

std::vector<Statement> statements_of(const Nest& nest, NestModel& model) {
  for (const Nest::Limit& limit : nest.limits) {
    attempt(model, limit.location, [&] { check_limit(limit, model); });
  }
  std::vector<Statement> statements;
  for (const Nest::Call& call : nest.calls) {
    attempt(model, call.location, [&] {
      check_loops_end(call.levels, model);
      const Statement statement = statement_of(call, model);
      if (!statement.tasks.is_empty()) statements.push_back(statement);
    });
  }
  if (statements.empty()) {
    throw Nest::Refusal{nest.calls.at(0).location, "neither this call nor any other is ever made"};
  }
  return statements;
}

}  // namespace furl::compiler::loops
