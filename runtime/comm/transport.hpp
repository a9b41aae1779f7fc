// Moves bytes over one communicator without ever blocking. Every call needs mpi_lock().
#pragma once

#include <mpi.h>

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "comm/wire.hpp"

namespace furl::comm {

class Transport {
 public:
  using Done = std::function<void()>;
  using Handler = std::function<void(int source, std::span<const std::byte> message)>;

  /// MPI counts in `int`.
  static constexpr std::size_t largest_piece_bytes = std::size_t{1} << 30;

  /// Takes over `comm`.
  explicit Transport(MPI_Comm comm);
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;

  [[nodiscard]] MPI_Comm comm() const { return comm_; }
  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int ranks() const { return ranks_; }

  /// An empty buffer for post(), recycled.
  Bytes buffer();
  /// Messages from one rank to another arrive in order.
  void post(int rank, Bytes message, Done done = {});

  /// Payloads are matched by tags that the receiver hands out and takes back, so that only as many
  /// are in use as transfers run at once.
  [[nodiscard]] bool has_free_tag() const { return !free_tags_.empty(); }
  /// Returns the tag.
  int receive(int rank, std::span<std::byte> payload, Done done);
  void send(int rank, int tag, std::span<const std::byte> payload, Done done);

  /// Calls `handle` for new messages and `done` for ended transfers. True if there were any.
  bool poll(const Handler& handle);
  [[nodiscard]] bool is_transferring() const { return !requests_.empty(); }

  /// Frees the communicator. Nothing may be under way.
  void close();

 private:
  struct Transfer {
    Bytes message;
    Done done;
  };

  struct Mailbox {
    Bytes bytes;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  MPI_Request* add_request(Transfer transfer);
  template <typename Start>
  void in_pieces(std::size_t size_bytes, Done done, Start start);
  bool complete_transfers();
  void reopen_mailboxes();

  MPI_Comm comm_;
  int rank_ = 0;
  int ranks_ = 0;
  std::array<Mailbox, 4> mailboxes_;  ///< Posted, and so filled, in turn.
  std::size_t next_mailbox_ = 0;
  std::size_t emptied_mailboxes_ = 0;  ///< Just before the next, and not yet posted again.
  std::vector<MPI_Request> requests_;
  std::vector<Transfer> transfers_;  ///< Beside their requests.
  std::vector<int> completed_;
  std::vector<Bytes> spare_buffers_;
  std::vector<int> free_tags_;
};

}  // namespace furl::comm
