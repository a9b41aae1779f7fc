#include "trace/recorder.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace furl::trace {

// Split tasks come first, so that their parts are shown under them.
Recorder::Recorder(Spool* spool, int cores)
    : spool_(spool), graphs_(&open("graphs", "", true)), splits_(&open("split tasks", "", true)) {
  for (int core = 0; core < cores; ++core) {
    workers_.push_back(&open(fmt::format("worker {}", core), "cores"));
  }
  arrivals_ = &open("arrivals", "");
  messages_ = &open("messages", "", true);
}

Stream& Recorder::open(const std::string& name, const std::string& device, bool overlaps) {
  const std::lock_guard lock(lock_);
  devices_.push_back(device);
  return streams_.emplace_back(name, static_cast<int>(streams_.size()), overlaps, spool_);
}

Stream& Recorder::gpu_stream(int gpu, int stream) {
  return open(fmt::format("GPU {} stream {}", gpu, stream), fmt::format("GPU {}", gpu));
}

Stream& Recorder::bus(int gpu, bool goes_in) {
  return open(fmt::format("GPU {} {}", gpu, goes_in ? "in" : "out"), "");
}

std::uint32_t Recorder::label(const detail::GraphInfo& graph, const detail::ClassInfo& task_class) {
  const std::lock_guard lock(lock_);
  const auto [entry, is_new] = numbers_.emplace(&task_class, labels_.size());
  if (is_new) {
    labels_.push_back(
        {graph.name, task_class.name, static_cast<std::size_t>(task_class.parameters)});
  }
  return entry->second;
}

std::uint32_t Recorder::label(const Label& label) {
  const std::lock_guard lock(lock_);
  const auto number = std::ranges::find(labels_, label) - labels_.begin();
  if (number == std::ssize(labels_)) labels_.push_back(label);
  return static_cast<std::uint32_t>(number);
}

void Recorder::add_split(const Event& event) {
  const std::lock_guard lock(lock_);
  splits_->add(event);
}

void Recorder::add_graph(const detail::GraphInfo& graph, Ticks start, Ticks end) {
  const std::lock_guard lock(lock_);
  const auto [entry, is_new] = numbers_.emplace(&graph, labels_.size());
  if (is_new) labels_.push_back({"", graph.name});
  graphs_->add({Kind::graph, {entry->second}, {}, start, end, 0});
}

}  // namespace furl::trace
