// Carries the program's own MPI messages for inserted tasks. See comm/.
#pragma once

#include <functional>
#include <memory>

#include <furl/detail/insertion.hpp>

namespace furl::core {

class Pool;

/// Messages are started in the order of the calls, which any thread may make. Each `done` is called
/// once: when its message has ended, or the pool has failed.
class Messenger {
 public:
  using Done = std::function<void()>;

  virtual ~Messenger() = default;

  /// `data` is contiguous and on the host.
  virtual void send(const detail::Envelope& envelope, detail::Handle data, Done done) = 0;
  /// For the program's thread. It is posted before this returns.
  virtual void receive(const detail::Envelope& envelope, detail::Handle data, Done done) = 0;

  /// Whether messages move only when the program's thread calls progress(). That is so unless MPI
  /// lets another thread call it beside the program.
  [[nodiscard]] virtual bool needs_polling() const = 0;
  /// True if something happened.
  virtual bool progress() = 0;
};

/// Failures are those of `pool`. Each poll that leaves a message unfinished calls `while_waiting`.
std::unique_ptr<Messenger> make_messenger(Pool& pool, const std::function<void()>& while_waiting);

}  // namespace furl::core
