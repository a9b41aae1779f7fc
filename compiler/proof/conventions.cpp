#include "proof/conventions.hpp"

#include <algorithm>

#include "analysis/expression.hpp"

namespace furl::compiler {
namespace {

bool is_for_parsec(const Program& program) {
  return program.assumptions.empty() &&
         std::ranges::all_of(program.globals, [](const Global& global) {
           return global.dimensions == 0 || global.untyped;
         });
}

/// isl cannot tell what room `%assume N == 1 << L` leaves, so only one of those agrees with others.
void drop_tied(Model& model, std::vector<Expr>& extents) {
  for (const Expr& fact : model.graph().facts) {
    if (!depends_on_product(model, model.where(fact))) continue;
    const SizeSet tied = sizes_in(model.graph(), fact);
    int seen = 0;
    std::erase_if(extents, [&](const Expr& extent) {
      return tied.contains(static_cast<int>(extent.value)) && ++seen > 1;
    });
  }
}

}  // namespace

std::vector<Convention> conventions_about(Model& model, const SizeSet& sizes) {
  using enum Operator;
  const PlainGraph& graph = model.graph();
  isl::set room = model.known(sizes);
  const auto narrow = [&](const Expr& condition) {
    const isl::set rest = room.intersect(model.where(condition));
    if (!rest.is_empty()) room = rest;
    return !rest.is_empty();
  };

  std::vector<Convention> conventions;
  std::vector<Expr> extents;
  for (const int index : graph.related(sizes)) {
    const Expr size = graph.size(index);
    const Convention positive{binary(size, greater_equal, number(1)),
                              {binary(size, greater_equal, number(0))}};
    const Size::Role role = graph.sizes[index].role;
    if (role == Size::Role::extent && narrow(positive.condition)) {
      conventions.push_back(positive);
      if (!graph.sizes[index].is_stride) extents.push_back(size);
    } else if (role == Size::Role::setting && narrow(positive.weaker[0])) {
      conventions.push_back({positive.weaker[0]});
    }
  }
  // A file that PaRSEC also compiles has no way to say that what it halves is even.
  for (const Expr& extent : is_for_parsec(graph.program) ? extents : std::vector<Expr>()) {
    const std::int64_t divisor = graph.sizes[extent.value].divisor;
    const Expr divides = binary(binary(extent, remainder, number(divisor)), equal, number(0));
    if (divisor > 1 && narrow(divides)) conventions.push_back({divides});
  }
  // After `%assume M == 2*N - 1`, it would be no agreement to make both 1.
  constexpr int large = 8;
  for (const Expr& extent : extents) narrow(binary(extent, greater_equal, number(large)));
  drop_tied(model, extents);
  constexpr std::size_t most_partners = 6;  // A few suffice to make them all equal.
  for (std::size_t b = 0; b < extents.size(); ++b) {
    for (std::size_t a = 0; a < std::min(b, most_partners); ++a) {
      const auto compare = [&](Operator op) { return binary(extents[a], op, extents[b]); };
      if (!narrow(compare(equal))) continue;
      conventions.push_back({compare(equal), {compare(less_equal), compare(greater_equal)}});
    }
  }
  return conventions;
}

std::vector<Expr> conditions_of(const std::vector<Convention>& conventions) {
  std::vector<Expr> conditions;
  conditions.reserve(conventions.size());
  for (const Convention& convention : conventions) conditions.push_back(convention.condition);
  return conditions;
}

}  // namespace furl::compiler
