#include "proof/channel.hpp"

#include <map>

#include "analysis/reductions.hpp"
#include "analysis/tree.hpp"

namespace furl::compiler {

std::vector<const Dependency*> Branch::rivals() const {
  std::vector<const Dependency*> earlier;
  if (!dependency->is_input || gathers(*flow)) return earlier;
  for (const Dependency* other = flow->dependencies.data(); other != dependency; ++other) {
    if (other->is_input) earlier.push_back(other);
  }
  return earlier;
}

std::vector<Branch> branches_of(const Program& program) {
  std::vector<Branch> branches;
  for (int c = 0; c < std::ssize(program.classes); ++c) {
    for (int f = 0; f < std::ssize(program.classes[c].flows); ++f) {
      const Flow& flow = program.classes[c].flows[f];
      for_each_endpoint(flow, [&](const Dependency& dependency, const Endpoint& endpoint) {
        branches.push_back({{c, f}, &flow, &dependency, &endpoint});
      });
    }
  }
  return branches;
}

std::vector<Channel> channels_of(const Program& program) {
  std::vector<Channel> channels;
  std::map<std::pair<FlowId, FlowId>, std::size_t> places;
  for (const Branch& branch : branches_of(program)) {
    if (branch.endpoint->kind != Endpoint::Kind::task) continue;
    const FlowId peer{branch.endpoint->target, branch.endpoint->target_flow};
    const bool is_input = branch.dependency->is_input;
    const auto ends = is_input ? std::pair(peer, branch.owner) : std::pair(branch.owner, peer);
    const auto [place, is_new] = places.try_emplace(ends, channels.size());
    if (is_new) channels.push_back({ends.first, ends.second});
    Channel& channel = channels[place->second];
    (is_input ? channel.inputs : channel.outputs).push_back(branch);
  }
  return channels;
}

}  // namespace furl::compiler
