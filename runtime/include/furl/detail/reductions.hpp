// What the code written by furlc needs for a flow with `reduce`. Other graphs do not include it.
#pragma once

// The first two are for the usual operations, such as std::max and std::plus.
#include <algorithm>
#include <functional>
#include <utility>

#include <furl/detail/worker.hpp>

namespace furl::detail {

/// One step of a reduction, on the host. `result` may be `left` or `right`.
struct Fold {
  const Datum* result;
  const Datum* left;
  const Datum* right;
};

template <typename T, typename Operation>
void fold_entries(const Fold& fold, Operation operation) {
  const Tile<T> result = view<T>(fold.result);
  const Tile<const T> left = view<const T>(fold.left);
  const Tile<const T> right = view<const T>(fold.right);
  for (Index column = 0; column < result.columns; ++column) {
    for (Index row = 0; row < result.rows; ++row) {
      result(row, column) = operation(left(row, column), right(row, column));
    }
  }
}

/// A flow that reduces.
struct Reducer {
  int flow;
  bool is_ordered;
  /// Takes the graph's object, and the key of the task that has the flow.
  void (*fold)(void*, const Index* key, const Fold&);
};

/// Until its task runs, the slot of such a flow is empty or holds a core::Gathering.
class Reductions {
 public:
  /// For a class whose inputs can be counted only by a loop.
  static constexpr Index uncounted = Worker::uncounted;

  /// As Worker::arrive(), for a task with `F` flows that waits for `inputs` edges in all.
  /// The edge counts only once its operand is folded, which keeps the frame waiting meanwhile.
  template <std::size_t F, std::size_t P>
  [[gnu::noinline]] static Task* arrive(Worker& worker, int task_class, const Key<P>& key,
                                        const Reducer& reducer, Index inputs, const Sender& sender,
                                        Handle operand) {
    TaskClass& type = worker.classes_[task_class];
    add_sent(find_gathering<F>(worker, type, key, reducer, inputs), sender, std::move(operand));
    return count_edge(worker, type, key, reducer.flow);
  }

  /// `<- A(i)`, for a task that is about to run. These come in the order of the inputs.
  static void add_element(Task& task, const Reducer& reducer, Element& element);
  /// After those, leaves the result in the flow's slot. Nobody else holds it.
  static Datum* finish(Task& task, const Reducer& reducer);

 private:
  template <std::size_t F, std::size_t P>
  static Handle find_gathering(Worker& worker, TaskClass& type, const Key<P>& key,
                               const Reducer& reducer, Index inputs) {
    const std::uint64_t hash = WaitingTable::hash(type, key);
    WaitingTable::Shard& shard = worker.table_->shard_of(hash);
    const SpinLock::Guard lock(shard.lock);
    Task** const link = shard.find(hash, type, key);
    Task* task = *link;
    if (task == nullptr) {
      if (inputs == uncounted) inputs = Worker::count_gathered(type, key.data(), reducer.flow);
      task = worker.make_task<F>(type, key, inputs);
      shard.add(link, task, hash);
    }
    return open(*task, reducer).share();
  }

  template <std::size_t P>
  static Task* count_edge(Worker& worker, TaskClass& type, const Key<P>& key, int flow) {
    const std::uint64_t hash = WaitingTable::hash(type, key);
    WaitingTable::Shard& shard = worker.table_->shard_of(hash);
    const SpinLock::Guard lock(shard.lock);
    Task** const link = shard.find(hash, type, key);
    Task* const task = *link;
    // Only a surplus edge to another of its flows can have let it go.
    if (task == nullptr) Worker::refuse_surplus(type, key.data(), flow);
    if (--task->missing > 0) return nullptr;
    shard.remove(link);
    task->missing = Task::joined;
    return worker.make_ready(task);
  }

  /// The flow's slot, with a gathering in it.
  static Handle& open(Task& task, const Reducer& reducer);
  static void add_sent(const Handle& gathering, const Sender& sender, Handle operand);
};

}  // namespace furl::detail
