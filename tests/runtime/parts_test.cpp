// The runtime's small parts, each alone.
#include <map>
#include <numeric>

#include "core/broadcast_tree.hpp"
#include "runtime/support.hpp"
#include "sched/queues.hpp"

namespace {

using furl::Broadcast;

void find_parents(Broadcast shape, int node, std::span<const int> below,
                  std::multimap<int, int>& parents) {
  furl::core::for_each_child(shape, below, [&](int child, std::span<const int> descendants) {
    parents.emplace(child, node);
    find_parents(shape, child, descendants, parents);
  });
}

// Of the nodes from 1 on.
std::vector<int> parents_in(Broadcast shape, int nodes) {
  std::vector<int> below(nodes - 1);
  std::iota(below.begin(), below.end(), 1);
  std::multimap<int, int> parents;
  find_parents(shape, 0, below, parents);
  std::vector<int> in_order;
  for (const auto& [child, parent] : parents) in_order.push_back(parent);
  return in_order;
}

}  // namespace

TEST_CASE("each broadcast tree has its shape") {
  CHECK(parents_in(Broadcast::star, 4) == std::vector{0, 0, 0});
  CHECK(parents_in(Broadcast::chain, 4) == std::vector{0, 1, 2});
  CHECK(parents_in(Broadcast::binomial, 8) == std::vector{0, 0, 1, 0, 1, 2, 3});
  CHECK(parents_in(Broadcast::binomial, 11) == std::vector{0, 0, 1, 0, 1, 2, 3, 0, 1, 2});
}

TEST_CASE("a cyclic dimension's shortcuts agree with its definition") {
  const Index parts = GENERATE(1, 3);
  const Index block = GENERATE(1, 2);
  const Index mine = GENERATE(0, 2) % parts;
  const Index skipped = GENERATE(0, 1, 9);
  const furl::detail::Cyclic cyclic(parts, block, mine, skipped, 30);
  Index owned = 0;
  for (Index i = 0; i < 30; ++i) {
    CHECK(cyclic.owned_before(i) == owned);
    Index next = i;
    while ((skipped + next) / block % parts != mine) ++next;
    CHECK(cyclic.next_owned(i) == next);
    owned += next == i ? 1 : 0;
  }
}

TEST_CASE("work stealing prefers a more urgent task in any queue") {
  using furl::detail::Task;
  const auto policy = furl::sched::make_stealing_queues(2);
  std::array<Task, 4> tasks{};
  const auto ready = [&](std::initializer_list<int> priorities) {
    furl::detail::TaskList list;
    for (const int priority : priorities) {
      tasks.at(priority).priority = priority;
      list.append(&tasks.at(priority));
    }
    return list;
  };
  CHECK(policy->push(0, ready({0, 3, 2}), true).next == &tasks[3]);
  CHECK(policy->push(1, ready({1}), true).next == nullptr);
  CHECK(policy->pop(1) == &tasks[2]);
  CHECK(policy->pop(1) == &tasks[1]);
  CHECK(policy->pop(1) == &tasks[0]);
  CHECK(policy->pop(0) == nullptr);
  CHECK(policy->steal(0) == nullptr);
}
