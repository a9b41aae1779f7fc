// An action that runs beside the caller. See Context::async.
#pragma once

#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

namespace furl {

class Context;

namespace core {
class Action;
}

namespace detail {

/// The part of a Pending that does not depend on the type of its result.
class StartedAction {
 public:
  explicit StartedAction(std::unique_ptr<core::Action> action);
  StartedAction(StartedAction&& other) noexcept;
  StartedAction& operator=(StartedAction&& other) noexcept;
  ~StartedAction();

  void wait();

 private:
  std::unique_ptr<core::Action> action_;
};

[[noreturn]] void refuse_second_wait();

}  // namespace detail

/// Made by Context::async. Whatever the action uses must outlive it. Its destructor waits if nobody
/// has, and a failure that can no longer be thrown then ends the program.
template <typename R>
class [[nodiscard]] Pending {
  static_assert(!std::is_reference_v<R>, "an action must return a value or void");

 public:
  /// Returns the action's result, once. If it threw on any rank, this throws on every rank. Ranks
  /// may wait for their actions in different orders.
  R wait() {
    action_.wait();
    if constexpr (!std::is_void_v<R>) {
      const std::shared_ptr<Result> result = std::move(result_);
      if (!result || !*result) detail::refuse_second_wait();
      return std::move(**result);
    }
  }

 private:
  friend class Context;
  using Result = std::optional<std::conditional_t<std::is_void_v<R>, bool, R>>;

  Pending(std::shared_ptr<Result> result, detail::StartedAction action)
      : result_(std::move(result)), action_(std::move(action)) {}

  /// A callable that can be copied even if `action` cannot.
  template <typename F>
  static auto storing_in(std::shared_ptr<Result> result, F action) {
    return [result = std::move(result), shared = std::make_shared<F>(std::move(action))] {
      if constexpr (std::is_void_v<R>) {
        (*shared)();
      } else {
        result->emplace((*shared)());
      }
    };
  }

  std::shared_ptr<Result> result_;
  detail::StartedAction action_;
};

}  // namespace furl
