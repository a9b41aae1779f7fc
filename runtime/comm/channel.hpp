// One pool's use of the transport: stamps its messages and counts them.
#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <string>

#include "comm/transport.hpp"
#include "core/engine.hpp"
#include "core/pool.hpp"

namespace furl::comm {

/// Messages sent and received. Those that may be on their way make the sums over all ranks differ.
struct Traffic {
  Index sent = 0;
  Index received = 0;
};

/// Only these can give work to a rank that is idle and withholds nothing.
inline bool brings_work(Kind kind) { return kind == Kind::activations || kind == Kind::landed; }

/// These go in lock-step, so none is left over when a pool ends.
inline bool is_of_waves(Kind kind) { return kind >= Kind::hello; }

class Channel {
 public:
  Channel(core::Pool& owner, PoolId id, Transport& through, Traffic& of_context)
      : pool(owner),
        transport(through),
        context_traffic(of_context),
        fingerprint(std::hash<std::string>{}(owner.signature)),
        // The windows bound what inserted tasks send, and none is taken in before it is expected.
        budget_bytes(owner.feeder != nullptr ? std::numeric_limits<Index>::max()
                                             : owner.engine.message_bytes()),
        id_(id) {}

  core::Pool& pool;
  Transport& transport;
  Traffic traffic;           ///< What brings_work().
  Traffic& context_traffic;  ///< All but the waves, of all pools.
  const std::uint64_t fingerprint;
  const Index budget_bytes;

  /// How many bytes of activations a rank may send to another before it hears that they have been
  /// dealt with. Every rank must use the same figure, so it cannot follow the settings.
  [[nodiscard]] Index credit_bytes() const {
    return std::clamp<Index>((Index{16} << 20) / transport.ranks(), Index{64} << 10,
                             Index{1} << 20);
  }

  /// Unlike the rest, this needs no lock.
  void begin(Bytes& message, Kind kind) const { write(message, Header{id_, fingerprint, kind}); }

  [[nodiscard]] Bytes message(Kind kind) const {
    Bytes started = transport.buffer();
    begin(started, kind);
    return started;
  }

  void post(int rank, Bytes message, Transport::Done done = {}) {
    const Kind kind = Reader(message).read<Header>().kind;
    if (brings_work(kind)) ++traffic.sent;
    if (!is_of_waves(kind)) ++context_traffic.sent;
    transport.post(rank, std::move(message), std::move(done));
  }

  template <typename T>
  void post(int rank, Kind kind, const T& value) {
    Bytes whole = message(kind);
    write(whole, value);
    post(rank, std::move(whole));
  }

 private:
  PoolId id_;
};

}  // namespace furl::comm
