// Paths of edges are beyond isl, so this proves the usual discipline instead: one task takes an
// element, the tile passes from hand to hand, and it goes back to where it came from.
#include <algorithm>

#include "analysis/reductions.hpp"
#include "analysis/tree.hpp"
#include "proof/sharing.hpp"
#include "proof/symbolic.hpp"

namespace furl::compiler {
namespace {

class RaceProver {
 public:
  RaceProver(Model& model, const Claim& claim)
      : model_(model),
        program_(model.graph().program),
        channels_(claim.channels),
        sharing_(program_, claim.kind == Claim::Kind::no_untyped_race),
        doubt_(isl::set::empty(model.context().universe().space())) {}

  isl::set doubt() {
    const std::vector<Branch>& uses = sharing_.element_uses();
    for (std::size_t i = 0; i < uses.size(); ++i) {
      for (std::size_t j = i; j < uses.size(); ++j) compare(uses[i], uses[j]);
    }
    for (const Channel* channel : channels_) {
      if (sharing_.hands_on(*channel) && reaches_writer(channel->to)) doubt_forks(*channel);
    }
    return doubt_;
  }

 private:
  void doubt_where(const isl::map& pairs) { doubt_ = doubt_.unite(pairs.domain().params()); }

  /// Whether the memory that a flow gets may be written in place, by it or later.
  [[nodiscard]] bool reaches_writer(FlowId start) const {
    std::set<FlowId> seen{start};
    for (std::vector stack{start}; !stack.empty();) {
      const FlowId id = stack.back();
      stack.pop_back();
      if (reduces(flow_at(program_, id))) continue;  // It hands on a tile of its own.
      if (sharing_.writes_in_place(flow_at(program_, id))) return true;
      if (flow_at(program_, id).access != Access::read) continue;
      for (const Channel* next : channels_) {
        if (next->from == id && seen.insert(next->to).second) stack.push_back(next->to);
      }
    }
    return false;
  }

  void doubt_forks(const Channel& channel) {
    const isl::map edges = model_.edges(channel);
    doubt_where(distinct(edges.reverse().apply_range(edges)));
    for (const Channel* other : channels_) {
      if (other == &channel || other->from != channel.from) continue;
      doubt_where(edges.intersect_domain(model_.edges(*other).domain()));
    }
  }

  static isl::map distinct(const isl::map& pairs) {
    const isl::space domain = pairs.space().domain();
    if (!domain.is_equal(pairs.space().range())) return pairs;
    return pairs.subtract(isl::manage(isl_map_identity(domain.map_from_set().release())));
  }

  [[nodiscard]] bool writes(const Branch& use) const {
    return sharing_.writes_element(use) || (use.dependency->is_input && reaches_writer(use.owner));
  }

  void compare(const Branch& a, const Branch& b) {
    if (a.endpoint->target != b.endpoint->target) return;
    const bool both_take = a.dependency->is_input && b.dependency->is_input;
    const bool is_written = std::ranges::any_of(sharing_.element_uses(), [&](const Branch& use) {
      return use.endpoint->target == a.endpoint->target && writes(use);
    });
    if (!is_written) return;
    isl::map shared = model_.targets(a).once;
    if (both_take && !writes(a) && !writes(b)) shared = written_back(shared, a.endpoint->target);
    isl::map pairs = shared.apply_range(model_.targets(b).once.reverse());
    // A task does not race with itself, but two of its flows may hand one tile to two writers.
    const bool may_fork =
        both_take && a.owner != b.owner && (reaches_writer(a.owner) || reaches_writer(b.owner));
    if (!may_fork) pairs = distinct(pairs);
    if (pairs.is_empty()) return;
    // If a tile returns, the one task that takes the element comes before the write-back.
    const bool is_round_trip =
        a.dependency->is_input != b.dependency->is_input && returns(a.dependency->is_input ? b : a);
    if (!is_round_trip) doubt_where(pairs);
  }

  /// The part of `uses` whose elements some task writes back to.
  isl::map written_back(const isl::map& uses, int collection) {
    isl::set elements = isl::set::empty(uses.space().range());
    for (const Branch& use : sharing_.element_uses()) {
      if (use.dependency->is_input || use.endpoint->target != collection) continue;
      elements = elements.unite(model_.targets(use).once.range());
    }
    return uses.intersect_range(elements);
  }

  /// Whether a write-back always goes to the element that its data was taken from.
  bool returns(const Branch& write_back) {
    if (origins_.empty()) find_origins();
    const isl::union_map stores = model_.targets(write_back).once;
    const isl::union_map origins = origins_.at(write_back.owner).intersect_domain(stores.domain());
    return origins.is_single_valued() && stores.is_subset(origins);
  }

  /// For each flow, at least the places where its data may have come from. Taking the affine hull
  /// makes the search end (Karr, "Affine relationships among variables of a program", 1976).
  void find_origins() {
    const std::vector<Branch> branches = branches_of(program_);
    for (const Branch& branch : branches) origins_.try_emplace(branch.owner, made_by(branch.owner));
    for (const Branch& branch : branches) {
      if (!branch.dependency->is_input || branch.endpoint->kind == Endpoint::Kind::task) continue;
      isl::union_map& origins = origins_.at(branch.owner);
      origins = origins.unite(model_.targets(branch).once).affine_hull();
    }
    for (bool has_grown = true; has_grown;) {
      has_grown = false;
      for (const Channel* channel : channels_) has_grown = pass_on_origins(*channel) || has_grown;
    }
  }

  // New data comes from a place that is no element.
  isl::union_map made_by(FlowId id) {
    if (flow_at(program_, id).access != Access::write) return isl::union_map::empty(doubt_.ctx());
    return isl::union_map::from_domain(model_.tasks(id.task_class).once);
  }

  bool pass_on_origins(const Channel& channel) {
    if (flow_at(program_, channel.to).access == Access::control || channel.outputs.empty() ||
        channel.inputs.empty()) {
      return false;
    }
    const auto [edges, is_new] = reversed_.try_emplace(&channel);
    if (is_new) edges->second = model_.edges(channel).reverse();
    const isl::union_map arriving = edges->second.apply_range(origins_.at(channel.from));
    isl::union_map& origins = origins_.at(channel.to);
    if (arriving.is_subset(origins)) return false;
    origins = origins.unite(arriving).affine_hull();
    return true;
  }

  Model& model_;
  const Program& program_;
  const std::vector<const Channel*>& channels_;
  Sharing sharing_;
  isl::set doubt_;
  std::map<FlowId, isl::union_map> origins_;
  std::map<const Channel*, isl::union_map> reversed_;
};

}  // namespace

isl::set doubt_about_races(Model& model, const Claim& claim) {
  return RaceProver(model, claim).doubt();
}

}  // namespace furl::compiler
