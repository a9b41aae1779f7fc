// Numbers the collection elements that a checked graph uses.
#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include <furl/detail/datum.hpp>

#include "core/check_keys.hpp"
#include "core/formulas.hpp"

namespace furl::core::check {

/// A rank knows its own elements by their memory, whatever views lead there. It knows the others
/// by their collection and indices.
class Elements {
 public:
  /// Numbers count up from 0.
  Id number(const Use& use, bool is_ours) {
    if (!is_ours) return number(use.collection, use.indices);
    const detail::Element& element = use.element(use);
    const bool has_memory = element.memory().data != nullptr && element.extent.bytes() > 0;
    const Index address =
        reinterpret_cast<std::intptr_t>(has_memory ? element.memory().data : &element);
    return number(nullptr, {&address, 1});
  }

 private:
  struct Shelf {
    explicit Shelf(std::size_t width) : keys(width) {}

    KeyTable keys;
    std::vector<Id> numbers;
  };

  Id number(const void* collection, KeyTable::Key key) {
    Shelf& shelf = shelves_.try_emplace({collection, key.size()}, key.size()).first->second;
    const auto [place, is_new] = shelf.keys.add(key);
    if (is_new) shelf.numbers.push_back(count_++);
    return shelf.numbers[place];
  }

  std::map<std::pair<const void*, std::size_t>, Shelf> shelves_;
  Id count_ = 0;
};

}  // namespace furl::core::check
