#include "comm/transport.hpp"

#include <algorithm>
#include <memory>

#include "comm/mpi_library.hpp"

namespace furl::comm {
namespace {

constexpr int message_tag = 0;
constexpr int payload_tags = 64;
constexpr std::size_t most_spare_buffers = 64;
// So that a flood of messages cannot keep a worker from its tasks.
constexpr int messages_per_poll = 32;

}  // namespace

Transport::Transport(MPI_Comm comm) : comm_(comm) {
  check(MPI_Comm_set_errhandler(comm_, MPI_ERRORS_RETURN), "MPI_Comm_set_errhandler");
  check(MPI_Comm_rank(comm_, &rank_), "MPI_Comm_rank");
  check(MPI_Comm_size(comm_, &ranks_), "MPI_Comm_size");
  for (int tag = payload_tags; tag > message_tag; --tag) free_tags_.push_back(tag);
  // A batch can overshoot by one activation, which may list every rank.
  const std::size_t capacity =
      2 * full_batch_bytes + static_cast<std::size_t>(ranks_) * sizeof(int);
  for (Mailbox& mailbox : mailboxes_) {
    mailbox.bytes.resize(capacity);
    check(MPI_Recv_init(mailbox.bytes.data(), static_cast<int>(capacity), MPI_BYTE, MPI_ANY_SOURCE,
                        message_tag, comm_, &mailbox.request),
          "MPI_Recv_init");
    check(MPI_Start(&mailbox.request), "MPI_Start");
  }
}

void Transport::close() {
  reopen_mailboxes();
  for (Mailbox& mailbox : mailboxes_) {
    MPI_Cancel(&mailbox.request);
    MPI_Wait(&mailbox.request, MPI_STATUS_IGNORE);
    MPI_Request_free(&mailbox.request);
  }
  MPI_Comm_free(&comm_);
}

Bytes Transport::buffer() {
  if (spare_buffers_.empty()) return {};
  Bytes spare = std::move(spare_buffers_.back());
  spare_buffers_.pop_back();
  spare.clear();
  return spare;
}

MPI_Request* Transport::add_request(Transfer transfer) {
  transfers_.push_back(std::move(transfer));
  return &requests_.emplace_back(MPI_REQUEST_NULL);
}

void Transport::post(int rank, Bytes message, Done done) {
  const std::span<const std::byte> bytes = message;  // Moving the vector leaves them in place.
  MPI_Request* const request = add_request({std::move(message), std::move(done)});
  check(MPI_Isend(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, rank, message_tag, comm_,
                  request),
        "MPI_Isend");
}

template <typename Start>
void Transport::in_pieces(std::size_t size_bytes, Done done, Start start) {
  const std::size_t pieces = (size_bytes + largest_piece_bytes - 1) / largest_piece_bytes;
  if (pieces > 1) {
    done = [left = std::make_shared<std::size_t>(pieces), all_done = std::move(done)] {
      if (--*left == 0) all_done();
    };
  }
  for (std::size_t offset = 0; offset < size_bytes; offset += largest_piece_bytes) {
    const auto count = static_cast<int>(std::min(size_bytes - offset, largest_piece_bytes));
    start(offset, count, add_request({{}, done}));
  }
}

int Transport::receive(int rank, std::span<std::byte> payload, Done done) {
  const int tag = free_tags_.back();
  free_tags_.pop_back();
  Done free_tag = [this, tag, received = std::move(done)] {
    free_tags_.push_back(tag);
    received();
  };
  in_pieces(payload.size(), std::move(free_tag), [&](std::size_t at, int count, MPI_Request* made) {
    check(MPI_Irecv(payload.data() + at, count, MPI_BYTE, rank, tag, comm_, made), "MPI_Irecv");
  });
  return tag;
}

void Transport::send(int rank, int tag, std::span<const std::byte> payload, Done done) {
  in_pieces(payload.size(), std::move(done), [&](std::size_t at, int count, MPI_Request* made) {
    check(MPI_Isend(payload.data() + at, count, MPI_BYTE, rank, tag, comm_, made), "MPI_Isend");
  });
}

bool Transport::complete_transfers() {
  if (requests_.empty()) return false;
  int count = 0;
  completed_.resize(requests_.size());
  check(MPI_Testsome(static_cast<int>(requests_.size()), requests_.data(), &count,
                     completed_.data(), MPI_STATUSES_IGNORE),
        "MPI_Testsome");
  if (count <= 0) return false;
  completed_.resize(count);
  std::ranges::sort(completed_, std::greater{});
  for (const int index : completed_) {
    // From the back, so that filling the gap moves no request that is still to be looked at.
    Transfer ended = std::exchange(transfers_[index], std::move(transfers_.back()));
    requests_[index] = requests_.back();
    transfers_.pop_back();
    requests_.pop_back();
    if (ended.done) ended.done();
    if (ended.message.capacity() > 0 && spare_buffers_.size() < most_spare_buffers) {
      spare_buffers_.push_back(std::move(ended.message));
    }
  }
  return true;
}

void Transport::reopen_mailboxes() {
  for (; emptied_mailboxes_ > 0; --emptied_mailboxes_) {
    const std::size_t oldest = next_mailbox_ + mailboxes_.size() - emptied_mailboxes_;
    check(MPI_Start(&mailboxes_[oldest % mailboxes_.size()].request), "MPI_Start");
  }
}

// A lone message's mailbox stays shut until the next poll, so that its task need not wait for that.
bool Transport::poll(const Handler& handle) {
  reopen_mailboxes();
  bool any = complete_transfers();
  for (int i = 0; i < messages_per_poll; ++i) {
    Mailbox& mailbox = mailboxes_[next_mailbox_];
    int arrived = 0;
    MPI_Status status;
    check(MPI_Test(&mailbox.request, &arrived, &status), "MPI_Test");
    if (arrived == 0) break;
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    handle(status.MPI_SOURCE, std::span(mailbox.bytes).first(size));
    next_mailbox_ = (next_mailbox_ + 1) % mailboxes_.size();
    if (++emptied_mailboxes_ > 1) reopen_mailboxes();
    any = true;
  }
  return any;
}

}  // namespace furl::comm
