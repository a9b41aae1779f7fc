// The parts of detail::Reductions that generated code does not inline.
#include <furl/detail/flows.hpp>
#include <furl/detail/reductions.hpp>

#include "core/gathering.hpp"

namespace furl::detail {

using core::Gathering;

Handle& Reductions::open(Task& task, const Reducer& reducer) {
  Handle& slot = task.slots()[reducer.flow];
  if (!slot) slot = Gathering::make(task, reducer);
  return slot;
}

void Reductions::add_sent(const Handle& gathering, const Sender& sender, Handle operand) {
  Gathering::in(*gathering).add_sent(sender, std::move(operand));
}

void Reductions::add_element(Task& task, const Reducer& reducer, Element& element) {
  Handle operand;
  hold(operand, element);
  Gathering::in(*open(task, reducer)).add_element(std::move(operand));
}

Datum* Reductions::finish(Task& task, const Reducer& reducer) {
  Handle& slot = open(task, reducer);
  slot = Gathering::in(*slot).take_result();
  return slot.get();
}

}  // namespace furl::detail
