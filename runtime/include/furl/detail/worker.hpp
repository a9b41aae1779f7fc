// The part of a worker that generated code talks to while it releases a task's successors.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <vector>

#include <furl/detail/frame_cache.hpp>
#include <furl/detail/scan.hpp>
#include <furl/detail/task.hpp>
#include <furl/detail/waiting_table.hpp>

namespace furl::detail {

template <std::size_t Parameters>
using Key = std::array<Index, Parameters>;

/// For each flow of a task, how many edges it waits for.
template <std::size_t Flows>
using Awaited = std::array<Index, Flows>;

template <std::size_t Flows>
constexpr Index total(const Awaited<Flows>& awaited) {
  Index sum = 0;
  for (const Index count : awaited) sum += count;
  return sum;
}

/// The flow of a task that an edge comes from.
struct Sender {
  int task_class;
  int flow;
  const Index* key;

  [[nodiscard]] bool is(int of_class, int of_flow) const {
    return task_class == of_class && flow == of_flow;
  }
};

/// Used by one thread at a time, for one taskpool at a time.
class Worker : public Scan {
 public:
  /// An edge reaches `flow` of a task on this rank. `data` is empty for CTL. Returns the task if
  /// that made it ready, for the caller to add its priority.
  template <std::size_t P, std::size_t F>
  Task* arrive(int task_class, const Key<P>& key, int flow, Handle data,
               const Awaited<F>& awaited) {
    TaskClass& type = classes_[task_class];
    const Index inputs = total(awaited);
    if (inputs > 1) {
      return meet(type, key.data(), P, F, flow, data, awaited[flow], [&] { return inputs; });
    }
    Task* const task = make_task(type, key.data(), P, F);
    *(task->data(P) + flow) = std::move(data);
    return make_ready(task);
  }

  /// The same for a class whose inputs can be counted only by a loop, which must not be repeated
  /// for each of them.
  Task* arrive_at_gather(int task_class, const Index* key, int flow, Handle data);

  /// For an edge whose target does not name its sender.
  [[noreturn]] void refuse_arrival(int task_class, const Index* key, int flow) const;

  /// Whether the task being released ran on another rank, which has seen to all but our own part.
  [[nodiscard]] bool is_receiving() const { return is_receiving_; }

  /// Whether a successor with that owner runs here. If not, send() will take `data` there.
  bool stays_here(int owner, const Handle& data) {
    if (is_mine(owner)) return true;
    if (!is_receiving_ && is_destination_[owner] == 0) add_destination(owner, data);
    return false;
  }

  /// Ends the release of a flow.
  void send(const Task& task, int flow) {
    if (!destinations_.empty()) send_to_destinations(task, flow);
  }

  /// Whether an element with that owner is written here. If not, suspend() will take `data` there.
  bool lands_here(int owner, int output, const Handle& data);

  /// If write-backs were noted, sends them and returns true. The task is then no longer the
  /// caller's: it runs again, as Task::resumed, once they have landed, so that its successors
  /// find the new values in the collection.
  bool suspend(Task& task) { return !write_backs_.empty() && send_write_backs(task); }

  /// Every element that a task names passes through here first.
  Element& reach(Element& element, Intent intent) {
    if (element.is_resident()) [[unlikely]] {
      reach_resident(element, intent);
    }
    return element;
  }

  /// `RW X [in_place] <- X task(i)`, which may write an element that its sender only read.
  Datum* write_in_place(Handle& slot) {
    if (slot && slot->is_element) reach(static_cast<Element&>(*slot), Intent::write);
    return will_write(slot.get());
  }

  Index hidden_copies = 0;

 protected:
  struct WriteBack {
    int owner;
    int output;
    Handle data;
  };

  Worker(int rank, int ranks, core::FrameDepot& depot, WaitingTable& table);

  Task* make_task(TaskClass& type, const Index* key, std::size_t parameters, std::size_t flows) {
    Task* const task = frames_.take(frame_lines(parameters, flows));
    task->type = &type;
    task->missing = 0;
    for (std::size_t i = 0; i < parameters; ++i) task->key()[i] = key[i];
    // An empty handle is also a count of no signals.
    for (std::size_t i = 0; i < flows; ++i) new (task->data(parameters) + i) Handle();
    ++made_;
    return task;
  }

  Task* make_ready(Task* task) {
    task->priority = base_priority_;
    ready_.append(task);
    ++ready_count_;
    return task;
  }

  /// Drops what a release that threw had noted.
  void forget_sends();

  FrameCache frames_;
  TaskClass* classes_ = nullptr;
  Index base_priority_ = 0;
  TaskList ready_;
  Index ready_count_ = 0;
  Index made_ = 0;  ///< Frames, since the pool was last told.
  bool is_receiving_ = false;
  bool sent_ = false;  ///< Since the last progress on the network.

 private:
  // Inline, so that the loops over the key and the flows unroll.
  template <typename CountInputs>
  [[gnu::always_inline]] Task* meet(TaskClass& type, const Index* key, std::size_t parameters,
                                    std::size_t flows, int flow, Handle& data, Index flow_inputs,
                                    CountInputs count_inputs) {
    const std::uint64_t hash = WaitingTable::hash(type, key, parameters);
    WaitingTable::Shard& shard = table_->shard_of(hash);
    const SpinLock::Guard lock(shard.lock);
    Task** const link = shard.find(hash, type, key, parameters);
    Task* task = *link;
    if (task == nullptr) {
      const Index inputs = count_inputs();
      task = make_task(type, key, parameters, flows);
      task->missing = inputs;
      shard.add(link, task, hash);
    }
    if (flow >= type.info->data_flows) {
      if (++task->signals(parameters)[flow] > flow_inputs) refuse_surplus(type, key, flow);
    } else {
      Handle& slot = task->data(parameters)[flow];
      if (slot) refuse_surplus(type, key, flow);
      slot = std::move(data);
    }
    if (--task->missing > 0) return nullptr;
    shard.remove(link);
    task->missing = Task::joined;
    return make_ready(task);
  }

  [[noreturn]] static void refuse_surplus(const TaskClass& type, const Index* key, int flow);
  void reach_resident(Element& element, Intent intent);
  void add_destination(int owner, const Handle& data);
  void send_to_destinations(const Task& task, int flow);
  bool send_write_backs(Task& task);

  WaitingTable* table_;
  std::vector<std::uint8_t> is_destination_;
  std::vector<int> destinations_;
  Handle outgoing_;
  std::vector<WriteBack> write_backs_;
};

}  // namespace furl::detail
