// Collects what a task's outputs have for other ranks, and hands it to the pool's link.
#include <algorithm>

#include <furl/detail/worker.hpp>

#include "core/pool.hpp"
#include "data/gpu_copies.hpp"

namespace furl::detail {
namespace {

// Tiles cross ranks through the host, so MPI need not know CUDA. Successors on this rank do not
// wait for that, and the frame is gone by then, so the send keeps a copy of what names the task.
void send_from_gpu(const Task& task, int flow, Handle data, std::vector<int> ranks) {
  const auto* const start = reinterpret_cast<const std::byte*>(&task);
  const auto* const end =
      reinterpret_cast<const std::byte*>(task.key() + task.type->info->parameters);
  core::Pool& pool = *task.type->pool;
  pool.devices->when_on_host(pool, std::move(data), task.priority,
                             [&pool, flow, ranks = std::move(ranks),
                              frame = std::vector(start, end)](const Handle& tile) mutable {
                               pool.link->send(*reinterpret_cast<const Task*>(frame.data()), flow,
                                               tile, ranks);
                             });
}

}  // namespace

void Worker::add_destination(int owner, const Handle& data) {
  if (destinations_.empty()) outgoing_ = data.share();
  destinations_.push_back(owner);
  is_destination_[owner] = 1;
}

void Worker::send_to_destinations(const Task& task, int flow) {
  if (outgoing_ && data::may_be_on_a_gpu(*outgoing_) && task.type->pool->devices != nullptr) {
    send_from_gpu(task, flow, std::move(outgoing_), destinations_);
  } else {
    task.type->pool->link->send(task, flow, outgoing_, destinations_);
    sent_ = true;
  }
  forget_sends();
}

bool Worker::lands_here(int owner, int output, const Handle& data) {
  if (is_mine(owner)) return true;
  const bool is_noted = std::ranges::any_of(write_backs_, [&](const WriteBack& noted) {
    return noted.owner == owner && noted.output == output;
  });
  if (!is_receiving_ && !is_noted) write_backs_.push_back({owner, output, data.share()});
  return false;
}

bool Worker::send_write_backs(Task& task) {
  core::Link& link = *task.type->pool->link;
  for (const WriteBack& noted : write_backs_) {
    if (noted.data) data::bring_to_host(*noted.data);
  }
  task.missing = std::ssize(write_backs_);
  for (const WriteBack& noted : write_backs_) {
    link.write_back(task, noted.output, noted.data, noted.owner);
  }
  sent_ = true;
  write_backs_.clear();
  return true;
}

void Worker::forget_sends() {
  for (const int rank : destinations_) is_destination_[rank] = 0;
  destinations_.clear();
  outgoing_.reset();
  write_backs_.clear();
}

}  // namespace furl::detail
