#include "core/gang.hpp"

#include <chrono>
#include <thread>
#include <utility>

#include <furl/error.hpp>
#include <furl/team.hpp>

#include "core/pool.hpp"

namespace furl::core {
namespace {

// About what it takes to wake a thread.
constexpr std::chrono::microseconds spinning_time{50};

thread_local Team* team_of_this_thread = nullptr;

}  // namespace

class Gang::Member final : public Team {
 public:
  Member(Gang& gang, int worker)
      : gang_(gang),
        is_spmd_(gang.task.type->info->steps->parallelism == detail::Parallelism::spmd),
        rank_(is_spmd_ ? worker - gang.group.first : 0) {}

  [[nodiscard]] int size() const override { return gang_.group.size; }
  [[nodiscard]] int rank() const override { return rank_; }
  void barrier() override {
    if (!is_spmd_) throw Error("team.barrier() needs 'parallel = spmd'");
    gang_.meet(true);
  }

 private:
  Gang& gang_;
  bool is_spmd_;
  int rank_;
};

// Acquire pairs with the release by the last to come, who has seen the others' work by the lock.
void Gang::meet(bool is_in_body) {
  std::unique_lock lock(lock_);
  const int round = round_.load(std::memory_order_relaxed);
  int& waiting = is_in_body ? waiting_in_body_ : waiting_;
  if (!(is_in_body && has_lost_a_member_) && ++waiting == group.size) {
    waiting = 0;
    round_.store(round + 1, std::memory_order_release);
    return changed_.notify_all();
  }
  lock.unlock();
  const auto has_passed = [&] { return round_.load(std::memory_order_acquire) != round; };
  const auto until = std::chrono::steady_clock::now() + spinning_time;
  while (std::chrono::steady_clock::now() < until) {
    if (has_passed()) return;
    std::this_thread::yield();
  }
  lock.lock();
  changed_.wait(lock, [&] { return has_passed() || (is_in_body && has_lost_a_member_); });
  if (!has_passed())
    throw Error("a member of its team left the body while others were at a barrier");
}

void Gang::run_body(int worker) noexcept {
  Member member(*this, worker);
  team_of_this_thread = &member;
  std::exception_ptr error;
  try {
    task.type->info->steps->cpu_body(task.type->pool->graph.object.get(), task);
  } catch (...) {
    error = std::current_exception();
  }
  team_of_this_thread = nullptr;
  const std::lock_guard lock(lock_);
  if (!error_) error_ = std::move(error);
  has_lost_a_member_ = true;
  changed_.notify_all();
}

// It takes the exception along, which a member would otherwise be the last to hold.
void Gang::throw_if_failed() {
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

}  // namespace furl::core

furl::Team& furl::detail::this_team() { return *core::team_of_this_thread; }
