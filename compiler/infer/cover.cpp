#include "infer/cover.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/expression.hpp"
#include "analysis/isl/from_isl.hpp"
#include "infer/conditions.hpp"

namespace furl::compiler::infer {
namespace {

using Ids = std::vector<std::string>;

/// `value` in one piece, if one of its pieces will do for all.
isl::pw_aff simplest(const isl::pw_aff& value) {
  const isl::set domain = value.domain().coalesce();
  isl::pw_aff best = value.coalesce();
  if (best.n_piece() == 1) return best;
  value.foreach_piece([&](const isl::set&, const isl::multi_aff& piece) {
    const isl::pw_aff whole = isl::pw_aff(piece.at(0)).intersect_params(domain);
    if (best.n_piece() > 1 && domain.is_subset(value.eq_set(whole))) best = whole;
  });
  return best;
}

isl::pw_aff least(const isl::set& values) {
  return simplest(isl::manage(isl_set_dim_min(values.copy(), 0)));
}

isl::pw_aff greatest(const isl::set& values) {
  return simplest(isl::manage(isl_set_dim_max(values.copy(), 0)));
}

/// Makes one Sweep.
class Sweeper {
 public:
  Sweeper(const Vocabulary& names, const Edges& edges, const isl::set& senders)
      : context_(names.context),
        symbols_(names.symbols),
        drafts_(names.drafts),
        unknowns_(edges.unknowns),
        points_(edges.points),
        senders_(senders),
        swept_(senders) {
    sweep_.values.resize(unknowns_.size());
    for (const Unknown& unknown : unknowns_) open_.push_back(unknown.id);
    // Unknowns that the sender alone decides go first, so that no loop is given to them.
    for (std::size_t i = 0; i < unknowns_.size(); ++i) fix_if_single(i);
    for (std::size_t i = 0; i < unknowns_.size(); ++i) {
      if (std::ranges::count(open_, unknowns_[i].id) == 0) continue;
      if (loops_.empty() || !fix_if_single(i)) add_loop(i);
    }
    busy_ = without(points_, loops_);
    has_holes_ = !swept_.intersect(busy_).is_subset(points_);
  }

  /// Whether the loops visit points that a guard has to leave out.
  [[nodiscard]] bool has_holes() const { return has_holes_; }

  Sweep finish() {
    const isl::set wanted = has_holes_ ? points_ : busy_;
    // An empty range needs no guard.
    const isl::set known = has_holes_ ? swept_ : without(swept_, loops_);
    add_conditions(wanted, known);
    if (shield()) add_conditions(wanted, known.intersect(passed_));
    return sweep_;
  }

 private:
  [[nodiscard]] isl::set without(isl::set set, const Ids& ids) const {
    for (const std::string& id : ids) set = set.project_out_param(id_of(context_, id));
    return set.coalesce();
  }

  /// The values that an unknown takes, given the sender and the loops so far.
  [[nodiscard]] isl::set values_of(const std::string& id) const {
    Ids others = open_;
    std::erase(others, id);
    const isl::space space = isl::space::unit(context_.get()).add_unnamed_tuple(1);
    return without(points_, others)
        .unbind_params(isl::multi_id(space, isl::id_list(id_of(context_, id))));
  }

  [[nodiscard]] isl::set among(const Expr& values, const std::string& id) const {
    return required(drafts_.contains(values, context_.parameter(id)));
  }

  // Under `j == k+1`, isl would as soon write `k+1` as `j`.
  [[nodiscard]] Expr plainest(const Expr& value, const std::string& id) const {
    if (size_of(value) == 1) return value;
    for (const Symbol& symbol : symbols_) {
      if (symbol.meaning.scope != Scope::local) continue;
      Expr local = name_in(Scope::local, symbol.id);
      if (points_.is_subset(among(local, id))) return local;
    }
    return value;
  }

  bool fix_if_single(std::size_t place) {
    const std::string& id = unknowns_[place].id;
    const isl::set values = values_of(id);
    if (!values.is_singleton()) return false;
    sweep_.values[place] = plainest(draft_value(least(values)), id);
    if (!points_.is_subset(among(sweep_.values[place], id))) throw TooIntricate{};
    points_ = without(points_, {id});
    std::erase(open_, id);
    return true;
  }

