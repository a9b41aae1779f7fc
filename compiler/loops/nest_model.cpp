#include "loops/nest_model.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/expression.hpp"
#include "analysis/jdf_text.hpp"
#include "infer/conditions.hpp"

namespace furl::compiler::loops {
namespace {

using infer::required;
using infer::Symbol;

// The count is meant to run out first, because it is the same on every machine.
constexpr unsigned long operations_per_step = 10'000'000;
constexpr double seconds_in_all = 60;

std::string variable_id(std::size_t place) { return fmt::format("#{:04}", place); }

isl::pw_aff affine(const AffineScope& scope, const Expr& formula) {
  const AffineScope::Value value = scope.value(formula);
  if (!value) throw TooIntricate{};
  return *value;
}

void resolve(std::vector<Expr>& drafts, const std::vector<Symbol>& symbols) {
  for (Expr& draft : drafts) {
    for_each_node(draft, [&](Expr& part) {
      if (part.kind != Expr::Kind::name) return;
      part = std::ranges::find(symbols, part.text, &Symbol::id)->meaning;
    });
  }
}

infer::Sweep resolved(infer::Sweep sweep, const std::vector<Symbol>& symbols) {
  resolve(sweep.values, symbols);
  resolve(sweep.conditions, symbols);
  return sweep;
}

}  // namespace

Names variables_of(const Nest::Levels& levels) {
  Names variables;
  for (const Nest::Level& level : levels) {
    if (level.is_loop()) variables.push_back(level.variable);
  }
  return variables;
}

Expr is_zero_or_one(const Expr& size) {
  return binary(binary(size, Operator::greater_equal, number(0)), Operator::logical_and,
                binary(size, Operator::less_equal, number(1)));
}

NestModel::NestModel(const Nest& nest) : context_(seconds_in_all), facts_(context_.universe()) {
  start_step();
  for (const Expr& size : nest.natural_sizes) {
    facts_ = facts_.intersect(sizes_where(binary(size, Operator::greater_equal, number(0))));
  }
  for (const Expr& size : nest.boolean_sizes) {
    facts_ = facts_.intersect(sizes_where(is_zero_or_one(size)));
  }
}

void NestModel::start_step() const { context_.allow(operations_per_step); }

AffineScope NestModel::scope(const Names& variables) {
  const auto spell = [this](const Expr& size) {
    std::string id = formula_text(size);
    if (std::ranges::count(sizes_, id, &Symbol::id) == 0) sizes_.push_back({id, size});
    return id;
  };
  AffineScope scope(context_, no_program_, spell, AffineScope::Use::proofs);
  for (std::size_t i = 0; i < variables.size(); ++i) {
    scope.bind(variables[i], context_.parameter(variable_id(i)));
  }
  return scope;
}

isl::multi_id NestModel::ids(const isl::space& space, std::size_t first) const {
  isl::id_list list(context_.get(), 0);
  for (int i = 0; i < isl_space_dim(space.get(), isl_dim_set); ++i) {
    list = list.add(infer::id_of(context_, variable_id(first + i)));
  }
  return isl::multi_id(isl::manage(isl_space_drop_all_params(space.copy())), list);
}

isl::set NestModel::sizes_where(const Expr& condition) {
  return required(scope({}).condition(condition));
}

isl::set NestModel::sizes_within(std::int64_t bound) {
  isl::set small = context_.universe();
  for (const Symbol& size : sizes_) {
    const isl::pw_aff value = context_.parameter(size.id);
    small = small.intersect(value.le_set(context_.constant(bound)))
                .intersect(value.ge_set(context_.constant(-bound)));
  }
  return small;
}

// A loop ends where its condition first fails, even if that would hold again later.
isl::set NestModel::iterations(const Nest::Level& loop, const Names& variables) {
  const AffineScope inner = scope(variables);
  const isl::space line = isl::space::unit(context_.get()).add_unnamed_tuple(1);
  const isl::multi_id counter = ids(line, variables.size() - 1);
  const isl::pw_aff gone =
      context_.parameter(variable_id(variables.size() - 1)).sub(affine(inner, loop.first));
  const isl::pw_aff zero = context_.constant(0);
  const isl::set steps = (loop.step > 0 ? gone.ge_set(zero) : gone.le_set(zero))
                             .intersect(gone.mod(std::abs(loop.step)).eq_set(zero));
  const isl::set holds = required(inner.condition(loop.condition));
  const isl::map onwards =
      isl::manage((loop.step > 0 ? isl_map_lex_le : isl_map_lex_ge)(line.copy()));
  const isl::set over = steps.subtract(holds).unbind_params(counter).apply(onwards).bind(counter);
  const isl::set held = steps.intersect(holds).coalesce();
  return held.intersect(facts_).is_disjoint(over) ? held : held.subtract(over).coalesce();
}

isl::set NestModel::points(const Nest::Levels& levels, const std::string& tuple) {
  isl::set points = facts_;
  Names variables;
  for (const Nest::Level& level : levels) {
    if (level.is_loop()) variables.push_back(level.variable);
    points = points
                 .intersect(level.is_loop() ? iterations(level, variables)
                                            : required(scope(variables).condition(level.condition)))
                 .coalesce();
  }
  const isl::space space =
      isl::space::unit(context_.get()).add_named_tuple(tuple, variables.size());
  return points.unbind_params(ids(space));
}

isl::map NestModel::values(const isl::set& points, const Names& variables,
                           const std::vector<Expr>& formulas, const std::string& tuple) {
  const AffineScope inner = scope(variables);
  isl::set pairs = points.bind(ids(points.space()));
  for (std::size_t i = 0; i < formulas.size(); ++i) {
    const isl::pw_aff result = context_.parameter(variable_id(variables.size() + i));
    pairs = pairs.intersect(result.eq_set(affine(inner, formulas[i])));
  }
  const isl::space range = isl::space::unit(context_.get()).add_named_tuple(tuple, formulas.size());
  return pairs.unbind_params(ids(range, variables.size()))
      .unbind_params_insert_domain(ids(points.space()))
      .coalesce();
}

std::vector<Symbol> NestModel::symbols(const Names& from, const Names& to) const {
  std::vector<Symbol> all;
  for (const std::string& name : from) {
    all.push_back({variable_id(all.size()), name_in(Scope::local, name)});
  }
  for (const std::string& name : to) {
    all.push_back({variable_id(all.size()), name_in(Scope::index, name)});
  }
  all.insert(all.end(), sizes_.begin(), sizes_.end());
  return all;
}

AffineScope NestModel::drafts(const std::vector<Symbol>& symbols) {
  AffineScope meanings = scope({});
  for (const Symbol& symbol : symbols) meanings.bind(symbol.id, context_.parameter(symbol.id));
  return meanings;
}

std::vector<Expr> NestModel::conditions(const isl::set& wanted, const isl::set& known,
                                        const Names& variables) {
  const auto bound = [&](const isl::set& set) {
    return isl_set_is_params(set.get()) == isl_bool_true ? set : set.bind(ids(set.space()));
  };
  const std::vector<Symbol> all = symbols(variables, {});
  std::vector<Expr> parts = infer::conditions_for(drafts(all), bound(wanted), bound(known));
  resolve(parts, all);
  return parts;
}

std::optional<Expr> NestModel::guard(const isl::set& wanted, const isl::set& known,
                                     const Names& variables) {
  return chain(conditions(wanted, known, variables), Operator::logical_and);
}

struct NestModel::Question {
  std::vector<Symbol> symbols;
  infer::Edges edges;
  isl::set senders;
};

NestModel::Question NestModel::ask(const isl::map& map, const isl::set& known, const Names& from,
                                   const Names& to) {
  const isl::set pairs = map.intersect_domain(known)
                             .bind_domain(ids(known.space()))
                             .bind(ids(map.space().range(), from.size()));
  Question question{symbols(from, to), {pairs.coalesce(), {}}, known.bind(ids(known.space()))};
  for (std::size_t i = 0; i < to.size(); ++i) {
    question.edges.unknowns.push_back({variable_id(from.size() + i), {}});
  }
  return question;
}

infer::Sweep NestModel::sweep(const isl::map& map, const isl::set& known, const Names& from,
                              const Names& to) {
  const auto [all, edges, senders] = ask(map, known, from, to);
  return resolved(infer::cover_at_once({context_, all, drafts(all)}, edges, senders), all);
}

std::vector<infer::Sweep> NestModel::sweeps(const isl::map& map, const isl::set& known,
                                            const Names& from, const Names& to) {
  const auto [all, edges, senders] = ask(map, known, from, to);
  std::vector<infer::Sweep> parts = infer::cover({context_, all, drafts(all)}, edges, senders);
  for (infer::Sweep& part : parts) part = resolved(part, all);
  return parts;
}

}  // namespace furl::compiler::loops
