// The part of a worker that generated code talks to while it releases a task's successors.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <new>
#include <vector>

#include <furl/detail/frame_cache.hpp>
#include <furl/detail/scan.hpp>
#include <furl/detail/task.hpp>
#include <furl/detail/waiting_table.hpp>

namespace furl::detail {

/// For each flow of a task, how many edges it waits for.
template <std::size_t Flows>
using Awaited = std::array<Index, Flows>;

template <std::size_t Flows>
constexpr Index total(const Awaited<Flows>& awaited) {
  Index sum = 0;
  unrolled<Flows>([&](std::size_t flow) { sum += awaited[flow]; });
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

/// Hands a task's hold on a datum to its successors. For a wide fan, the further holds are counted
/// in bulk. That misleads nobody: until the spare ones go back, the task holds the datum anyway.
class Shares {
 public:
  explicit Shares(Handle& own) : own_(own) {}
  Shares(const Shares&) = delete;
  Shares& operator=(const Shares&) = delete;
  ~Shares() { return_spares(); }

  [[nodiscard]] const Handle& own() const { return own_; }

  /// As Handle::pass().
  [[gnu::always_inline]] Handle pass(bool last_use) {
    if (last_use) {
      return_spares();
      return Handle(own_.release());
    }
    if (!own_) return {};
    if (spares_ == 0) {
      spares_ = ++draws_ <= single_draws ? 1 : bulk;
      own_->state.fetch_add(spares_, std::memory_order_relaxed);  // As in Handle::share().
    }
    --spares_;
    return Handle(own_.get());
  }

 private:
  static constexpr int single_draws = 2;
  static constexpr std::uint64_t bulk = 1 << 16;

  // Relaxed: our own hold remains, and nobody has used the datum through these.
  void return_spares() {
    if (spares_ != 0) own_->state.fetch_sub(std::exchange(spares_, 0), std::memory_order_relaxed);
  }

  Handle& own_;
  std::uint64_t spares_ = 0;
  int draws_ = 0;
};

/// Used by one thread at a time, for one taskpool at a time.
class Worker : public Scan {
 public:
  /// An edge reaches `flow` of a task on this rank, whose first `D` flows carry data. `data` is
  /// empty for the others. Returns the task if that made it ready, for the caller to add its
  /// priority.
  template <int D, std::size_t P, std::size_t F>
  [[gnu::always_inline]] Task* arrive(int task_class, const Key<P>& key, int flow, Handle data,
                                      const Awaited<F>& awaited) {
    TaskClass& type = classes_[task_class];
    const Index inputs = total(awaited);
    if (flow >= D) return signal<F>(type, key, flow, inputs, awaited[flow]);
    return deliver<F>(type, key, flow, inputs, data.release());
  }

  /// The same for a class whose inputs can be counted only by a loop, which must not be repeated
  /// for each of them.
  template <int D, std::size_t F, std::size_t P>
  [[gnu::always_inline]] Task* arrive_at_gather(int task_class, const Key<P>& key, int flow,
                                                Handle data) {
    TaskClass& type = classes_[task_class];
    if (flow >= D) return signal<F>(type, key, flow, uncounted, uncounted);
    return deliver<F>(type, key, flow, uncounted, data.release());
  }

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
  friend class Reductions;

  static constexpr Index uncounted = std::numeric_limits<Index>::max();

  // These two are compiled once for each shape of frame, and not for each edge.

  /// Takes over a hold on `datum`.
  template <std::size_t F, std::size_t P>
  [[gnu::noinline]] Task* deliver(TaskClass& type, const Key<P>& key, int flow, Index inputs,
                                  Datum* datum) {
    Handle data(datum);
    return meet<F>(type, key, flow, inputs, [&](Task& task) {
      Handle& slot = task.data(P)[flow];
      if (slot) refuse_surplus(type, key.data(), flow);
      slot = std::move(data);
    });
  }

  template <std::size_t F, std::size_t P>
  [[gnu::noinline]] Task* signal(TaskClass& type, const Key<P>& key, int flow, Index inputs,
                                 Index flow_inputs) {
    return meet<F>(type, key, flow, inputs, [&](Task& task) {
      if (++task.signals(P)[flow] > flow_inputs) refuse_surplus(type, key.data(), flow);
    });
  }

  template <std::size_t F, std::size_t P, typename Fill>
  [[gnu::always_inline]] Task* meet(TaskClass& type, const Key<P>& key, int flow, Index inputs,
                                    Fill fill) {
    if (inputs <= 1) {
      Task* const task = make_task<F>(type, key, 0);
      fill(*task);
      return make_ready(task);
    }
    const std::uint64_t hash = WaitingTable::hash(type, key);
    WaitingTable::Shard& shard = table_->shard_of(hash);
    const SpinLock::Guard lock(shard.lock);
    Task** const link = shard.find(hash, type, key);
    Task* task = *link;
    if (task == nullptr) {
      if (inputs == uncounted) inputs = count_gathered(type, key.data(), flow);
      task = make_task<F>(type, key, inputs - 1);
      fill(*task);
      if (inputs > 1) {
        shard.add(link, task, hash);
        return nullptr;
      }
    } else {
      fill(*task);
      if (--task->missing > 0) return nullptr;
      shard.remove(link);
    }
    task->missing = Task::joined;
    return make_ready(task);
  }

  template <std::size_t F, std::size_t P>
  [[gnu::always_inline]] Task* make_task(TaskClass& type, const Key<P>& key, Index missing) {
    Task* const task = frames_.take(frame_lines(P, F));
    task->type = &type;
    task->missing = missing;
    unrolled<P>([&](std::size_t i) { task->key()[i] = key[i]; });
    // An empty handle is also a count of no signals.
    unrolled<F>([&](std::size_t i) { new (task->data(P) + i) Handle(); });
    ++made_;
    return task;
  }

  static Index count_gathered(const TaskClass& type, const Index* key, int flow);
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
