// The program's own MPI messages, as nodes.
#pragma once

#include <map>
#include <utility>

#include "insert/copies.hpp"

namespace furl::insert {

/// Messages go from and to copies, so a slow peer holds up no task but those that need its data.
class Messages {
 public:
  Messages(Execution& execution, Copies& copies) : execution_(execution), copies_(copies) {}

  /// Each returns the node that is done when the message is.
  NodeRef send(Place& place, const detail::Envelope& envelope);
  NodeRef receive(Place& place, const detail::Envelope& envelope);

 private:
  core::Messenger& messenger();
  NodeRef make_ending();

  Execution& execution_;
  Copies& copies_;
  /// By communicator and rank. MPI's messages do not overtake each other, so ours must not either.
  std::map<std::pair<int, int>, NodeRef> last_sends_;
};

}  // namespace furl::insert
