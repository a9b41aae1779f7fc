// A lane is one order of collective calls. A context has one, and each action of async() another.
#pragma once

#include <cstdint>

namespace furl::core {

class Network;

/// The same on all ranks.
enum class Lane : std::uint64_t { main = 0 };

/// While it lives, the thread's calls to that network are made in that lane.
class InLane {
 public:
  InLane(const Network& network, Lane lane);
  InLane(const InLane&) = delete;
  InLane& operator=(const InLane&) = delete;
  ~InLane();

  friend Lane lane_of_this_thread(const Network& network);

 private:
  const Network* network_;
  Lane lane_;
  const InLane* outer_;
};

Lane lane_of_this_thread(const Network& network);

}  // namespace furl::core
