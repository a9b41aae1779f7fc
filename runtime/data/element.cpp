// The rules by which tasks share a collection's element, so that each sees the value that its
// producer made. An element with no holder is at rest. A writer borrows it (`kept` is cleared) and
// a write-back returns it. A value that arrives while others hold the element waits as its
// `successor` (`outdated` is set), since waiting for the readers could deadlock.
#include <fmt/core.h>

#include <array>
#include <mutex>

#include <furl/detail/flows.hpp>
#include <furl/error.hpp>

#include "data/temporary.hpp"

namespace furl::detail {
namespace {

using data::Temporary;

// Guards an element's successor, its `outdated` flag, and copies into it. Handles are never
// dropped under it, since that may take another element's.
std::mutex& lock_of(const Element& element) {
  static std::array<std::mutex, 251> locks;
  return locks[reinterpret_cast<std::uintptr_t>(&element) / sizeof(Element) % locks.size()];
}

// Replaces the state by `change(state)` unless that is 0. Acquire and release, as for a hold.
template <typename F>
bool try_change(Element& element, F change) {
  std::uint64_t state = element.state.load(std::memory_order_acquire);
  while (const std::uint64_t changed = change(state)) {
    if (element.state.compare_exchange_weak(state, changed, std::memory_order_acq_rel)) return true;
  }
  return false;
}

// Holds the element's current value. `add` gives the element's state with one more holder.
template <typename F>
Handle hold_current(Element& element, F add) {
  const auto unless_outdated = [&](std::uint64_t state) {
    return (state & Datum::outdated) != 0 ? 0 : add(state);
  };
  while (!try_change(element, unless_outdated)) {
    const std::lock_guard lock(lock_of(element));
    if (element.successor) return element.successor.share();
  }
  return Handle(&element);
}

// Under the element's lock, with no holder left.
void overwrite(Element& element, const Datum& value) {
  data::copy_entries(element.extent, value.host, element.host);
  element.state.store(Datum::kept, std::memory_order_release);
}

// Under the element's lock. Returns the successor that `value` supersedes, for the caller to drop.
Handle store(Element& element, const Handle& value) {
  element.written_on_host();
  const bool held = try_change(element, [](std::uint64_t state) {
    return (state & Datum::holders) == 0 ? 0 : state | Datum::outdated;
  });
  if (!held) overwrite(element, *value);
  return std::exchange(element.successor, held ? value.share() : Handle());
}

void settle(Element& element) {
  Handle value;
  const std::lock_guard lock(lock_of(element));
  const bool held = (element.state.load(std::memory_order_acquire) & Datum::holders) != 0;
  if (held || !element.successor) return;
  value = std::move(element.successor);
  overwrite(element, *value);
}

void send_home(Temporary& copy, Element& home) {
  copy.state.store(1, std::memory_order_relaxed);  // Nobody else can reach it now.
  const Handle value(&copy);
  Handle superseded;
  const std::lock_guard lock(lock_of(home));
  if (home.version() != copy.home_version) return;
  superseded = store(home, value);
}

void set_home(Datum& copy, Element* home, std::uint64_t version) {
  auto& temporary = static_cast<Temporary&>(copy);
  temporary.home_version = version;
  temporary.home.store(home, std::memory_order_relaxed);  // Not yet shared.
}

// A copy of a borrowed element, or of its stand-in, becomes the stand-in.
void inherit_home(Datum& copy, Datum& source) {
  if (source.is_element) {
    auto& element = static_cast<Element&>(source);
    const std::lock_guard lock(lock_of(element));
    const bool borrowed = (element.state.load(std::memory_order_acquire) & ~Datum::holders) == 0;
    if (borrowed) set_home(copy, &element, element.version());
  } else {
    auto& before = static_cast<Temporary&>(source);
    set_home(copy, before.home.exchange(nullptr, std::memory_order_relaxed), before.home_version);
  }
}

}  // namespace

void last_holder_left(Datum& datum) noexcept {
  if (datum.is_element) {
    const bool outdated = (datum.state.load(std::memory_order_acquire) & Datum::outdated) != 0;
    if (outdated) settle(static_cast<Element&>(datum));
    return;
  }
  auto& temporary = static_cast<Temporary&>(datum);
  if (Element* const home = temporary.home.exchange(nullptr, std::memory_order_relaxed)) {
    send_home(temporary, *home);
  } else {
    data::destroy(temporary);
  }
}

Datum* read(Handle& slot, Element& element) {
  slot = hold_current(element,
                      [](std::uint64_t state) { return state == 0 ? Datum::kept | 1 : state + 1; });
  return slot.get();
}

Datum* take(Handle& slot, Element& element, Index& copies) {
  const bool lent = try_change(element, [](std::uint64_t state) -> std::uint64_t {
    return (state & ~Datum::kept) == 0 ? 1 : 0;
  });
  if (lent) {
    slot = Handle(&element);
    element.written_on_host();
    return &element;
  }
  slot = data::clone(*read(slot, element));
  ++copies;
  const std::lock_guard lock(lock_of(element));
  element.written_on_host();
  set_home(*slot, &element, element.version());
  return slot.get();
}

Datum* take_in_place(Handle& slot, Element& element) {
  slot = hold_current(element, [](std::uint64_t state) { return (state & ~Datum::kept) + 1; });
  return write_in_place(slot);
}

Datum* replace_by_copy(Handle& slot, Index& copies) {
  Handle copy = data::clone(*slot);
  inherit_home(*copy, *slot);
  slot = std::move(copy);
  ++copies;
  return slot.get();
}

void write_back(Element& element, const Handle& data) {
  if (!data) throw Error("NULL cannot be written to a collection");
  if (data->extent != element.extent) {
    throw Error(fmt::format("a tile of {} x {} entries cannot be written to one of {} x {}",
                            data->extent.rows, data->extent.columns, element.extent.rows,
                            element.extent.columns));
  }
  if (data.get() == &element) {
    Handle superseded;
    const std::lock_guard lock(lock_of(element));
    superseded = std::move(element.successor);
    element.written_on_host();
    try_change(element, [](std::uint64_t state) { return (state & Datum::holders) | Datum::kept; });
    return;
  }
  // Two elements that were each other's successor, as in a swap, would wait for ever.
  const bool must_wait = (element.state.load(std::memory_order_acquire) & Datum::holders) != 0;
  const Handle value = data->is_element && must_wait ? data::clone(*data) : data.share();
  Handle superseded;
  const std::lock_guard lock(lock_of(element));
  superseded = store(element, value);
}

Datum* refuse_missing_input(const char* flow) {
  throw Error(fmt::format("no input of its flow {} applies", flow));
}

}  // namespace furl::detail
