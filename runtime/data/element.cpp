// The rules by which tasks share a collection's element, so that each sees the value that its
// producer made.
//
// A writer borrows the element, which clears `kept`, and a write-back returns it. Waiting for the
// holders of an old value could deadlock. So when the element must change while it is held, it is
// marked `outdated` and a stand-in takes its place in every respect, until both are free and the
// stand-in's entries are copied home.
#include <fmt/core.h>

#include <array>
#include <mutex>

#include <furl/detail/flows.hpp>
#include <furl/error.hpp>

#include "data/derived.hpp"
#include "data/gpu_copies.hpp"
#include "data/temporary.hpp"

namespace furl::detail {
namespace {

using State = std::uint64_t;
constexpr State refused = ~State{0};

// Guards an element's `outdated` flag, its stand-in, the stand-in's last hold, and copies into the
// element. Handles are never dropped under it, since that may take another element's.
std::mutex& lock_of(const Element& element) {
  static std::array<std::mutex, 251> locks;
  return locks[reinterpret_cast<std::uintptr_t>(&element) / sizeof(Element) % locks.size()];
}

// Acquire and release throughout, as for any hold.
bool is_held(const Datum& datum) {
  return (datum.state.load(std::memory_order_acquire) & Datum::holds) != 0;
}

// Replaces the state of a datum that is not outdated by `change(state)`, unless that is `refused`.
template <typename F>
bool try_change(Datum& datum, F change) {
  State state = datum.state.load(std::memory_order_acquire);
  while ((state & Datum::outdated) == 0 && change(state) != refused) {
    if (datum.state.compare_exchange_weak(state, change(state), std::memory_order_acq_rel)) {
      return true;
    }
  }
  return false;
}

// Holds whichever datum has the element's value, with those of its flags set and cleared.
Handle hold_current(Element& element, State set, State cleared) {
  const auto add_holder = [&](State state) { return ((state | set) & ~cleared) + 1; };
  if (try_change(element, add_holder)) return Handle(&element);
  const std::lock_guard lock(lock_of(element));
  Datum& current = element.stand_in != nullptr ? *element.stand_in : element;
  try_change(current, add_holder);
  return Handle(&current);
}

// The next five need the element's lock.

// If tasks still hold the stand-in, the last of them frees it.
void dismiss_stand_in(Element& element) {
  Datum* const former = std::exchange(element.stand_in, nullptr);
  if (former != nullptr && !is_held(*former)) data::destroy(*former);
}

// `copy` must not be shared yet.
void appoint_stand_in(Element& element, Datum& copy) {
  dismiss_stand_in(element);
  copy.home = &element;
  element.stand_in = &copy;
  element.state.fetch_or(Datum::outdated, std::memory_order_acq_rel);
}

// True if nobody holds the element. It is then outdated, so that nobody can come to.
bool close_if_free(Element& element) {
  if (element.stand_in != nullptr) return !is_held(element);
  return try_change(
      element, [](State state) { return (state & Datum::holds) != 0 ? refused : Datum::outdated; });
}

// For an outdated element that nobody holds.
void overwrite(Element& element, Datum& value) {
  data::bring_to_host(value);
  if (element.is_resident()) {
    data::gpu_copies_of(element)->overwrite(element, value.host);
  } else {
    data::drop_gpu_copies(element);
    data::copy_entries(element.extent, value.host, element.host);
  }
  dismiss_stand_in(element);
  element.state.store(Datum::kept, std::memory_order_release);
}

void settle_if_free(Element& element) {
  if (element.stand_in == nullptr || is_held(element) || is_held(*element.stand_in)) return;
  overwrite(element, *element.stand_in);
}

Element* element_behind(Datum& datum) {
  return datum.is_element ? &static_cast<Element&>(datum) : datum.home;
}

}  // namespace

void last_holder_left(Datum& datum) noexcept {
  if (!datum.is_element) return data::destroy(datum);
  detach_derived_if_free(datum);
  if ((datum.state.load(std::memory_order_acquire) & Datum::outdated) == 0) return;
  auto& element = static_cast<Element&>(datum);
  const std::lock_guard lock(lock_of(element));
  settle_if_free(element);
}

void drop_stand_in(Datum& datum) noexcept {
  Element& element = *datum.home;
  std::shared_ptr<Derivative> derived;  // Destroyed after the lock.
  const std::lock_guard lock(lock_of(element));
  if ((datum.state.fetch_sub(1, std::memory_order_acq_rel) & Datum::holders) > 1) return;
  derived = detach_derived_if_free(datum);
  element.stand_in == &datum ? settle_if_free(element) : data::destroy(datum);
}

Datum* read(Handle& slot, Element& element) {
  slot = hold_current(element, Datum::kept, 0);
  return slot.get();
}

Datum* hold(Handle& slot, Element& element) {
  slot = hold_current(element, 0, 0);
  return slot.get();
}

Datum* take(Handle& slot, Element& element, Index& copies) {
  const auto lend_if_free = [](State state) { return (state & ~Datum::kept) == 0 ? 1 : refused; };
  if (try_change(element, lend_if_free)) {
    slot = Handle(&element);
    return slot.get();
  }
  Handle copy = data::clone(*hold(slot, element));
  ++copies;
  {
    const std::lock_guard lock(lock_of(element));
    appoint_stand_in(element, *copy);
  }
  slot = std::move(copy);
  return slot.get();
}

Datum* take_in_place(Handle& slot, Element& element) {
  slot = hold_current(element, 0, Datum::kept);
  return will_write(slot.get());
}

// The copy of a borrowed element is what the collection will get, unless a write-back says better.
Datum* replace_by_copy(Handle& slot, Index& copies) {
  Handle copy = data::clone(*slot);
  if (Element* const element = element_behind(*slot)) {
    const std::lock_guard lock(lock_of(*element));
    const auto retire_if_borrowed = [](State state) {
      return (state & Datum::kept) != 0 ? refused : state | Datum::outdated;
    };
    const bool is_current = slot->is_element || element->stand_in == slot.get();
    if (is_current && try_change(*slot, retire_if_borrowed)) appoint_stand_in(*element, *copy);
  }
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
  const auto keep = [](State state) { return state | Datum::kept; };
  if (data.get() == &element && try_change(element, keep)) return;

  const std::lock_guard lock(lock_of(element));
  if (data.get() == element.stand_in) {
    try_change(*data, keep);
  } else if (data.get() == &element) {
    dismiss_stand_in(element);
    element.state.fetch_or(Datum::kept, std::memory_order_acq_rel);
    element.state.fetch_and(~Datum::outdated, std::memory_order_acq_rel);
  } else if (close_if_free(element)) {
    overwrite(element, *data);
  } else {
    Datum& copy = *data::clone(*data).release();
    copy.state.store(Datum::kept, std::memory_order_release);
    appoint_stand_in(element, copy);
    settle_if_free(element);  // The last holder may have left before it saw the mark.
  }
}

Datum* refuse_missing_input(const char* flow) {
  throw Error(fmt::format("no input of its flow {} applies", flow));
}

}  // namespace furl::detail
