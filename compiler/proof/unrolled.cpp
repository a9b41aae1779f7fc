#include "proof/unrolled.hpp"

#include <algorithm>
#include <deque>
#include <unordered_set>

namespace furl::compiler {

const std::map<Key, int>& Unrolled::places(int task_class) {
  if (const auto found = places_.find(task_class); found != places_.end()) return found->second;
  std::vector<Task> tasks = formulas_.tasks(task_class);
  std::map<Key, int>& places = places_[task_class];
  for (Task& task : tasks) {
    if (places.try_emplace(task.key, tasks_.size()).second) tasks_.push_back(std::move(task));
  }
  return places;
}

const std::vector<Edge>& Unrolled::edges(const Channel& channel) {
  if (const auto found = edges_.find(&channel); found != edges_.end()) return found->second;
  const std::map<Key, int>& producers = places(channel.from.task_class);
  std::vector<Edge> edges;
  for (const auto& [key, consumer] : places(channel.to.task_class)) {
    for (const Branch& input : channel.inputs) {
      for (const Key& source : formulas_.targets(tasks_[consumer], input)) {
        const auto producer = producers.find(source);
        if (producer != producers.end()) edges.push_back({producer->second, consumer, &channel});
      }
    }
  }
  return edges_[&channel] = std::move(edges);
}

std::vector<Edge> Unrolled::edges(const std::vector<const Channel*>& channels) {
  std::vector<Edge> all;
  for (const Channel* channel : channels) {
    std::ranges::copy(edges(*channel), std::back_inserter(all));
  }
  return all;
}

TaskOrder::TaskOrder(std::size_t tasks, const std::vector<Edge>& edges)
    : edges_into_(tasks), positions_(tasks, -1) {
  std::vector<std::vector<int>> successors(tasks);
  std::vector<int> missing(tasks);
  for (const Edge& edge : edges) {
    edges_into_[edge.to].push_back(edge);
    successors[edge.from].push_back(edge.to);
    ++missing[edge.to];
  }
  for (int task = 0; task < std::ssize(missing); ++task) {
    if (missing[task] == 0) sorted_.push_back(task);
  }
  for (int position = 0; position < std::ssize(sorted_); ++position) {
    positions_[sorted_[position]] = position;
    for (const int successor : successors[sorted_[position]]) {
      if (--missing[successor] == 0) sorted_.push_back(successor);
    }
  }
}

std::vector<Edge> TaskOrder::cycle() const {
  const auto stuck = std::ranges::find(positions_, -1);
  if (stuck == positions_.end()) return {};
  // Each stuck task waits for another, so walking back must come round.
  const auto is_stuck = [&](const Edge& edge) { return positions_[edge.from] < 0; };
  auto task = static_cast<int>(stuck - positions_.begin());
  for (std::unordered_set<int> seen; seen.insert(task).second;) {
    task = std::ranges::find_if(edges_into_[task], is_stuck)->from;
  }
  return shortest_cycle_through(task);
}

std::vector<Edge> TaskOrder::shortest_cycle_through(int task) const {
  std::map<int, Edge> onward;
  for (std::deque queue{task}; !onward.contains(task); queue.pop_front()) {
    for (const Edge& edge : edges_into_[queue.front()]) {
      if (onward.try_emplace(edge.from, edge).second) queue.push_back(edge.from);
    }
  }
  std::vector<Edge> cycle{onward[task]};
  while (cycle.back().to != task) cycle.push_back(onward[cycle.back().to]);
  return cycle;
}

bool TaskOrder::leads(int from, int to, Evaluator& budget) const {
  std::unordered_set<int> seen{to};
  for (std::vector stack{to}; !stack.empty() && !seen.contains(from);) {
    const int task = stack.back();
    stack.pop_back();
    budget.step();
    for (const Edge& edge : edges_into_[task]) {
      if (position(edge.from) >= position(from) && seen.insert(edge.from).second) {
        stack.push_back(edge.from);
      }
    }
  }
  return seen.contains(from);
}

int TaskOrder::critical_path() const {
  std::vector<int> lengths(positions_.size(), 1);
  for (const int task : sorted_) {
    for (const Edge& edge : edges_into_[task]) {
      lengths[task] = std::max(lengths[task], lengths[edge.from] + 1);
    }
  }
  return lengths.empty() ? 0 : std::ranges::max(lengths);
}

}  // namespace furl::compiler
