// Why a taskpool failed, and the words for the tasks involved.
#pragma once

#include <exception>
#include <functional>
#include <optional>
#include <string>

#include <furl/detail/graph.hpp>

namespace furl::core {

struct Failure {
  /// Of several failures, all ranks report the one that is nearest to the cause.
  enum class Kind { heard_of, tasks_missing, task_waiting, cycle, broken_edge, error };

  Kind kind = Kind::heard_of;
  std::string text;
};

/// "update(3, 2, 0)"
std::string task_name(const detail::ClassInfo& info, const Index* key);

/// "potrf.jdf:12: update(3, 2, 0) failed"
std::string task_failed(const detail::GraphInfo& graph, const detail::ClassInfo& info,
                        const Index* key);
std::string task_failed(const detail::Task& task);

/// The text of what `action` throws.
std::optional<std::string> error_of(const std::function<void()>& action);

/// The text of the exception that is being handled.
std::string current_exception_text();

/// With the exception that is being handled. For a failure of MPI, or one that leaves this rank's
/// accounts half done: there is then no other way to tell the other ranks.
[[noreturn]] void end_the_job() noexcept;

/// For an error that nobody caught. The other ranks most likely have it too, and may say so.
[[noreturn]] void exit_with(const std::string& line) noexcept;

/// Calls `wait` where nothing can be thrown. Its failure ends the program, unless an exception is
/// on its way already. `what` is "a taskpool" or the like.
void wait_in_destructor(const char* what, const std::function<void()>& wait) noexcept;

}  // namespace furl::core
