// The workers that run one parallel task, from when they are called until all are done.
#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>

#include <furl/detail/task.hpp>

#include "core/core_groups.hpp"

namespace furl::core {

class Gang {
 public:
  Gang(detail::Task& of, Group members, int first_to_come)
      : task(of), group(members), leader(first_to_come) {}

  detail::Task& task;  ///< Not to be touched after disband().
  const Group group;
  const int leader;  ///< The worker that took the task, and will release its successors.

  // Each member calls these in turn.
  /// Returns when all have come.
  void assemble() { meet(false); }
  /// Keeps the first exception of any member.
  void run_body(int worker) noexcept;
  /// Returns when all are done.
  void disband() { meet(false); }

  /// For the leader, afterwards.
  void throw_if_failed();

 private:
  class Member;

  void meet(bool is_in_body);

  // The lock guards the rest. The round is written under it, and read without by those who spin.
  std::mutex lock_;
  std::condition_variable changed_;
  std::atomic<int> round_{0};
  int waiting_ = 0;
  int waiting_in_body_ = 0;
  bool has_lost_a_member_ = false;  ///< One has left the body, so no barrier can be passed.
  std::exception_ptr error_;
};

}  // namespace furl::core
