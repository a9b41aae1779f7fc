#include "sim/memories.hpp"

#include <algorithm>

namespace furl::sim {

Value::~Value() {
  for (int gpu = 0; gpu < std::ssize(copies_); ++gpu) memories_->drop(*this, gpu);
}

sched::Operand Value::as_operand(bool writes) const {
  sched::Operand operand{this, extent.bytes(), writes, on_host_at_.has_value(), 0};
  for (std::size_t gpu = 0; gpu < copies_.size(); ++gpu) {
    if (copies_[gpu].valid_at) operand.on_gpus |= std::uint64_t{1} << gpu;
  }
  return operand;
}

Memories::Memories(const Machine& machine, const Events& events, trace::Recorder* recorder)
    : bus_(machine.bus.value_or(model::Link{})),
      events_(events),
      gpus_(machine.gpu.workers, {machine.gpu_memory_bytes}) {
  for (int gpu = 0; recorder != nullptr && machine.bus && gpu < machine.gpu.workers; ++gpu) {
    gpus_[gpu].in.track = &recorder->bus(gpu, true);
    gpus_[gpu].out.track = &recorder->bus(gpu, false);
  }
}

Value::Copy& Memories::copy_of(Value& value, int gpu) {
  value.memories_ = this;
  value.copies_.resize(gpus_.size());
  return value.copies_[gpu];
}

double Memories::carry(Lane& lane, std::uint32_t label, Index bytes, double earliest) {
  const double start = std::max({earliest, lane.free_at, events_.now()});
  lane.free_at = start + bus_.seconds_for(bytes);
  bytes_moved_ += bytes;
  if (lane.track != nullptr) {
    lane.track->add({trace::Kind::transfer,
                     {label},
                     {},
                     ticks_of(start),
                     ticks_of(lane.free_at),
                     static_cast<std::uint64_t>(bytes)});
  }
  return lane.free_at;
}

double Memories::bring_home(Value& value) {
  for (std::size_t gpu = 0; gpu < value.copies_.size() && !value.on_host_at_; ++gpu) {
    if (const std::optional<double> valid_at = value.copies_[gpu].valid_at) {
      value.on_host_at_ = carry(gpus_[gpu].out, trace::from_gpu, value.extent.bytes(), *valid_at);
    }
  }
  return std::max(value.on_host_at_.value_or(0), events_.now());
}

// A copy that is in use keeps its room until its last user ends.
void Memories::drop(Value& value, int gpu) {
  Value::Copy& copy = value.copies_[gpu];
  copy.valid_at.reset();
  if (!copy.has_room || copy.users > 0) return;
  copy.has_room = false;
  gpus_[gpu].unused.erase(copy.place);
  gpus_[gpu].unused_bytes -= value.extent.bytes();
  gpus_[gpu].free_bytes += value.extent.bytes();
}

void Memories::outdate_copies(Value& value) {
  for (int gpu = 0; gpu < std::ssize(value.copies_); ++gpu) drop(value, gpu);
}

void Memories::written_on_host(Value& value) {
  outdate_copies(value);
  value.on_host_at_ = events_.now();
}

// Returns when the room is free.
double Memories::make_room(int gpu, Index bytes) {
  double free_at = 0;
  while (gpus_[gpu].free_bytes < bytes) {
    Value& victim = *gpus_[gpu].unused.front();
    free_at = std::max(free_at, bring_home(victim));
    drop(victim, gpu);
  }
  return free_at;
}

std::optional<double> Memories::claim(int gpu, std::span<const Access> accesses) {
  Gpu& memory = gpus_[gpu];
  Index needed = 0;
  for (const Access& access : accesses) {
    if (copy_of(*access.value, gpu).users == 0) needed += access.value->extent.bytes();
  }
  if (needed - memory.unused_bytes > memory.free_bytes) return std::nullopt;
  for (const Access& access : accesses) {
    Value::Copy& copy = access.value->copies_[gpu];
    if (copy.users++ > 0 || !copy.has_room) continue;
    memory.unused.erase(copy.place);
    memory.unused_bytes -= access.value->extent.bytes();
  }
  double ready_at = events_.now();
  for (const auto& [value, writes] : accesses) {
    Value::Copy& copy = value->copies_[gpu];
    const Index bytes = value->extent.bytes();
    double room_at = 0;
    if (!std::exchange(copy.has_room, true)) {
      room_at = make_room(gpu, bytes);
      memory.free_bytes -= bytes;
    }
    if (!copy.valid_at && value->as_operand(writes).has_value()) {
      copy.valid_at = carry(memory.in, trace::to_gpu, bytes, std::max(room_at, bring_home(*value)));
    }
    ready_at = std::max(ready_at, copy.valid_at.value_or(room_at));
  }
  return ready_at;
}

void Memories::release(int gpu, std::span<const Access> accesses) {
  for (const auto& [value, writes] : accesses) {
    Value::Copy& copy = value->copies_[gpu];
    if (writes) {
      outdate_copies(*value);
      value->on_host_at_.reset();
      copy.valid_at = events_.now();
    }
    if (--copy.users > 0) continue;
    copy.place = gpus_[gpu].unused.insert(gpus_[gpu].unused.end(), value);
    gpus_[gpu].unused_bytes += value->extent.bytes();
    if (!copy.valid_at) drop(*value, gpu);
  }
}

double Memories::quiet_at() const {
  double time = 0;
  for (const Gpu& gpu : gpus_) time = std::max(time, gpu.out.free_at);
  return time;
}

}  // namespace furl::sim
