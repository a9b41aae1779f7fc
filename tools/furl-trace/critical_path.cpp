#include "critical_path.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace furl::trace_tool {
namespace {

void for_each_slice(const Trace& trace, const auto& visit) {
  for (const auto& [id, track] : trace.tracks) {
    for (const Slice& slice : track.slices) visit(Step{id, &slice});
  }
}

class Causes {
 public:
  explicit Causes(const Trace& trace) : trace_(trace) {
    for_each_slice(trace, [&](const Step& step) {
      if (step.slice->kind == Kind::arrival) senders_[step.slice->name];
    });
    for_each_slice(trace, [&](const Step& step) {
      const auto sender = senders_.find(step.slice->name);
      if (sender != senders_.end() && step.slice->computes()) sender->second.push_back(step);
    });
  }

  /// False if the path has been there, as it may where tasks take no time.
  bool visit(const Step& step) { return visited_.insert(step.slice).second; }

  [[nodiscard]] std::optional<Step> of(const Step& step) const {
    return step.slice->kind == Kind::arrival ? sender_of(step) : maker_of(step);
  }

 private:
  // A graph that is run again has the same names.
  [[nodiscard]] std::optional<Step> sender_of(const Step& arrival) const {
    std::optional<Step> nearest;
    const auto distance = [&](const Step& other) {
      return std::abs(arrival.slice->start - other.slice->end);
    };
    for (const Step& other : senders_.at(arrival.slice->name)) {
      if (other.track.first == arrival.track.first) continue;
      if (!nearest || distance(other) < distance(*nearest)) nearest = other;
    }
    return nearest;
  }

  // The last slice to have ended by the time that the task was ready, unless one was then under
  // way.
  [[nodiscard]] std::optional<Step> maker_of(const Step& step) const {
    const TrackId id{step.track.first, step.slice->from};
    const auto track = trace_.tracks.find(id);
    if (step.slice->wait < 0 || track == trace_.tracks.end()) return std::nullopt;
    const Nanoseconds ready = step.slice->start - step.slice->wait;
    const std::deque<Slice>& slices = track->second.slices;
    auto after = std::ranges::upper_bound(slices, ready, {}, &Slice::start);
    for (; after != slices.begin(); --after) {
      const Slice& before = *std::prev(after);
      const bool began_then = before.start == ready && before.end > ready;
      if (!began_then && !visited_.contains(&before)) return Step{id, &before};
    }
    return std::nullopt;
  }

  const Trace& trace_;
  std::unordered_map<std::string_view, std::vector<Step>> senders_;
  std::unordered_set<const Slice*> visited_;
};

struct Share {
  long tasks = 0;
  Nanoseconds time = 0;
};

}  // namespace

const Slice* longest_graph(const Trace& trace, const std::optional<std::string>& name) {
  const Slice* longest = nullptr;
  for_each_slice(trace, [&](const Step& step) {
    const Slice& slice = *step.slice;
    if (slice.kind != Kind::graph || (name && *name != slice.name)) return;
    if (longest == nullptr || slice.end - slice.start > longest->end - longest->start)
      longest = &slice;
  });
  return longest;
}

std::vector<Step> critical_path(const Trace& trace, const Slice& graph) {
  std::optional<Step> step;
  for_each_slice(trace, [&](const Step& other) {
    const Slice& slice = *other.slice;
    if (!slice.computes() || slice.end > graph.end || slice.end < graph.start) return;
    if (!step || slice.end >= step->slice->end) step = other;
  });
  Causes causes(trace);
  std::vector<Step> path;
  for (; step && causes.visit(*step); step = causes.of(*step)) {
    if (step->slice->computes()) path.push_back(*step);
  }
  std::ranges::reverse(path);
  return path;
}

std::string describe(const Slice& graph, const std::vector<Step>& path, bool lists_tasks) {
  const auto whole = static_cast<double>(std::max<Nanoseconds>(graph.end - graph.start, 1));
  std::string text = fmt::format("{} took {}. Its critical path:\n", graph.name, time_text(whole));
  std::map<std::string_view, Share> classes;
  Nanoseconds waiting = 0;
  Nanoseconds travelling = 0;
  Nanoseconds reached = graph.start;
  int rank = path.empty() ? 0 : path.front().track.first;
  std::string listing;
  for (const auto& [track, slice] : path) {
    const Nanoseconds gap = std::max<Nanoseconds>(slice->start - reached, 0);
    const bool has_travelled = std::exchange(rank, track.first) != track.first;
    const Nanoseconds waited = has_travelled ? std::min(slice->wait, gap) : gap;
    waiting += waited;
    travelling += gap - waited;
    Share& share = classes[slice->task_class()];
    share.tasks += slice->kind == Kind::task ? 1 : 0;
    share.time += std::max<Nanoseconds>(slice->end - std::max(slice->start, reached), 0);
    reached = std::max(reached, slice->end);
    if (!lists_tasks) continue;
    listing += fmt::format("  rank {:<3} at {:>10} for {:>10}  {}\n", track.first,
                           time_text(static_cast<double>(slice->start)),
                           time_text(static_cast<double>(slice->end - slice->start)), slice->name);
  }
  const auto add_row = [&](Nanoseconds time, const std::string& what) {
    text += fmt::format("  {:>10} {:>5.1f}%  {}\n", time_text(static_cast<double>(time)),
                        100 * static_cast<double>(time) / whole, what);
  };
  for (const auto& [name, share] : classes) {
    add_row(share.time, fmt::format("{} x {}", share.tasks, name));
  }
  add_row(waiting, "ready, and waiting for a worker or for data");
  if (travelling > 0) add_row(travelling, "between ranks");
  add_row(graph.end - reached, "after the last task");
  return text + listing;
}

}  // namespace furl::trace_tool