  [[nodiscard]] Expr range_of(const isl::set& values, const std::string& id) const {
    Expr range =
        node(Expr::Kind::range, {draft_value(least(values)), draft_value(greatest(values))});
    const isl::val step = values.stride(0);
    if (step.is_one()) return range;
    range.operands.push_back(number(step.num_si()));
    // A range need not end on a step: `N-1` reads better than the last even number below N.
    const isl::set loose = isl::manage(isl_set_remove_divs(values.copy())).coalesce();
    if (isl_set_is_bounded(loose.get()) != isl_bool_true) return range;
    Expr relaxed = range;
    relaxed.operands[1] = draft_value(greatest(loose));
    const bool is_same = among(relaxed, id)
                             .intersect(values.params())
                             .is_equal(among(range, id).intersect(values.params()));
    return is_same && size_of(relaxed) <= size_of(range) ? relaxed : range;
  }

  void add_loop(std::size_t place) {
    const auto& [id, name, parameter] = unknowns_[place];
    const isl::set values = values_of(id);
    if (isl_set_is_bounded(values.get()) == isl_bool_false) {
      throw NotInvertible{
          name.location,
          fmt::format("the input does not settle '{}', whose values are not affine", name.text)};
    }
    sweep_.values[place] = range_of(values, id);
    swept_ = swept_.intersect(among(sweep_.values[place], id)).coalesce();
    if (!points_.is_subset(swept_)) throw TooIntricate{};
    loops_.push_back(id);
    std::erase(open_, id);
  }

  void add_conditions(const isl::set& wanted, const isl::set& known) {
    for (Expr& condition : conditions_for(drafts_, wanted, known)) {
      sweep_.conditions.push_back(std::move(condition));
    }
  }

  /// In `M > 0 ? X p(k + N/M)`, the receiver evaluates `N/M` only behind a guard, and so must the
  /// sender. If there is such a size, replaces the conditions by those that have to precede it.
  bool shield() {
    Ids risky;
    for (const Symbol& symbol : symbols_) {
      if (symbol.may_trap) risky.push_back(symbol.id);
    }
    const auto is_risky = [&](const Expr& formula) {
      return std::ranges::any_of(risky,
                                 [&](const std::string& id) { return mentions(formula, id); });
    };
    if (std::ranges::none_of(sweep_.values, is_risky) &&
        std::ranges::none_of(sweep_.conditions, is_risky)) {
      return false;
    }
    sweep_.conditions.clear();
    for (passed_ = senders_; !risky.empty(); risky.erase(risky.begin())) {
      const isl::set needed = without(busy_, risky);
      add_conditions(needed, passed_);
      passed_ = passed_.intersect(needed);
    }
    // Bracket indices that a guard mentions are evaluated before it.
    if (has_holes_ && !sweep_.conditions.empty()) throw TooIntricate{};
    return true;
  }

  const IslContext& context_;
  const std::vector<Symbol>& symbols_;
  const AffineScope& drafts_;
  const std::vector<Unknown>& unknowns_;
  isl::set points_;  // Without the unknowns that have one value.
  isl::set senders_;
  isl::set swept_;   // What the loops visit.
  isl::set busy_;    // The senders that have an edge.
  isl::set passed_;  // The senders that pass the shield.
  Ids open_;
  Ids loops_;
  bool has_holes_ = false;
  Sweep sweep_;
};

}  // namespace

std::vector<Sweep> cover(const Vocabulary& names, const Edges& edges, const isl::set& senders) {
  if (edges.points.is_empty()) return {};
  Sweeper whole(names, edges, senders);
  if (!whole.has_holes() || edges.points.n_basic_set() == 1) return {whole.finish()};
  // Ranks that receive a broadcast can find their own part of a range, but not of a filtered one.
  std::vector<Sweep> sweeps;
  isl::manage(isl_set_make_disjoint(isl_set_compute_divs(edges.points.copy())))
      .foreach_basic_set([&](const isl::basic_set& points) {
        if (points.is_empty()) return;
        const Edges part{points, edges.unknowns};
        sweeps.push_back(Sweeper(names, part, senders).finish());
      });
  return sweeps;
}

Sweep cover_at_once(const Vocabulary& names, const Edges& edges, const isl::set& senders) {
  return Sweeper(names, edges, senders).finish();
}

}  // namespace furl::compiler::infer
