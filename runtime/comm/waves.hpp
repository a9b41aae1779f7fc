// Decides, with all ranks, when a pool has ended and how.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "comm/channel.hpp"
#include "core/failure.hpp"

namespace furl::comm {

/// The state of one idle rank, or the sum of a subtree's.
struct Report {
  Traffic traffic;
  Index tasks_done = 0;
  bool all_complete = true;
  bool any_withholding = false;
  bool any_failed = false;
  bool all_failed = true;
  core::Failure::Kind failure = core::Failure::Kind::heard_of;
  int failed_rank = 0;
};

enum class Verdict : std::uint64_t { ask_again, relieve, stalled, success, failure };

/// Reports are summed up a tree and a verdict comes down. This is no MPI collective because pools
/// end in different orders on different ranks. A rank reports only while it is idle, so a busy one
/// pays nothing. Two waves that find the same counts, with no message on its way, prove that
/// nothing can happen any more (Mattern's four counters), however long a task may take.
/// Every call needs mpi_lock().
class Waves {
 public:
  /// Also sends the pool's signature to the parent, which compares it with its own.
  explicit Waves(Channel& channel);

  void hello_arrived(int rank, const Header& header, Reader reader);
  void report_arrived(Reader reader);
  void verdict_arrived(Reader reader);

  [[nodiscard]] bool waits_for_own_report() const {
    return !has_reported_ && reports_ == children_.size();
  }
  void report(const Report& own, const std::string& failure_text);

  std::optional<Verdict> take_verdict() { return std::exchange(verdict_, std::nullopt); }
  [[nodiscard]] const std::string& failure_text() const { return failure_text_; }
  /// The last verdict must have left before this rank stops polling.
  [[nodiscard]] bool is_sending() const { return in_flight_ > 0; }

 private:
  void add(const Report& report, const std::string& failure_text);
  Verdict judge();
  void announce(Verdict verdict);

  Channel& channel_;
  int parent_;
  std::vector<int> children_;
  std::size_t reports_ = 0;
  bool has_reported_ = false;
  Report sum_;
  std::string failure_text_;
  std::optional<Report> previous_;
  std::optional<Verdict> verdict_;
  int in_flight_ = 0;
};

}  // namespace furl::comm
