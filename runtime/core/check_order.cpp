#include "core/check_order.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace furl::core::check {
namespace {

// Enough to go up a reduction tree and down a broadcast tree of a million leaves.
constexpr std::size_t edges_per_search = 128;
constexpr std::size_t tasks_per_sweep = 64;
constexpr std::size_t cycle_edges_shown = 6;

}  // namespace

Order::Order(const Tasks& tasks, const Edges& edges)
    : tasks_(tasks),
      edges_(edges),
      places_(tasks.size(), none),
      tree_starts_(tasks.size(), none),
      seen_(tasks.size(), Seen::not_yet) {
  link_successors();
  sorted_.reserve(tasks.size());
  std::vector<Step> path;
  // Starting at the ends makes the trees large. Only a cycle can leave tasks for the second loop.
  for (Id task = 0; task < tasks.size(); ++task) {
    if (successors(task).empty()) sort_from(task, path);
  }
  for (Id task = 0; task < tasks.size(); ++task) {
    if (places_[task] == none) sort_from(task, path);
  }
}

void Order::link_successors() {
  firsts_.assign(tasks_.size() + 1, 0);
  for (Id task = 0; task < tasks_.size(); ++task) {
    for (const Input& input : edges_.inputs(task)) ++firsts_[input.producer];
  }
  for (Id task = 0; task < tasks_.size(); ++task) firsts_[task + 1] += firsts_[task];
  successors_.resize(firsts_.back());
  for (Id task = 0; task < tasks_.size(); ++task) {
    for (const Input& input : edges_.inputs(task)) successors_[--firsts_[input.producer]] = task;
  }
}

// Depth first through the inputs, with a stack of our own, as a chain can be very long.
void Order::sort_from(Id start, std::vector<Step>& path) {
  const auto descend = [&](Id task) {
    tree_starts_[task] = static_cast<Id>(sorted_.size());
    path.push_back({task, 0});
  };
  descend(start);
  while (!path.empty()) {
    auto& [task, inputs_seen] = path.back();
    const std::span inputs = edges_.inputs(task);
    if (inputs_seen == inputs.size()) {
      places_[task] = static_cast<Id>(sorted_.size());
      sorted_.push_back(task);
      path.pop_back();
      continue;
    }
    const Id producer = inputs[inputs_seen++].producer;
    if (places_[producer] != none) continue;
    if (tree_starts_[producer] != none) refuse_cycle(path, producer);
    descend(producer);
  }
}

void Order::refuse_cycle(std::span<const Step> path, Id again) const {
  const std::span cycle(std::ranges::find(path, again, &Step::task), path.end());
  Fault fault{0, fmt::format("it has a cycle of {} task{}: {}", cycle.size(),
                             cycle.size() == 1 ? "" : "s", tasks_.name(again))};
  for (std::size_t i = 0; i < cycle.size(); ++i) {
    if (i + 1 == cycle_edges_shown && cycle.size() > cycle_edges_shown) {
      i = cycle.size() - 1;
      fault.text += ", and so on to " + tasks_.name(cycle[i].task);
    }
    const Id task = cycle[i].task;
    const Input& input = edges_.inputs(task)[cycle[i].inputs_seen - 1];
    const int line = edges_.edge_of(task, input).line;
    if (i == 0) fault.line = line;
    fault.text +=
        fmt::format("{} waits on flow {} (line {}) for {}", i == 0 ? "" : ", which",
                    tasks_.info(task).flows[input.flow].name, line, tasks_.name(input.producer));
  }
  throw Fault(fault);
}

bool Order::is_plainly_before(Id first, Id second) {
  if (is_in_tree_of(first, second)) return true;
  const bool found = search(first, second);
  for (Front* const front : {&forward_, &backward_}) {
    for (const Id task : front->tasks) seen_[task] = Seen::not_yet;
    front->tasks.clear();
    front->next = front->cost = 0;
  }
  return found;
}

