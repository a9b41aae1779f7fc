#include "comm/roll_call.hpp"

#include <fmt/core.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <limits>
#include <thread>

#include <furl/error.hpp>

#include "comm/mpi_library.hpp"
#include "core/backoff.hpp"

namespace furl::comm {
namespace {

constexpr std::chrono::seconds wait_worth_a_word{20};
constexpr int nobody = std::numeric_limits<int>::max();

// A duplicate of the world. Only one thread at a time may make a context on that, or finalise.
MPI_Comm roll = MPI_COMM_NULL;

struct Seat {
  int rank = 0;
  int ranks = 0;
};

Seat seat_in(MPI_Comm comm) {
  const std::lock_guard lock(mpi_lock());
  Seat seat;
  check(MPI_Comm_rank(comm, &seat.rank), "MPI_Comm_rank");
  check(MPI_Comm_size(comm, &seat.ranks), "MPI_Comm_size");
  return seat;
}

void complete(const char* call, const std::function<int(MPI_Request*)>& start,
              const PollUntil& poll_until) {
  MPI_Request request = MPI_REQUEST_NULL;
  poll_until([&] {
    if (request == MPI_REQUEST_NULL) check(start(&request), call);
    return has_completed(request, call);
  });
}

MPI_Comm duplicate(MPI_Comm comm, const PollUntil& poll_until) {
  MPI_Comm copy = MPI_COMM_NULL;
  const auto start = [&](MPI_Request* made) { return MPI_Comm_idup(comm, &copy, made); };
  complete("MPI_Comm_idup", start, poll_until);
  return copy;
}

struct Answers {
  int first_maker;
  int first_gone;
};

Answers call_the_roll(Answers own, const PollUntil& poll_until) {
  std::array least{own.first_maker, own.first_gone};
  const auto start = [&](MPI_Request* made) {
    return MPI_Iallreduce(MPI_IN_PLACE, least.data(), 2, MPI_INT, MPI_MIN, roll, made);
  };
  complete("MPI_Iallreduce", start, poll_until);
  return {least[0], least[1]};
}

// The others may only be late, so this is no error. Two ranks speak, since either may be the one.
PollUntil with_remark_on_long_wait(const PollUntil& poll_until, Seat seat) {
  if (seat.rank != 0 && seat.rank != seat.ranks - 1) return poll_until;
  return [&poll_until, seat](const std::function<bool()>& done) {
    auto due = std::chrono::steady_clock::now() + wait_worth_a_word;
    poll_until([&] {
      if (std::chrono::steady_clock::now() >= due) {
        fmt::print(stderr, "furl: rank {} has waited {} seconds for the others to make a context\n",
                   seat.rank, wait_worth_a_word.count());
        due = decltype(due)::max();
      }
      return done();
    });
  };
}

void sleep_until(const std::function<bool()>& done) {
  for (const core::Backoff backoff;; std::this_thread::sleep_for(backoff.sleep_time())) {
    const std::lock_guard lock(mpi_lock());
    if (done()) return;
  }
}

}  // namespace

MPI_Comm gather_for_context(MPI_Comm comm, const PollUntil& poll_until) {
  const Seat seat = seat_in(comm);
  const PollUntil wait = with_remark_on_long_wait(poll_until, seat);
  if (comm != MPI_COMM_WORLD) return duplicate(comm, wait);
  if (roll == MPI_COMM_NULL) {
    roll = duplicate(comm, wait);
  } else if (const int gone = call_the_roll({seat.rank, nobody}, wait).first_gone; gone != nobody) {
    throw Error(
        fmt::format("cannot make a context, since rank {} has ended or called MPI_Finalize", gone));
  }
  return duplicate(comm, wait);
}

void answer_last_roll_calls() {
  if (roll == MPI_COMM_NULL) return;
  const Answers gone{nobody, seat_in(roll).rank};
  while (call_the_roll(gone, sleep_until).first_maker != nobody) continue;
  const std::lock_guard lock(mpi_lock());
  check(MPI_Comm_free(&roll), "MPI_Comm_free");
}

}  // namespace furl::comm
