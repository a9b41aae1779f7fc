#include "infer/arrange.hpp"

#include <algorithm>

#include "analysis/expression.hpp"
#include "analysis/tree.hpp"
#include "infer/edge_model.hpp"

namespace furl::compiler::infer {
namespace {

/// Each comparison is a question to isl, and a flow may have hundreds of outputs.
constexpr std::ptrdiff_t most_compared = 8;

// A range in one branch would keep the other from taking over the hold, and properties
// would apply to both.
bool may_join(const Dependency& output) {
  const Endpoint& target = output.endpoint;
  return output.guard && !output.otherwise && output.indices.empty() && target.indices.empty() &&
         output.properties.empty() &&
         std::ranges::count(target.arguments, Expr::Kind::range, &Expr::kind) == 0;
}

bool are_opposite(const Expr& one, const Expr& other, const TaskClass& sender,
                  const Program& program) {
  EdgeModel model(program, sender);
  const Estimate first = model.estimate(one);
  const Estimate second = model.estimate(other);
  const isl::set senders = model.senders();
  return senders.intersect(first.possibly).is_disjoint(second.possibly) &&
         senders.is_subset(first.surely.unite(second.surely));
}

/// People test for the special case: `j == k+1` rather than `j > k+1`.
std::pair<int, bool> clumsiness(const Expr& guard) {
  return {size_of(guard), !is_binary(guard, Operator::equal)};
}

void join_opposites(std::vector<Dependency>& outputs, const TaskClass& sender,
                    const Program& program) {
  for (auto first = outputs.begin(); first != outputs.end(); ++first) {
    if (!may_join(*first)) continue;
    const auto end = first + std::min(outputs.end() - first, most_compared);
    const auto second = std::find_if(first + 1, end, [&](const Dependency& other) {
      return may_join(other) && are_opposite(*first->guard, *other.guard, sender, program);
    });
    if (second == end) continue;
    if (clumsiness(*second->guard) < clumsiness(*first->guard)) std::swap(*first, *second);
    first->otherwise = std::move(second->endpoint);
    outputs.erase(second);
  }
}

bool reaches_writer(const Dependency& output, const Program& program) {
  return std::ranges::any_of(endpoints_of(output), [&](const Endpoint* target) {
    return program.classes[target->target].flows[target->target_flow].access == Access::read_write;
  });
}

}  // namespace

void arrange(std::vector<Dependency>& outputs, const TaskClass& sender, const Program& program) {
  join_opposites(outputs, sender, program);
  std::stable_partition(outputs.begin(), outputs.end(),
                        [&](const Dependency& output) { return !reaches_writer(output, program); });
}

}  // namespace furl::compiler::infer
