// What the program's thread knows of each tile: who used it last, and which ranks have its value.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include <furl/tile_ref.hpp>

#include "insert/draft.hpp"

namespace furl::insert {

struct OpenReduction;
struct Partition;

/// The tasks that a new user of one value must follow.
class Users {
 public:
  void add_reader(Draft& reader) {
    reader.follow(writer_);
    if (readers_.size() == readers_.capacity()) [[unlikely]] {
      drop_finished(readers_);
    }
    readers_.push_back(reader.ref());
  }

  void add_writer(Draft& writer) {
    if (readers_.empty()) writer.follow(writer_);
    for (const NodeRef& reader : readers_) writer.follow(reader);
    set_writer(writer.ref());
  }

  /// For a node that follows all users so far, or makes a new value elsewhere.
  void set_writer(const NodeRef& writer) {
    readers_.clear();
    writer_ = writer;
  }

  /// Leaves room for as many again, so that a list of any length costs constant time a node.
  static void drop_finished(std::vector<NodeRef>& nodes);

 private:
  NodeRef writer_;
  std::vector<NodeRef> readers_;  ///< Since the writer, which they follow.
};

/// How another rank came by the value of one of ours, or we by one of another's.
enum class Source { none, fetch, broadcast };

struct Place {
  /// The owner's element, or another rank's copy, or neither.
  Operand value;
  Users users;
  /// No use needs more than its edges: it is ours, nobody has a copy, and nothing below is set.
  bool is_plain = false;

  detail::TileName name;
  Source source = Source::none;                  ///< Of our copy.
  std::vector<std::pair<int, Source>> copies{};  ///< The owner's list of them, by rank.
  std::shared_ptr<OpenReduction> reduction{};
  std::shared_ptr<Partition> partition{};
  bool is_part = false;
  bool is_joined = false;  ///< Of a part.
  /// Whether every rank knows its size.
  bool is_sized = name.extent != nullptr;

  [[nodiscard]] bool is_ours() const { return value.element != nullptr; }

  /// For a tile that is ours, or whose size is known everywhere.
  [[nodiscard]] detail::Extent extent() const {
    return name.extent != nullptr ? name.extent(name) : name.element->extent;
  }

  void use(Draft& user, bool writes) {
    user.add(value);
    writes ? users.add_writer(user) : users.add_reader(user);
  }
};

/// A hash table, of which nothing is ever erased or moved.
class Places {
 public:
  Places() : slots_(64) {}

  [[nodiscard]] Place* find(const detail::TileName& name) const {
    return slots_[slot_of(name)].place;
  }

  Place& operator[](const detail::TileName& name) {
    Place* const found = find(name);
    return found != nullptr ? *found : add(name);
  }

  [[nodiscard]] auto begin() { return places_.begin(); }
  [[nodiscard]] auto end() { return places_.end(); }

 private:
  struct Slot {
    Place* place = nullptr;
    const void* collection = nullptr;
    std::array<Index, 3> indices{};

    [[nodiscard]] bool is(const detail::TileName& name) const {
      return collection == name.collection && indices[0] == name.indices[0] &&
             indices[1] == name.indices[1] && indices[2] == name.indices[2];
    }
  };

  [[nodiscard]] std::size_t slot_of(const detail::TileName& name) const {
    auto hash = reinterpret_cast<std::uint64_t>(name.collection);
    hash += static_cast<std::uint64_t>(name.indices[0]) * 0x9e3779b97f4a7c15U +
            static_cast<std::uint64_t>(name.indices[1]) * 0xc2b2ae3d27d4eb4fU +
            static_cast<std::uint64_t>(name.indices[2]) * 0x165667b19e3779f9U;
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = ((hash ^ hash >> 32) * 0x9e3779b97f4a7c15U) >> 32 & mask;
    while (slots_[slot].place != nullptr && !slots_[slot].is(name)) slot = (slot + 1) & mask;
    return slot;
  }

  Place& add(const detail::TileName& name);
  void enter(Place& place);

  std::vector<Slot> slots_;
  std::deque<Place> places_;
};

}  // namespace furl::insert
