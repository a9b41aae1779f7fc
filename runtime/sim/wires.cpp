#include "sim/wires.hpp"

#include <algorithm>

#include "comm/wire.hpp"
#include "core/broadcast_tree.hpp"

namespace furl::sim {

void Wires::send(int root, std::vector<int> nodes, const std::shared_ptr<const Parcel>& parcel) {
  core::order_from(root, nodes);
  forward(root, nodes, parcel);
}

void Wires::forward(int from, std::span<const int> below,
                    const std::shared_ptr<const Parcel>& parcel) {
  core::for_each_child(tree_, below, [&](int child, std::span<const int> descendants) {
    const Hop hop{child, {descendants.begin(), descendants.end()}, parcel};
    bytes_moved_ += parcel->bytes;
    if (parcel->bytes <= comm::largest_inside_bytes) {
      return arrive_at(events_.now() + link_.seconds_for(parcel->bytes), hop);
    }
    // A larger one is first offered and accepted.
    events_.at(events_.now() + 2 * link_.latency_seconds, [this, from, hop] {
      ports_[from].outgoing.emplace(hop.parcel->priority, hop);
      send_next(from);
    });
  });
}

void Wires::send_next(int from) {
  Port& port = ports_[from];
  if (port.is_sending || port.outgoing.empty()) return;
  const Hop hop = std::move(port.outgoing.extract(port.outgoing.begin()).mapped());
  const double seconds = static_cast<double>(hop.parcel->bytes) / link_.bytes_per_second;
  double& received_at = ports_[hop.to].receives_until;
  received_at = std::max(received_at, events_.now()) + seconds;
  arrive_at(received_at + link_.latency_seconds, hop);
  port.is_sending = true;
  events_.at(events_.now() + seconds, [this, from] {
    ports_[from].is_sending = false;
    send_next(from);
  });
}

void Wires::arrive_at(double time, const Hop& hop) {
  events_.at(time, [this, hop, sent_at = events_.now()] {
    forward(hop.to, hop.below, hop.parcel);
    hop.parcel->arrive(hop.to, sent_at);
  });
}

}  // namespace furl::sim
