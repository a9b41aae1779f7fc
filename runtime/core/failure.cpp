#include "core/failure.hpp"

#include <fmt/format.h>

#include "core/pool.hpp"

namespace furl::core {

std::string task_name(const detail::ClassInfo& info, const Index* key) {
  return fmt::format("{}({})", info.name, fmt::join(key, key + info.parameters, ", "));
}

std::string task_failed(const detail::GraphInfo& graph, const detail::ClassInfo& info,
                        const Index* key) {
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

}  // namespace furl::core
