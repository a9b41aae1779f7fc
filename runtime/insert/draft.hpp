// A node while the program's thread is making it.
#pragma once

#include <limits>
#include <memory>

#include <furl/insert.hpp>

#include "insert/execution.hpp"

namespace furl::insert {

class Draft {
 public:
  /// A gate.
  explicit Draft(Execution& execution)
      : execution_(execution), node_(execution.take_node()), free_(node_.room.data()) {
    node_.successors.reopen();
    node_.missing.store(unlinked, std::memory_order_relaxed);
    node_.kind = nullptr;
    node_.wakes_program = false;
    node_.priority = 0;
    node_.gpu = -1;
    node_.overflow.clear();
  }

  /// A task, which takes over `body`. It needs an operand for each of the body_type's modes.
  Draft(Execution& execution, Kind& kind, void* body) : Draft(execution) {
    const detail::BodyType& body_type = *kind.body_type;
    node_.kind = &kind;
    node_.operands = static_cast<Operand*>(take(body_type.modes.size() * sizeof(Operand)));
    void* const kept = take(body_type.size_bytes, body_type.alignment_bytes);
    body_type.move(body, kept);
    node_.body = kept;
  }

  Node* operator->() const { return &node_; }
  [[nodiscard]] NodeRef ref() const { return {&node_, node_.serial}; }

  void add(detail::Element& element) {
    new (node_.operands + node_.operand_count++) Operand{&element};
  }
  void add(const Operand& operand) {
    new (node_.operands + node_.operand_count++) Operand(operand);
  }

  void follow(const NodeRef& before) {
    if (before.node == nullptr || before.node == &node_) return;
    if (before.node->serial == before.serial && before.node->successors.add(&node_)) ++awaited_;
  }

  void read(Users& users) {
    follow(users.writer);
    execution_.reads().add(users, ref());
  }

  void write(Users& users) {
    const NodeRef writer = users.writer;
    if (!follow_readers(users)) follow(writer);
    users.writer = ref();
  }

  /// They are then no longer the value's readers. False if there was none.
  bool follow_readers(Users& users) {
    const bool any =
        execution_.reads().for_each_reader(users, [&](const NodeRef& reader) { follow(reader); });
    users.last_read = -1;
    users.cleared_at = node_.serial;
    return any;
  }

  /// Makes it wait for an Execution::lift() as well.
  void hold_back() { ++awaited_; }

  NodeRef submit() {
    if (awaited_ > 0) {
      execution_.lift(node_, unlinked - awaited_);
    } else {
      node_.missing.store(0, std::memory_order_relaxed);
      execution_.hand_over(node_);
    }
    return ref();
  }

 private:
  /// Keeps predecessors that end meanwhile from starting it.
  static constexpr int unlinked = std::numeric_limits<int>::max();

  void* take(std::size_t size_bytes, std::size_t alignment_bytes = alignof(Operand)) {
    if (std::align(alignment_bytes, size_bytes, free_, free_bytes_) == nullptr) [[unlikely]] {
      overflow(size_bytes, alignment_bytes);
    }
    free_bytes_ -= size_bytes;
    return std::exchange(free_, static_cast<std::byte*>(free_) + size_bytes);
  }

  [[gnu::cold]] void overflow(std::size_t size_bytes, std::size_t alignment_bytes) {
    free_bytes_ = size_bytes + alignment_bytes;
    free_ = node_.overflow.emplace_front(free_bytes_).data();
    std::align(alignment_bytes, size_bytes, free_, free_bytes_);
  }

  Execution& execution_;
  Node& node_;
  void* free_;
  std::size_t free_bytes_ = sizeof(Node::room);
  int awaited_ = 0;
};

/// Errands are short, and other tasks or ranks are waiting for them.
inline constexpr Index errand_priority = std::numeric_limits<Index>::max() / 2;

/// That of a task of Furl's own, whose body gets its operands' data.
template <typename Body, detail::Mode... Modes>
struct ErrandType {
  static void on_core(void* body, const detail::Handle* slots) {
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      (*static_cast<Body*>(body))(*slots[I]...);
    }(std::make_index_sequence<sizeof...(Modes)>());
  }

  static constexpr std::array<detail::Mode, sizeof...(Modes)> modes{Modes...};
  static constexpr detail::BodyType body_type{
      sizeof(Body), alignof(Body), detail::move_body<Body>, detail::destroy_body<Body>, on_core,
      nullptr,      modes};
};

template <detail::Mode... Modes, typename Body>
Draft errand(Execution& execution, std::string_view name, Body body) {
  Kind& kind = execution.kinds().find(ErrandType<Body, Modes...>::body_type, name, true);
  Draft draft(execution, kind, &body);
  draft->priority = errand_priority;
  draft->number = draft->serial;
  return draft;
}

}  // namespace furl::insert
