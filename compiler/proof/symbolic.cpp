#include "proof/symbolic.hpp"

namespace furl::compiler {
namespace {

void add(Counted<isl::map>& sum, const isl::map& once, const isl::map& twice) {
  sum.twice = sum.twice.unite(twice).unite(sum.once.intersect(once));
  sum.once = sum.once.unite(once);
}

isl::map difference(const isl::map& a, const isl::map& b) {
  return a.subtract(b).unite(b.subtract(a));
}

Doubt doubt_about_edges(Model& model, const Channel& channel) {
  const isl::set receivers = model.tasks(channel.to.task_class).once;
  const isl::map none = model.no_edges(channel);
  Counted<isl::map> sent{none, none};
  for (const Branch& output : channel.outputs) {
    const auto& [once, twice] = model.targets(output);
    add(sent, once.intersect_range(receivers), twice.intersect_range(receivers));
  }
  Counted<isl::map> awaited{none, none};
  for (const Branch& input : channel.inputs) {
    const auto& [once, twice] = model.targets(input);
    add(awaited, once.reverse(), twice.reverse());
  }
  const isl::map wrong = difference(sent.once.coalesce(), awaited.once.coalesce())
                             .unite(difference(sent.twice, awaited.twice));
  // A signal that is repeated at both ends may be so twice at one and three times at the other.
  const isl::map uncounted = sent.twice.intersect(awaited.twice);
  if (uncounted.is_empty()) return {wrong.wrap().flatten(), true};
  return {wrong.unite(uncounted).wrap().params(), false};
}

}  // namespace

Doubt doubt_about(Model& model, const Claim& claim) {
  switch (claim.kind) {
    case Claim::Kind::distinct_tasks:
      return {model.tasks(claim.flow.task_class).twice, true};
    case Claim::Kind::input:
      return {model.without_input(claim.flow), true};
    case Claim::Kind::edges:
      return doubt_about_edges(model, *claim.channel);
    case Claim::Kind::no_cycle:
      return {doubt_about_cycles(model, claim, model.known(claim.reads.sizes)), false};
    default:
      return {doubt_about_races(model, claim), false};
  }
}

}  // namespace furl::compiler
