// One step of an inserted graph, from its insertion until it is done.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <deque>
#include <forward_list>
#include <memory>
#include <span>
#include <vector>

#include <furl/detail/frame_cache.hpp>
#include <furl/detail/insertion.hpp>

namespace furl::insert {

struct Kind;
struct Node;

/// A value that is no collection's: a copy of another rank's tile, or a result on its way there.
/// The edges between the nodes that use it order their accesses.
struct Cell {
  detail::Handle value;
};

/// The private tiles of a reduction on this rank. A task has one from when it is ready until it is
/// done, so there are only a few more than can run at once. Execution's lock guards it.
struct Partials : Cell {
  std::vector<std::byte> identity;
  std::vector<detail::Handle> idle;
  detail::Extent extent;
  Index unmade = 0;
  std::deque<Node*> waiting;
};

/// Where a task finds one of its tiles.
struct Operand {
  detail::Element* element = nullptr;
  std::shared_ptr<Cell> cell{};
};

/// A node's successors. The program's thread adds to them until a worker closes the list. They are
/// kept side by side, so that the worker can fetch them all at once.
class Successors {
 public:
  /// For a list that is spent.
  void reopen() {
    later_.clear();
    state_.store(0, std::memory_order_relaxed);
  }

  /// False if it is closed. Acquire then pairs with close(): the node's task has ended.
  bool add(Node* successor) {
    int count = state_.load(std::memory_order_acquire);
    if (count < 0) return false;
    (count < near_count ? near_[count] : later_place(count)) = successor;
    return state_.compare_exchange_strong(count, count + 1, std::memory_order_acq_rel);
  }

  /// Calls `visit` with each stretch of them, in order. The node may then be given to another task.
  template <typename F>
  void close(F visit) {
    int left = state_.exchange(closed, std::memory_order_acq_rel);
    visit(std::span(near_).first(std::min(left, near_count)));
    left -= near_count;
    for (const Block* block = nullptr; left > 0; left -= Block::size) {
      block = block == nullptr ? first_block_ : block->next;
      visit(std::span(block->nodes).first(std::min(left, Block::size)));
    }
    state_.store(spent, std::memory_order_release);
  }

  [[nodiscard]] bool is_closed() const { return state_.load(std::memory_order_acquire) < 0; }
  [[nodiscard]] bool is_spent() const { return state_.load(std::memory_order_acquire) == spent; }
  [[nodiscard]] bool empty() const { return state_.load(std::memory_order_relaxed) <= 0; }

 private:
  static constexpr int closed = -1;
  static constexpr int spent = -2;
  static constexpr int near_count = 7;

  struct Block {
    static constexpr int size = 62;
    std::array<Node*, size> nodes;
    Block* next;
  };

  Node*& later_place(int count);

  std::atomic<int> state_{spent};  ///< Or else their number.
  std::array<Node*, near_count> near_;
  Block* first_block_ = nullptr;
  std::forward_list<Block> later_;  ///< The newest first. Workers go by the pointers.
};

/// A task, or without a kind a *gate*, which is done as soon as nothing is missing.
struct alignas(detail::cache_line_bytes) Node {
  Successors successors;
  Index serial = 0;  ///< Tells it from the earlier nodes in its place. Only the program reads it.
  std::atomic<int> missing{0};
  std::uint16_t operand_count = 0;
  bool wakes_program = false;
  int gpu = -1;
  Kind* kind = nullptr;
  Index number = 0;  ///< Of its call of insert().
  Index priority = 0;
  void* body = nullptr;
  Operand* operands = nullptr;
  /// For the body and the operands, which go to `overflow` if they do not fit.
  std::array<std::byte, 168> room;
  std::forward_list<std::vector<std::byte>> overflow;

  ~Node() { empty(); }

  /// Destroys the body and the operands.
  void empty();

  [[nodiscard]] bool is_done() const { return successors.is_closed(); }

  /// All that a usual task uses.
  void prefetch() const {
    for (std::size_t line = 0; line < 4; ++line) {
      detail::prefetch(reinterpret_cast<const std::byte*>(this) + line * detail::cache_line_bytes);
    }
  }
};

/// Stays valid after the node's place has gone to another. Only the program's thread may use one.
struct NodeRef {
  Node* node = nullptr;
  Index serial = 0;

  [[nodiscard]] bool is_pending() const {
    return node != nullptr && node->serial == serial && !node->is_done();
  }
};

/// The program's thread alone takes nodes, and finds those that are done by going round. So workers
/// have no list to return them to, and memory is walked in order.
class NodeStore {
 public:
  [[nodiscard]] Index capacity() const { return chunk_nodes * std::ssize(chunks_); }
  /// How many were ever taken.
  [[nodiscard]] Index taken() const { return taken_; }
  void grow();

  /// Some node must be spent.
  Node& take() {
    for (;; advance()) {
      Node& node = (*chunks_[chunk_])[place_];
      if (!node.successors.is_spent()) continue;
      advance();
      (*chunks_[chunk_])[(place_ + 3) % chunk_nodes].prefetch();
      node.serial = ++taken_;
      return node;
    }
  }

  template <typename F>
  void for_each_pending(F visit) const {
    for (const auto& chunk : chunks_) {
      for (const Node& node : *chunk) {
        if (!node.is_done()) visit(node);
      }
    }
  }

 private:
  static constexpr Index chunk_nodes = 128;

  void advance() {
    if (++place_ < chunk_nodes) return;
    place_ = 0;
    if (++chunk_ == chunks_.size()) chunk_ = 0;
  }

  std::vector<std::unique_ptr<std::array<Node, chunk_nodes>>> chunks_;
  std::size_t chunk_ = 0;
  Index place_ = 0;
  Index taken_ = 0;
};

}  // namespace furl::insert
