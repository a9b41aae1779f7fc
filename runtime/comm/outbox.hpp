// What one pool has to send.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "comm/channel.hpp"

namespace furl::comm {

/// An activation is sent as soon as the receiver's credit allows. A large payload is only offered
/// in it, and follows once the receiver has accepted it and posted a receive: so a send in flight
/// always ends, and no window, however small, can deadlock.
class Outbox {
 public:
  explicit Outbox(Channel& channel);

  /// Queues an output for the ranks `below`, along the broadcast tree. Any thread may call this.
  void add(const Activation& activation, std::span<const Index> key, const detail::Handle& data,
           std::span<const int> below);

  /// The memory that queued messages and unsent payloads keep alive.
  [[nodiscard]] Index backlog_bytes() const { return backlog_.load(std::memory_order_relaxed); }

  // The rest needs mpi_lock().
  /// As add(), for what came from another rank.
  void forward(const Activation& activation, std::span<const Index> key, const detail::Handle& data,
               std::span<const int> below);
  /// Of those, the bytes still queued. No producer here could be held back for them.
  [[nodiscard]] Index forwarded_bytes() const { return forwarded_bytes_; }
  void accepted(const Accept& accept);
  void credited(int rank, Index bytes);
  /// Sends what may be sent. True if there was something.
  bool flush();
  [[nodiscard]] bool is_sending() const { return in_flight_ > 0 || !accepted_.empty(); }
  [[nodiscard]] bool waits_for_credit() const;
  /// Adds what was sent to the context's statistics.
  void count_sent() const;

 private:
  struct Batch {
    Bytes bytes;
    Index forwarded_bytes = 0;
  };

  struct Peer {
    std::deque<Batch> batches;
    Index uncredited_bytes = 0;
  };

  struct Offer {
    detail::Handle data;
    int rank;
  };

  void queue(Activation activation, std::span<const Index> key, const detail::Handle& data,
             std::span<const int> below, bool is_forwarded) noexcept;
  Index append(int rank, Activation activation, std::span<const Index> key,
               const detail::Handle& data, std::span<const int> below);
  bool post_batches();
  void send_payload(const Accept& accept);

  Channel& channel_;
  const core::Configuration& configuration_;
  std::deque<Accept> accepted_;
  int in_flight_ = 0;
  Index forwarded_bytes_ = 0;

  // The lock guards the rest. The atomics may be read without it, as hints.
  mutable std::mutex lock_;
  std::unordered_map<int, Peer> peers_;
  std::vector<int> ranks_with_batches_;
  std::unordered_map<Index, Offer> offers_;
  std::vector<Bytes> spare_buffers_;
  Index offers_made_ = 0;
  Index tiles_sent_ = 0;
  Index bytes_sent_ = 0;
  std::atomic<bool> has_news_{false};
  std::atomic<Index> backlog_{0};
};

}  // namespace furl::comm
