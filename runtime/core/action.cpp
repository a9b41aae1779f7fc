// Context::async: runs an action in a lane of its own, and has all ranks agree on how it ended.
#include <atomic>
#include <exception>
#include <system_error>
#include <thread>
#include <utility>

#include <furl/context.hpp>
#include <furl/error.hpp>

#include "core/engine.hpp"
#include "core/lane.hpp"
#include "core/pool.hpp"

namespace furl::core {
namespace {

thread_local const InLane* innermost = nullptr;

}  // namespace

InLane::InLane(const Network& network, Lane lane)
    : network_(&network), lane_(lane), outer_(std::exchange(innermost, this)) {}

InLane::~InLane() { innermost = outer_; }

Lane lane_of_this_thread(const Network& network) {
  return innermost != nullptr && innermost->network_ == &network ? innermost->lane_ : Lane::main;
}

/// All dealings with other ranks are on the action's own thread, so it does not matter when or in
/// what order the program waits.
class Action {
 public:
  Action(Engine& engine, std::function<void()> work);
  /// Like a Taskpool's.
  ~Action();

  void wait();

 private:
  void run() noexcept;
  void run_in_lane();
  void agree_on_error(bool is_furls);
  // Acquire pairs with the release in run(). From then on the engine may be gone.
  [[nodiscard]] bool has_ended() const { return has_ended_.load(std::memory_order_acquire); }

  Engine& engine_;
  std::function<void()> work_;
  /// Takes the action's place among the caller's collectives.
  Pool announcement_;
  Lane lane_;
  std::exception_ptr error_;  ///< The thread's, until it is joined.
  bool was_waited_for_ = false;
  std::atomic<bool> has_ended_{false};
  std::thread thread_;
};

Action::Action(Engine& engine, std::function<void()> work)
    : engine_(engine),
      work_(std::move(work)),
      announcement_(engine, Pool::Purpose::meeting, "starting an action"),
      lane_(engine.open_lane(announcement_)) {
  try {
    if (engine.network().any_thread_may_call()) thread_ = std::thread([this] { run(); });
  } catch (const std::system_error& error) {
    // The other ranks have been told, and must hear how it went.
    work_ = [why = std::string(error.what())] { throw Error("cannot start a thread: " + why); };
  }
  if (!thread_.joinable()) run();
}

Action::~Action() {
  if (was_waited_for_) return;
  if (std::uncaught_exceptions() > 0 && !has_ended()) engine_.give_up_lane(lane_);
  wait_in_destructor("an action", [&] { wait(); });
}

void Action::wait() {
  if (!has_ended()) engine_.refuse_to_block_a_worker();
  if (thread_.joinable()) thread_.join();
  was_waited_for_ = true;
  if (error_) std::rethrow_exception(error_);
}

void Action::run() noexcept {
  try {
    // Only when every rank has come is there a lane in which to find the others.
    if (engine_.network().ranks() > 1) announcement_.wait();
    announcement_.throw_if_failed();
    run_in_lane();
  } catch (...) {
    error_ = std::current_exception();
  }
  has_ended_.store(true, std::memory_order_release);
  engine_.close_lane(lane_);
}

void Action::run_in_lane() {
  const InLane scope(engine_.network(), lane_);
  bool is_furls = false;
  try {
    std::exchange(work_, nullptr)();
  } catch (const Error&) {
    error_ = std::current_exception();
    is_furls = true;
  } catch (...) {
    error_ = std::current_exception();
  }
  if (engine_.network().ranks() > 1) agree_on_error(is_furls);
}

// A rank that ends early makes the others fail, so the error of the rank that had to wait longest
// is nearest to the cause. Of those that ended together, one may have failed a taskpool for all by
// an exception of the program's own.
void Action::agree_on_error(bool is_furls) {
  const std::vector<std::string> mismatches = engine_.meet_at_end_of_lane();
  std::optional<std::string> text;
  Index weight = 0;
  if (error_) {
    text = error_of([&] { std::rethrow_exception(error_); });
    weight = 2 * (std::ssize(mismatches) + 1) + (is_furls ? 0 : 1);
  } else if (!mismatches.empty()) {
    text = mismatches.front();
    weight = 1;
  }
  Index heaviest = weight;
  engine_.network().all_reduce(std::as_writable_bytes(std::span(&heaviest, 1)), Combine::max_index);
  if (heaviest == 0) return;
  try {
    engine_.share_error(weight == heaviest ? text : std::nullopt);
  } catch (const Error& shared) {
    if (!error_ || text != shared.what()) throw;  // Otherwise ours keeps its type.
  }
}

}  // namespace furl::core

namespace furl {

detail::StartedAction Context::start_action(std::function<void()> action) {
  return detail::StartedAction(std::make_unique<core::Action>(*engine_, std::move(action)));
}

namespace detail {

StartedAction::StartedAction(std::unique_ptr<core::Action> action) : action_(std::move(action)) {}
StartedAction::StartedAction(StartedAction&& other) noexcept = default;
StartedAction& StartedAction::operator=(StartedAction&& other) noexcept = default;
StartedAction::~StartedAction() = default;

void StartedAction::wait() {
  if (action_) action_->wait();
}

void refuse_second_wait() { throw Error("this action's result has been taken already"); }

}  // namespace detail
}  // namespace furl
