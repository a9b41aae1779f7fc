// One step of an inserted graph, from its insertion until it is done.
#pragma once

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

/// Lives in its successor, and is listed in its predecessor.
struct Edge {
  Node* successor;
  Edge* next;
};

/// A task, or without a kind a *gate*, which is done as soon as nothing is missing.
struct alignas(detail::cache_line_bytes) Node {
  /// Ends the list of a node that is done.
  static inline Edge closed{};

  std::atomic<Edge*> successors{&closed};
  std::atomic<int> missing{0};
  std::uint16_t operand_count = 0;
  bool wakes_program = false;
  int gpu = -1;
  Kind* kind = nullptr;
  Index serial = 0;  ///< Tells it from the earlier nodes in its place. Only the program reads it.
  Index number = 0;  ///< Of its call of insert().
  Index priority = 0;
  void* body = nullptr;
  Operand* operands = nullptr;
  /// For the body, the operands and the edges, which go to `overflow` if they do not fit.
  std::array<std::byte, 176> room;
  std::forward_list<std::vector<std::byte>> overflow;

  ~Node() { empty(); }

  /// Destroys the body and the operands.
  void empty();

  // Acquire pairs with the release that closes the list: its task's accesses have ended.
  [[nodiscard]] bool is_done() const {
    return successors.load(std::memory_order_acquire) == &closed;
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

  /// Some node must be done.
  Node& take() {
    for (;; advance()) {
      Node& node = (*chunks_[chunk_])[place_];
      if (!node.is_done()) continue;
      advance();
      detail::prefetch(&(*chunks_[chunk_])[(place_ + 3) % chunk_nodes]);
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
