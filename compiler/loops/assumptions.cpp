#include "loops/assumptions.hpp"

#include <algorithm>

#include "analysis/expression.hpp"
#include "analysis/jdf_text.hpp"

namespace furl::compiler::loops {
namespace {

constexpr int most_nodes = 11;

void assume(const Expr& condition, std::vector<Assumption>& all) {
  const std::string text = formula_text(condition);
  if (std::ranges::count(all, text, &Assumption::text) == 0) all.push_back({condition, text});
}

Expr extent_of(const Nest::Parameter& collection, std::size_t dimension) {
  Expr extent = name_in(Scope::global, collection.name);
  extent.members = collection.extents[dimension];
  return extent;
}

/// The sizes with which some task has `is_outside`. `known` are those that there can be.
isl::set sizes_that_stray(const Statement& statement, const Use& use, const Expr& is_outside,
                          const isl::set& known, NestModel& model) {
  Nest::Levels levels = statement.call->levels;
  levels.push_back({is_outside});
  const isl::set sizes = model.points(levels, "outside").params().intersect(known).coalesce();
  if (statement.tasks.params().intersect(known).is_subset(sizes)) {
    throw Nest::Refusal{use.location,
                        "whatever the sizes, the loops reach a tile here that is "
                        "outside its collection"};
  }
  return sizes;
}

/// The sizes for which one index of a collection is always within its bounds.
void assume_inside(const Nest& nest, int collection, std::size_t dimension,
                   const std::vector<Statement>& statements, NestModel& model,
                   std::vector<Assumption>& all) {
  const Expr extent = extent_of(nest.parameters[collection], dimension);
  const isl::set known = model.facts().intersect(
      model.sizes_where(binary(extent, Operator::greater_equal, number(0))));
  for (const bool is_upper : {false, true}) {
    isl::set allowed = known;
    for (const Statement& statement : statements) {
      for (const Use& use : statement.uses) {
        if (use.collection != collection) continue;
        const Expr& index = use.indices[dimension];
        const Expr is_outside = is_upper ? binary(index, Operator::greater_equal, extent)
                                         : binary(index, Operator::less, number(0));
        allowed =
            allowed.subtract(sizes_that_stray(statement, use, is_outside, known, model)).coalesce();
      }
    }
    // A long condition would slow every proof down, and the runtime reports the tile anyway.
    for (const Expr& condition : model.conditions(allowed, known, {})) {
      if (is_binary(condition, Operator::logical_or) || size_of(condition) > most_nodes) continue;
      assume(condition, all);
    }
  }
}

}  // namespace

std::vector<Assumption> assumptions_of(const Nest& nest, const std::vector<Statement>& statements,
                                       NestModel& model) {
  std::vector<Assumption> all;
  for (const Expr& size : nest.unsigned_sizes) {
    assume(binary(size, Operator::greater_equal, number(0)), all);
  }
  for (const Expr& size : nest.boolean_sizes) assume(is_zero_or_one(size), all);
  for (int i = 0; i < std::ssize(nest.parameters); ++i) {
    for (std::size_t dimension = 0; dimension < nest.parameters[i].extents.size(); ++dimension) {
      attempt(model, statements[0].location,
              [&] { assume_inside(nest, i, dimension, statements, model, all); });
    }
  }
  return all;
}

}  // namespace furl::compiler::loops
