// Which flows of a checked graph share memory, by the rules of data/element.cpp.
#pragma once

#include <vector>

#include "core/check_keys.hpp"

namespace furl::core::check {

/// A version is a datum that only in-place writers change: any other writer is alone with it or
/// gets a copy, and so begins a new one. Ranks are ignored, though an edge between two makes a
/// copy, since a graph must be right on one as well.
class Versions {
 public:
  Id fresh() {
    homes_.push_back(none);
    return static_cast<Id>(homes_.size() - 1);
  }

  /// `<- A(i)`. A flow that writes borrows the element.
  Id take(Id element, bool writes) {
    Id& current = current_of(element);
    if (current == none) current = fresh();
    homes_[current] = writes ? element : none;
    return current;
  }

  /// What a writer that is not in place makes of `old`. A borrowed element follows it.
  Id rewrite(Id old) {
    const Id home = homes_[old];
    const Id version = fresh();
    if (home == none || current_of(home) != old) return version;
    homes_[version] = home;
    return current_of(home) = version;
  }

  /// `-> A(i)`, which copies unless the element has that version.
  void store(Id element, Id version) {
    Id& current = current_of(element);
    if (current != version) {
      current = none;
    } else if (version != none) {
      homes_[version] = none;
    }
  }

 private:
  Id& current_of(Id element) {
    if (currents_.size() <= element) currents_.resize(element + 1, none);
    return currents_[element];
  }

  std::vector<Id> currents_;  ///< By element; `none` until someone takes its value.
  std::vector<Id> homes_;     ///< By version: the element that has lent it.
};

}  // namespace furl::core::check
