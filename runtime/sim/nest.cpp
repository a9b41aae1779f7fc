#include "sim/nest.hpp"

#include <algorithm>
#include <new>

#include <furl/detail/task.hpp>

namespace furl::sim {

namespace {
constexpr std::byte filling{0x3f};
}

void StandIn::restore() {
  for (std::vector<std::byte>& bytes : sizes_) std::ranges::fill(bytes, filling);
}

void* StandIn::at_least(Index bytes) {
  if (sizes_.empty() || std::ssize(sizes_.back()) < bytes) {
    const Index before = sizes_.empty() ? 1 : std::ssize(sizes_.back());
    sizes_.emplace_back(std::max(bytes, 2 * before), filling);
  }
  return sizes_.back().data();
}

// The body reads its parameters and tiles from a frame, so it gets one that holds nothing.
Nest::Nest(const Task& task, Context& context, Index inner_tile, StandIn& stand_in)
    : context_(context), inner_tile_(inner_tile) {
  const detail::ClassInfo& info = task.info();
  std::vector<Index> words(sizeof(detail::Task) / sizeof(Index) + info.parameters +
                           info.flows.size());
  auto* const frame = new (words.data()) detail::Task{};
  std::ranges::copy(task.id.key, frame->key());
  std::vector<detail::Datum> data(task.values.size());
  for (std::size_t flow = 0; flow < data.size(); ++flow) {
    const std::shared_ptr<Value>& value = task.values[flow];
    new (frame->data(info.parameters) + flow) detail::Handle(value ? &data[flow] : nullptr);
    if (!value) continue;
    data[flow].extent = value->extent;
    data[flow].host = {stand_in.at_least(value->extent.bytes()),
                       std::max<Index>(value->extent.rows, 1)};
  }
  info.steps->recursive_body(task.run.graph.object.get(), *frame, *this);
  if (is_empty()) stand_in.restore();
}

Run* Nest::start_next(Task& parent) {
  running_.reset();
  if (started_ == graphs_.size()) return nullptr;
  running_ = std::make_unique<Run>(Run{graphs_[started_++], parent.priority, &parent});
  return running_.get();
}

}  // namespace furl::sim
