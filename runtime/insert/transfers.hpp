// Tiles on their way between ranks. A transfer is known by its sender and its number among those
// between the two, so no other rank need hear of it.
#pragma once

#include <array>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "core/failure.hpp"
#include "insert/places.hpp"

namespace furl::insert {

/// What a transfer is for. Its two ends must agree.
struct Purpose {
  enum class Why { fetch, reuse, result, contribution, broadcast, meeting };

  Why why;
  std::array<Index, 3> indices{};
  int dimensions = 0;
  std::string task{};
  std::size_t collection = 0;
  /// A hash of a broadcast's ranks and shape, or the number of tasks in a contribution.
  std::size_t particulars = 0;

  static Purpose of(Why why, const Place& place, std::string_view task = {});

  /// Leaves out the task: the owner may have skipped a reader that found its tile's copy there.
  [[nodiscard]] Index hash() const;
  [[nodiscard]] std::string text() const;
};

/// The body of a node that sends its operand.
struct Send {
  static constexpr int key_words = 3;

  std::array<Index, key_words> key;  ///< Our rank, the transfer's number, and its purpose's hash.
  int rank;
  /// The network may keep its hold for a moment after the tile has landed, and a part may be gone.
  bool copies;
  bool is_announcement;
  Purpose purpose;

  static const detail::BodyType& body_type();
  static const Send& of(const Node& node) { return *static_cast<const Send*>(node.body); }
  /// All that is needed of a body is that the tile is on the host.
  void operator()(detail::Datum& /*tile*/) const {}
};

/// With FURL_CHECK, each transfer follows an announcement in words, and so does each reuse of a
/// copy. Those go one at a time, so the first difference between two ranks is the one reported.
class Transfers {
 public:
  Transfers(Execution& execution, bool checks) : execution_(execution), checks_(checks) {}

  // For the program's thread.
  /// Sends the place's value, as one of its readers.
  void send(Place& place, int rank, const Purpose& purpose);
  void send(const std::shared_ptr<Cell>& cell, const NodeRef& maker, int rank,
            const Purpose& purpose);
  /// The result is done when the cell has the value.
  NodeRef receive(const std::shared_ptr<Cell>& cell, int rank, const Purpose& purpose);

  void announce(int rank, const Purpose& purpose);
  /// The result is done when the announcement has come and is right.
  NodeRef expect_announcement(int rank, const Purpose& purpose);

  /// For whoever drives the network.
  void arrive(const Index* key, detail::Handle data, core::Worker& worker);

  /// Names the oldest transfer that waits for another rank, while the program waits.
  std::optional<core::Failure> explain_stall();

 private:
  struct Peer {
    Index sent = 0;
    Index expected = 0;
    NodeRef announcement;
  };

  struct Expected {
    Node* gate;
    std::shared_ptr<Cell> cell;  ///< Null for an announcement.
    Purpose purpose;
  };

  [[nodiscard]] int rank() const;
  Draft draft_send(int rank, const Purpose& purpose, bool is_announcement, bool copies = false);
  NodeRef expect(int rank, std::shared_ptr<Cell> cell, const Purpose& purpose);
  [[nodiscard]] core::Failure mismatch(const std::string& what) const;

  Execution& execution_;
  const bool checks_;
  std::unordered_map<int, Peer> peers_;

  std::mutex lock_;
  std::map<std::pair<Index, Index>, Expected> expected_;  ///< By rank and number, under the lock.
};

}  // namespace furl::insert
