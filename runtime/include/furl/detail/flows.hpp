// How a flow gets its data before a body runs, and gives it back to a collection afterwards.
// Each function leaves the flow's hold, if it needs one, in `slot`, and returns what the body sees.
#pragma once

#include <furl/detail/datum.hpp>

namespace furl::detail {

/// `READ X <- A(i)`.
Datum* read(Handle& slot, Element& element);

/// The same for a flow that has no outputs, which need not end a writer's loan of the element.
Datum* hold(Handle& slot, Element& element);

/// The same in a task that writes no element. Nothing may write this one while the task runs, so
/// it need not be held, and its readers share no cache line that they write.
inline Datum* peek(Handle& slot, Element& element) {
  // Acquire pairs with the release that ends a write-back.
  const bool outdated = (element.state.load(std::memory_order_acquire) & Datum::outdated) != 0;
  return outdated ? hold(slot, element) : &element;
}

/// `RW X <- A(i)`. The collection lends the element if nobody else holds it. Otherwise the flow
/// gets a copy, and `copies` is raised.
Datum* take(Handle& slot, Element& element, Index& copies);

/// `RW X [in_place] <- A(i)`.
Datum* take_in_place(Handle& slot, Element& element);

Datum* replace_by_copy(Handle& slot, Index& copies);

/// `RW X <- X task(i)`.
inline Datum* make_writable(Handle& slot, Index& copies) {
  if (!slot) return nullptr;
  if (!slot->may_write_in_place()) [[unlikely]] {
    return replace_by_copy(slot, copies);
  }
  return will_write(slot.get());
}

/// `<- NEW`.
inline Datum* fresh(Handle& slot, const Extent& extent) {
  slot = allocate(extent);
  return slot.get();
}

/// The same in Steps::acquire.
inline Datum* fresh_later(Handle& slot, const Extent& extent) {
  slot = allocate_later(extent);
  return slot.get();
}

/// `-> A(i)`. If tasks still hold the element's old value, the new one lands after the last.
void write_back(Element& element, const Handle& data);

[[noreturn]] Datum* refuse_missing_input(const char* flow);

}  // namespace furl::detail
