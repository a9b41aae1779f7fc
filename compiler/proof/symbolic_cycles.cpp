// A graph has no cycle if its tasks can be given times that grow along every edge.
#include <algorithm>

#include "proof/schedule.hpp"
#include "proof/symbolic.hpp"

namespace furl::compiler {
namespace {

bool is_reachable(int from, int to, const std::vector<const Channel*>& channels) {
  std::set<int> reached{from};
  for (std::size_t before = 0; before != reached.size();) {
    before = reached.size();
    for (const Channel* channel : channels) {
      if (reached.contains(channel->from.task_class)) reached.insert(channel->to.task_class);
    }
  }
  return reached.contains(to);
}

bool increases(const isl::union_map& edges, const isl::union_map& times) {
  bool all_do = true;
  edges.apply_domain(times).apply_range(times).foreach_map([&](const isl::map& steps) {
    const isl::map later = isl::manage(isl_map_lex_lt(steps.domain().space().release()));
    all_do = all_do && steps.is_subset(later);
  });
  return all_do;
}

bool has_schedule(const isl::union_map& edges) {
  const std::optional<isl::union_map> times = propose_times(edges);
  return times && increases(edges, *times);
}

/// Small sizes are sampled anyway, so this narrows to those where the rare edges exist too.
isl::set with_all_edges(isl::set sizes, const isl::union_map& edges) {
  edges.foreach_map([&](const isl::map& between_classes) {
    between_classes.foreach_basic_map([&](const isl::basic_map& piece) {
      const isl::set rest = sizes.intersect(isl::map(piece).domain().params());
      if (!rest.is_empty()) sizes = rest;
    });
  });
  return sizes;
}

}  // namespace

isl::set doubt_about_cycles(Model& model, const Claim& claim, const isl::set& known) {
  isl::union_map edges = isl::union_map::empty(known.ctx());
  for (const Channel* channel : claim.channels) {
    if (!is_reachable(channel->to.task_class, channel->from.task_class, claim.channels)) continue;
    edges = edges.unite(model.edges(*channel).intersect_params(known));
  }
  edges = edges.coalesce();
  if (edges.is_empty() || has_schedule(edges)) return isl::set::empty(known.space());
  // The closure may have too many paths, but never too few.
  const isl::union_map paths = isl::manage(isl_union_map_transitive_closure(edges.copy(), nullptr));
  const isl::union_map loops = paths.intersect(edges.domain().identity());
  return with_all_edges(isl::manage(isl_union_map_params(loops.copy())), edges);
}

}  // namespace furl::compiler
