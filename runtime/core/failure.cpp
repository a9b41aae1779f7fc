#include "core/failure.hpp"

#include <fmt/format.h>

namespace furl::core {

std::string task_name(const detail::ClassInfo& info, const Index* key) {
  return fmt::format("{}({})", info.name, fmt::join(key, key + info.parameters, ", "));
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
