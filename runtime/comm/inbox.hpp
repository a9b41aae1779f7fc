// What one pool receives. Every call but expect() needs mpi_lock().
#pragma once

#include <deque>
#include <memory>
#include <queue>
#include <unordered_map>
#include <vector>

#include "comm/channel.hpp"
#include "comm/outbox.hpp"
#include "comm/rendezvous.hpp"
#include "data/temporary.hpp"

namespace furl::comm {

/// Takes in activations while the pool's frames fit a budget, and large payloads, by priority,
/// while they fit another. What it withholds backs up at the senders, which then hold their
/// producers back. A hard limit could deadlock, so relieve() raises it when no rank can go on.
class Inbox {
 public:
  Inbox(Channel& channel, Outbox& outbox);

  void batch_arrived(int rank, std::span<const std::byte> batch);
  /// Takes in what now fits. True if there was something.
  bool take_in();
  void relieve();
  /// See Link::expect().
  void expect(std::span<const Index> key) { rendezvous_.expect(key); }

  [[nodiscard]] bool is_receiving() const;
  [[nodiscard]] bool is_withholding() const { return !batches_.empty() || !offers_.empty(); }

 private:
  struct Offer {
    Activation activation;
    int rank;
    Index age;
    std::vector<Index> key;
    std::vector<int> below;
    std::shared_ptr<detail::Handle> inside{};  ///< The payload, if it came along.

    bool operator<(const Offer& other) const {
      return std::pair(activation.priority, other.age) < std::pair(other.activation.priority, age);
    }
  };

  [[nodiscard]] Index small_bytes() const;
  [[nodiscard]] Index bytes_with_next_offer() const;
  detail::Handle unpack_payload(const Activation& activation, std::span<const Index> key,
                                Reader& reader);
  bool take_in_expected();
  void unpack(int rank, std::span<const std::byte> batch);
  void note_message(const Activation& activation, std::span<const Index> key,
                    std::optional<trace::Ticks> start) const;
  void accept(const Offer& offer);
  void deliver(int rank, const Activation& activation, std::span<const Index> key,
               std::span<const int> below, detail::Handle data);

  Channel& channel_;
  Outbox& outbox_;
  core::Pool& pool_;
  std::deque<std::pair<int, Bytes>> batches_;
  std::priority_queue<Offer> offers_;
  Rendezvous<Offer> rendezvous_;
  Index offers_seen_ = 0;
  std::unordered_map<int, Index> credit_due_;
  int in_flight_ = 0;
  // Separate, or payloads that fill the budget would keep out the news of a more urgent one.
  std::shared_ptr<data::Account> small_payloads_ = std::make_shared<data::Account>(0);
  std::shared_ptr<data::Account> large_payloads_ = std::make_shared<data::Account>(0);
  Index small_limit_bytes_;
  Index large_limit_bytes_;
};

}  // namespace furl::comm
