#include <exception>

#include <furl/context.hpp>
#include <furl/error.hpp>

namespace furl::core {

class Action {
 public:
  std::exception_ptr error;
};

}  // namespace furl::core

namespace furl {

detail::StartedAction Context::start_action(std::function<void()> action) {
  auto started = std::make_unique<core::Action>();
  try {
    fail_together(action);
  } catch (...) {
    started->error = std::current_exception();
  }
  return detail::StartedAction(std::move(started));
}

namespace detail {

StartedAction::StartedAction(std::unique_ptr<core::Action> action) : action_(std::move(action)) {}
StartedAction::StartedAction(StartedAction&& other) noexcept = default;
StartedAction& StartedAction::operator=(StartedAction&& other) noexcept = default;
StartedAction::~StartedAction() = default;

void StartedAction::wait() {
  const std::unique_ptr<core::Action> action = std::move(action_);
  if (action && action->error) std::rethrow_exception(action->error);
}

void refuse_second_wait() { throw Error("this action has been waited for already"); }

}  // namespace detail
}  // namespace furl
