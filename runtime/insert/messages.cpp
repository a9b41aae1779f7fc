#include "insert/messages.hpp"

#include "core/engine.hpp"
#include "data/temporary.hpp"

namespace furl::insert {
namespace {

// Its ending, and the errand that packs or stores it.
constexpr Index nodes_of_a_message = 2;

// A message under way counts as activity: nobody here can tell whether its other end will come.
core::Messenger::Done lifting(Execution& execution, Node& ending) {
  core::Pool& pool = execution.pool();
  pool.add_activity(1);
  return [&execution, &ending, &pool] {
    execution.excuse(-nodes_of_a_message);
    if (!pool.has_failed()) execution.lift(ending);
    pool.engine.offer_startup(pool, false);
  };
}

}  // namespace

core::Messenger& Messages::messenger() {
  return execution_.turn().messenger([&execution = execution_] { execution.warn_if_long_full(); });
}

NodeRef Messages::make_ending() {
  execution_.excuse(nodes_of_a_message);
  Draft gate(execution_);
  gate.hold_back();
  return gate.submit();
}

NodeRef Messages::send(Place& place, const detail::Envelope& envelope) {
  core::Messenger& messenger = this->messenger();
  const NodeRef ending = make_ending();
  Draft draft = errand<detail::Mode::read>(
      execution_, "pack",
      [&messenger, &execution = execution_, envelope, ending](detail::Datum& tile) {
        detail::Handle copy = data::clone(tile);
        messenger.send(envelope, std::move(copy), lifting(execution, *ending.node));
      });
  place.use(draft, false);
  NodeRef& last = last_sends_[{envelope.communicator, envelope.rank}];
  draft.follow(last);
  last = draft.submit();
  return ending;
}

NodeRef Messages::receive(Place& place, const detail::Envelope& envelope) {
  core::Messenger& messenger = this->messenger();
  const auto cell = std::make_shared<Cell>(Cell{detail::allocate(place.extent())});
  const NodeRef ending = make_ending();
  messenger.receive(envelope, cell->value.share(), lifting(execution_, *ending.node));
  Copies::forget(place);
  return copies_.store(place, cell, ending);
}

}  // namespace furl::insert
