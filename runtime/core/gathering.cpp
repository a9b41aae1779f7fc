#include "core/gathering.hpp"

#include <fmt/core.h>

#include <furl/detail/flows.hpp>
#include <furl/error.hpp>

#include "core/frame_job.hpp"
#include "core/pool.hpp"
#include "data/gpu_copies.hpp"
#include "data/temporary.hpp"

namespace furl::core {

using detail::Handle;

namespace {

constexpr const char* wrong_senders =
    "is not sent what it waits for; a run with FURL_CHECK=1 says why";

// Where the "memory" of a datum that owns a gathering goes back to.
class Disposal final : public data::HostMemory {
  std::byte* take(Index /*size_bytes*/) override { return nullptr; }
  void give_back(std::byte* block, Index /*size_bytes*/) noexcept override {
    delete reinterpret_cast<Gathering*>(block);
  }
};

// These are added up, so they must not be linear in the key. The mixing is SplitMix64's.
std::uint64_t hash_of(int task_class, int flow, std::span<const Index> key) {
  std::uint64_t hash = 0;
  const auto mix = [&](Index value) {
    hash += static_cast<std::uint64_t>(value) + 0x9e3779b97f4a7c15U;
    hash = (hash ^ hash >> 30) * 0xbf58476d1ce4e5b9U;
    hash = (hash ^ hash >> 27) * 0x94d049bb133111ebU;
    hash ^= hash >> 31;
  };
  mix(task_class);
  mix(flow);
  for (const Index value : key) mix(value);
  return hash;
}

std::vector<Index> source_of(int task_class, int flow, std::span<const Index> key) {
  std::vector<Index> source{task_class, flow};
  for (const Index value : key) source.push_back(value);
  return source;
}

// An element that a sender has borrowed has no other holder, but its collection will keep what is
// written to it. The same goes for its stand-in.
bool may_write_over(const detail::Datum& datum) {
  return datum.may_write_in_place() && !datum.is_element && datum.home == nullptr &&
         !data::may_be_on_a_gpu(datum);
}

}  // namespace

Gathering::Gathering(const detail::Task& task, const detail::Reducer& reducer,
                     detail::Extent& extent)
    : graph_(task.type->pool->graph),
      task_{view_of(task).task_class, {task.key(), task.key() + task.type->info->parameters}},
      reducer_(reducer),
      extent_(extent) {}

Handle Gathering::make(const detail::Task& task, const detail::Reducer& reducer) {
  static Disposal disposal;
  Handle owner = detail::allocate_later({});
  owner->host.data = new Gathering(task, reducer, owner->extent);
  static_cast<data::Temporary&>(*owner).memory = &disposal;
  return owner;
}

Gathering& Gathering::in(const detail::Datum& datum) {
  return *static_cast<Gathering*>(datum.host.data);
}

void Gathering::add_sent(const detail::Sender& sender, Handle operand) {
  Lock held = lock();
  add(held, admit(sender), std::move(operand));
}

// All that was sent has been folded, up to the first position that is an element's.
void Gathering::add_element(Handle operand) {
  Lock held = lock();
  add(held, next_, std::move(operand));
}

Handle Gathering::take_result() {
  Lock held = lock();
  if (!has_input_) detail::refuse_missing_input(flow().name);
  if (arrived_ != awaited_ || balance_ != 0) refuse(wrong_senders);
  Handle result = std::move(partial_);
  held.unlock();
  if (result && !may_write_over(*result)) return data::clone(*result);
  detail::will_write(result.get());
  return result;
}

Index Gathering::arrived() const {
  const Lock held(lock_);
  return arrived_;
}

// The inputs may be many, so they are not read by make(), which runs under a spin lock.
Gathering::Lock Gathering::lock() {
  Lock held(lock_);
  if (!std::exchange(knows_inputs_, true)) read_inputs();
  return held;
}

void Gathering::read_inputs() {
  Index position = 0;
  const auto is_ours = [&](int flow) {
    has_input_ = has_input_ || flow == reducer_.flow;
    return flow == reducer_.flow;
  };
  const auto await = [&](const Edge& edge, std::span<const Index> key) {
    if (!is_ours(edge.flow)) return;
    ++awaited_;
    balance_ += hash_of(edge.peer_class, edge.peer_flow, key);
    if (!reducer_.is_ordered) return;
    positions_.emplace(source_of(edge.peer_class, edge.peer_flow, key), position++);
  };
  ask(graph_, task_, Question::inputs,
      {.edge = await,
       .element = [&](const Use& use) { position += is_ours(use.flow) ? 1 : 0; },
       .made = [&](int flow, bool /*is_new*/,
                   const detail::Extent& /*extent*/) { is_ours(flow); }});
}

// Returns the operand's position, if the order is fixed.
Index Gathering::admit(const detail::Sender& sender) {
  const std::span key(sender.key, graph_.info->classes[sender.task_class].parameters);
  if (++arrived_ > awaited_) refuse(wrong_senders);
  balance_ -= hash_of(sender.task_class, sender.flow, key);
  if (!reducer_.is_ordered) return 0;
  const auto found = positions_.find(source_of(sender.task_class, sender.flow, key));
  if (found == positions_.end()) refuse(wrong_senders);
  return positions_.extract(found).mapped();
}

void Gathering::add(Lock& lock, Index position, Handle operand) {
  if (operand) check_extent(operand->extent);
  if (!reducer_.is_ordered) return fold_at_once(lock, std::move(operand));
  early_.emplace(position, std::move(operand));
  fold_in_order(lock);
}

void Gathering::check_extent(const detail::Extent& extent) {
  if (extent_ == detail::Extent{}) extent_ = extent;
  if (extent == extent_) return;
  refuse(fmt::format("cannot reduce a tile of {} x {} entries with one of {} x {}", extent.rows,
                     extent.columns, extent_.rows, extent_.columns));
}

// Whoever finds the partial result taken leaves its own operand there, and so no thread waits for
// another's fold, and each has at most two tiles.
void Gathering::fold_at_once(Lock& lock, Handle operand) {
  while (operand && partial_) {
    Handle other = std::move(partial_);
    lock.unlock();
    operand = fold(std::move(other), std::move(operand));
    lock.lock();
  }
  if (operand) partial_ = std::move(operand);
}

// One thread folds, also what others leave meanwhile. Its own edge has not been counted yet, so
// the task cannot start before it has finished.
void Gathering::fold_in_order(Lock& lock) {
  if (std::exchange(is_folding_, true)) return;
  for (; !early_.empty() && early_.begin()->first == next_; ++next_) {
    Handle operand = std::move(early_.extract(early_.begin()).mapped());
    Handle so_far = std::move(partial_);
    lock.unlock();
    so_far = fold(std::move(so_far), std::move(operand));
    lock.lock();
    partial_ = std::move(so_far);
  }
  is_folding_ = false;
}

Handle Gathering::fold(Handle left, Handle right) const {
  if (!left) return right;
  if (!right) return left;
  data::bring_to_host(*left);
  data::bring_to_host(*right);
  Handle result = may_write_over(*left)    ? left.share()
                  : may_write_over(*right) ? right.share()
                                           : detail::allocate(left->extent);
  reducer_.fold(graph_.object.get(), task_.key.data(),
                {detail::will_write(result.get()), left.get(), right.get()});
  return result;
}

const detail::FlowInfo& Gathering::flow() const {
  return graph_.info->classes[task_.task_class].flows[reducer_.flow];
}

void Gathering::refuse(const std::string& problem) const {
  throw Error(fmt::format("flow {} of {} on line {} {}", flow().name, task_name(graph_, task_),
                          flow().line, problem));
}

}  // namespace furl::core
