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

/// How another rank came by the value of one of ours, or we by one of another's.
enum class Source { none, fetch, broadcast };

struct alignas(detail::cache_line_bytes) Place {
  /// Its element if no use needs more than edges: nobody has a copy, and nothing below is set.
  detail::Element* plain = nullptr;
  Users users{};

  /// The owner's element, or another rank's copy, or neither.
  Operand value;
  detail::TileName name;
  Source source = Source::none;                  ///< Of our copy.
  std::vector<std::pair<int, Source>> copies{};  ///< The owner's list of them, by rank.
  std::shared_ptr<OpenReduction> reduction{};
  Users contributors{};  ///< Ours to that reduction, as readers.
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
    writes ? user.write(users) : user.read(users);
  }
};

/// A hash table, of which nothing is ever erased or moved.
class Places {
 public:
  Places() : slots_(64), by_element_(slots_.size()) {}

  /// Null unless it is plain. A collection's elements lie side by side, so a loop over them goes
  /// through this index in order, where the table would miss the cache at each.
  Place* find_plain(const detail::TileName& name) {
    if (name.element == nullptr) return nullptr;
    const auto number = reinterpret_cast<std::uintptr_t>(name.element) / sizeof(detail::Element);
    Place*& seen = by_element_[number & (by_element_.size() - 1)];
    if (seen == nullptr || seen->plain != name.element) seen = find(name);
    return seen != nullptr && seen->plain == name.element ? seen : nullptr;
  }

  [[nodiscard]] Place* find(const detail::TileName& name) const { return slots_[slot_of(name)]; }

  Place& operator[](const detail::TileName& name) {
    Place* const found = find(name);
    return found != nullptr ? *found : add(name);
  }

  [[nodiscard]] auto begin() { return places_.begin(); }
  [[nodiscard]] auto end() { return places_.end(); }

 private:
  static bool are_equal(const detail::TileName& one, const detail::TileName& other) {
    return one.collection == other.collection && one.indices == other.indices;
  }

  [[nodiscard]] std::size_t slot_of(const detail::TileName& name) const {
    auto hash = reinterpret_cast<std::uint64_t>(name.collection);
    hash += static_cast<std::uint64_t>(name.indices[0]) * 0x9e3779b97f4a7c15U +
            static_cast<std::uint64_t>(name.indices[1]) * 0xc2b2ae3d27d4eb4fU +
            static_cast<std::uint64_t>(name.indices[2]) * 0x165667b19e3779f9U;
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = ((hash ^ hash >> 32) * 0x9e3779b97f4a7c15U) >> 32 & mask;
    while (slots_[slot] != nullptr && !are_equal(slots_[slot]->name, name))
      slot = (slot + 1) & mask;
    return slot;
  }

  Place& add(const detail::TileName& name);

  std::vector<Place*> slots_;
  std::vector<Place*> by_element_;  ///< A cache, of the same size.
  std::deque<Place> places_;
};

}  // namespace furl::insert
