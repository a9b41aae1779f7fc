// The engine's lanes, and the meetings by which ranks check that they make the same calls in one.
#include <furl/error.hpp>

#include "core/engine.hpp"
#include "core/hash.hpp"
#include "core/pool.hpp"

namespace furl::core {

Lane Engine::open_lane(Pool& announcement) {
  begin_collective();
  const Lane lane = network_->open_lane(announcement);
  const std::lock_guard lock(lock_);
  lanes_.emplace(lane, OpenLane{announcement.lane, is_given_up(announcement.lane)});
  return lane;
}

void Engine::give_up_lane(Lane lane) {
  const std::lock_guard lock(lock_);
  if (!lanes_.contains(lane)) return;
  for (std::vector<Lane> family{lane}; !family.empty();) {
    const Lane member = family.back();
    family.pop_back();
    lanes_.at(member).is_given_up = true;
    for (const auto& [child, state] : lanes_) {
      if (state.parent == member) family.push_back(child);
    }
  }
  for (Pool* const pool : running_) {
    if (is_given_up(pool->lane)) pool->give_up();
  }
}

bool Engine::is_given_up(Lane lane) const {
  const auto found = lanes_.find(lane);
  return found != lanes_.end() && found->second.is_given_up;
}

std::vector<std::string> Engine::meet_at_end_of_lane() {
  const bool is_main = lane_of_this_thread(*network_) == Lane::main;
  for (std::vector<std::string> mismatches;;) {
    Pool meeting(*this, is_main ? Pool::Purpose::last_meeting : Pool::Purpose::meeting,
                 is_main ? "destroying its context" : "ending an action");
    attend(meeting);
    if (meeting.has_succeeded()) return mismatches;
    mismatches.push_back(*error_of([&] { meeting.throw_if_failed(); }));
  }
}

void Engine::close_lane(Lane lane) {
  network_->close_lane(lane);
  const std::lock_guard lock(lock_);
  lanes_.erase(lane);
  matrices_made_.erase(lane);
  lane_closed_.notify_all();  // Under the lock, which the waiter needs before it can destroy us.
}

std::size_t Engine::identify_matrix() {
  const Lane lane = lane_of_this_thread(*network_);
  const std::lock_guard lock(lock_);
  return hash_of(lane, ++matrices_made_[lane]);
}

void Engine::wait_for_lanes() {
  std::unique_lock lock(lock_);
  lane_closed_.wait(lock, [&] { return lanes_.empty(); });
}

void Engine::begin_collective() const {
  refuse_after_shutdown();
  refuse_to_block_a_worker();
  if (network_->ranks() == 1) return;
  if (Feeder* const feeder = feeder_of_this_thread()) feeder->meet();
}

void Engine::attend(Pool& meeting) {
  const auto leave = [&] {
    const std::lock_guard lock(lock_);
    std::erase(meetings_, &meeting);
  };
  {
    const std::lock_guard lock(lock_);
    meetings_.push_back(&meeting);
  }
  try {
    network_->open(meeting);
    meeting.wait();
  } catch (...) {
    leave();
    throw;
  }
  leave();
}

void Engine::meet(const std::string& what) {
  if (network_->ranks() == 1) return;
  begin_collective();
  Pool meeting(*this, Pool::Purpose::meeting, what);
  attend(meeting);
  meeting.throw_if_failed();
}

std::optional<std::string> Engine::first_given(
    const std::optional<std::string>& text) const noexcept try {
  Index first = text ? network_->rank() : network_->ranks();
  network_->all_reduce(std::as_writable_bytes(std::span(&first, 1)), Combine::min_index);
  if (first == network_->ranks()) return std::nullopt;
  std::string shared = text.value_or("");
  std::size_t length = shared.size();
  network_->broadcast(std::as_writable_bytes(std::span(&length, 1)), static_cast<int>(first));
  shared.resize(length);
  network_->broadcast(std::as_writable_bytes(std::span(shared)), static_cast<int>(first));
  return shared;
} catch (...) {
  end_the_job();
}

void Engine::share_error(const std::optional<std::string>& error) const {
  if (const std::optional<std::string> first = first_given(error)) throw Error(*first);
}

}  // namespace furl::core
