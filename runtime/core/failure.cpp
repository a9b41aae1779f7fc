#include "core/failure.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>

#include "core/launcher.hpp"
#include "core/pool.hpp"

namespace furl::core {

std::string task_name(const detail::ClassInfo& info, const Index* key) {
  return fmt::format("{}({})", info.name, fmt::join(key, key + info.parameters, ", "));
}

std::string task_failed(const detail::GraphInfo& graph, const detail::ClassInfo& info,
                        const Index* key) {
  if (info.line == 0) return fmt::format("the inserted task {} failed", task_name(info, key));
  return fmt::format("{}:{}: {} failed", graph.file, info.line, task_name(info, key));
}

std::string task_failed(const detail::Task& task) {
  return task_failed(*task.type->pool->graph.info, *task.type->info, task.key());
}

std::optional<std::string> error_of(const std::function<void()>& action) {
  try {
    action();
    return std::nullopt;
  } catch (...) {
    return current_exception_text();
  }
}

std::string current_exception_text() {
  try {
    throw;
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "an exception that is no std::exception";
  }
}

void end_the_job() noexcept {
  const std::optional<std::string_view> rank = launched_rank();
  fmt::print(stderr, "furl: error{}{}: {}\n", rank ? " on rank " : "", rank.value_or(""),
             current_exception_text());
  std::fflush(nullptr);
  abort_job();
}

void exit_with(const std::string& line) noexcept {
  fmt::print(stderr, "{}\n", line);
  std::fflush(nullptr);
  std::_Exit(1);
}

void wait_in_destructor(const char* what, const std::function<void()>& wait) noexcept {
  const std::optional<std::string> error = error_of(wait);
  if (!error || std::uncaught_exceptions() > 0) return;
  exit_with(fmt::format("furl: error in {} that nobody waited for: {}", what, *error));
}

}  // namespace furl::core