// The end that has cost less goes on, so the two meet at a barrier and neither goes through it.
bool Order::search(Id first, Id second) {
  const auto meets = [&](Front& front, Seen side, Id task) {
    if (seen_[task] != Seen::not_yet) return seen_[task] != side;
    if (places_[task] < places_[first] || places_[task] > places_[second]) return false;
    seen_[task] = side;
    front.tasks.push_back(task);
    return side == Seen::forward ? is_in_tree_of(task, second) : is_in_tree_of(first, task);
  };
  meets(forward_, Seen::forward, first);
  meets(backward_, Seen::backward, second);
  while (forward_.next < forward_.tasks.size() && backward_.next < backward_.tasks.size()) {
    const std::span ahead = successors(forward_.tasks[forward_.next]);
    const std::span behind = edges_.inputs(backward_.tasks[backward_.next]);
    const bool goes_forward = forward_.cost + ahead.size() < backward_.cost + behind.size();
    Front& front = goes_forward ? forward_ : backward_;
    ++front.next;
    front.cost += goes_forward ? ahead.size() : behind.size();
    if (front.cost > edges_per_search) return false;
    const auto meets_ahead = [&](Id task) { return meets(front, Seen::forward, task); };
    const auto meets_behind = [&](Input in) { return meets(front, Seen::backward, in.producer); };
    if (goes_forward ? std::ranges::any_of(ahead, meets_ahead)
                     : std::ranges::any_of(behind, meets_behind)) {
      return true;
    }
  }
  return false;
}

// Spreads the bits, which go by place, along the edges among the places `from` to `to`.
void Order::sweep(Id from, Id to, bool forward, std::vector<std::uint64_t>& bits) const {
  for (Id step = 0; step <= to - from; ++step) {
    const Id place = forward ? from + step : to - step;
    if (bits[place] == 0) continue;
    const auto pass_to = [&](Id task) {
      if (from <= places_[task] && places_[task] <= to) bits[places_[task]] |= bits[place];
    };
    if (forward) {
      for (const Id task : successors(sorted_[place])) pass_to(task);
    } else {
      for (const Input& input : edges_.inputs(sorted_[place])) pass_to(input.producer);
    }
  }
}

std::optional<std::size_t> Order::find_unordered(std::span<const Query> queries) const {
  const auto found = find_unordered(queries, true);
  return found ? found : find_unordered(queries, false);
}

std::optional<std::size_t> Order::find_unordered(std::span<const Query> queries,
                                                 bool forward) const {
  struct Entry {
    Id start;  // Both are places.
    Id goal;
    Id query;
    Id bit;
  };
  std::vector<Entry> entries;
  for (Id i = 0; i < queries.size(); ++i) {
    if (queries[i].shares_first != forward) continue;
    const Id first = places_[queries[i].first];
    const Id second = places_[queries[i].second];
    entries.push_back({forward ? first : second, forward ? second : first, i, 0});
  }
  std::ranges::stable_sort(entries, {}, &Entry::start);
  std::vector<std::uint64_t> bits(entries.empty() ? 0 : sorted_.size());
  for (auto begin = entries.begin(), end = begin; begin != entries.end(); begin = end) {
    Id from = none;
    Id to = 0;
    for (Id bit = 0; end != entries.end(); ++end) {
      if (end != begin && end->start != end[-1].start && ++bit == tasks_per_sweep) break;
      end->bit = bit;
      bits[end->start] |= std::uint64_t{1} << bit;
      from = std::min({from, end->start, end->goal});
      to = std::max({to, end->start, end->goal});
    }
    sweep(from, to, forward, bits);
    for (const Entry& entry : std::span(begin, end)) {
      if ((bits[entry.goal] >> entry.bit & 1U) == 0) return entry.query;
    }
    std::fill(bits.begin() + from, bits.begin() + to + 1, 0);
  }
  return std::nullopt;
}

}  // namespace furl::core::check
