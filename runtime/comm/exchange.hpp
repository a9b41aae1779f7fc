// All of one pool's dealings with the other ranks.
#pragma once

#include <chrono>
#include <mutex>
#include <unordered_map>

#include "comm/channel.hpp"
#include "comm/inbox.hpp"
#include "comm/outbox.hpp"
#include "comm/waves.hpp"
#include "core/network.hpp"

namespace furl::comm {

/// Apart from the Link, which workers call, everything needs mpi_lock().
class Exchange final : public core::Link {
 public:
  Exchange(core::Pool& pool, PoolId id, Transport& transport, Traffic& context_traffic);

  void send(const detail::Task& task, int flow, const detail::Handle& data,
            std::span<int> ranks) override;
  void write_back(detail::Task& task, int output, const detail::Handle& data,
                  int rank) noexcept override;
  void expect(std::span<const Index> key) override { inbox_.expect(key); }

  void handle(int rank, std::span<const std::byte> message);
  bool flush() { return outbox_.flush(); }
  /// Does what can be done without a new message. True if there was something. `is_last` says that
  /// the context has no other pool.
  bool advance(bool is_last);

  [[nodiscard]] bool has_ended() const;
  /// Destroys the exchange and finishes its pool.
  static void finish(std::unique_ptr<Exchange> exchange);

 private:
  using Clock = std::chrono::steady_clock;

  template <typename F>
  void failing_the_pool(F action);
  void landed(Index token);
  void tell_all(Kind kind);
  void spread_endings();
  [[nodiscard]] bool is_idle() const;
  [[nodiscard]] bool is_withholding() const;
  void report_if_due();
  void obey(Verdict verdict);

  core::Pool& pool_;
  Channel channel_;
  Outbox outbox_;
  Inbox inbox_;
  Waves waves_;
  bool failure_is_known_ = false;
  bool stop_is_known_ = false;
  std::optional<Verdict> ending_;
  Index last_change_ = -1;
  Clock::time_point unchanged_since_;

  std::mutex suspended_lock_;
  std::unordered_map<Index, detail::Task*> suspended_;  ///< By token.
};

}  // namespace furl::comm
