// The simulated network.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include <furl/settings.hpp>

#include "model/link.hpp"
#include "sim/events.hpp"

namespace furl::sim {

/// One output of a task, for all the nodes that need it.
struct Parcel {
  Index bytes;
  Index priority;
  /// With the time at which it left for that node.
  std::function<void(int node, double sent_at)> arrive;
};

/// Each node sends one payload at a time, the most urgent first, and receives one at a time. The
/// switches between them never hold anything up.
class Wires {
 public:
  Wires(int nodes, const model::Link& link, Broadcast tree, Events& events)
      : link_(link), tree_(tree), events_(events), ports_(nodes) {}

  /// Along the runtime's own tree, to `nodes` in any order.
  void send(int root, std::vector<int> nodes, const std::shared_ptr<const Parcel>& parcel);
  [[nodiscard]] Index bytes_moved() const { return bytes_moved_; }

 private:
  struct Hop {
    int to;
    std::vector<int> below;
    std::shared_ptr<const Parcel> parcel;
  };

  struct Port {
    std::multimap<Index, Hop, std::greater<>> outgoing;
    bool is_sending = false;
    double receives_until = 0;
  };

  void forward(int from, std::span<const int> below, const std::shared_ptr<const Parcel>& parcel);
  void send_next(int from);
  void arrive_at(double time, const Hop& hop);

  const model::Link link_;
  const Broadcast tree_;
  Events& events_;
  std::vector<Port> ports_;
  Index bytes_moved_ = 0;
};

}  // namespace furl::sim
