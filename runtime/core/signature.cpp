#include <fmt/core.h>

#include <furl/detail/graph.hpp>
#include <furl/error.hpp>

namespace furl::detail {

void Signature::size(const char* name, Index value) {
  text_ += fmt::format("{}{} = {}", text_.empty() ? "" : ", ", name, value);
}

void Signature::collection(const char* name, const Context& context,
                           const std::string& description) {
  if (&context != context_) throw Error(fmt::format("{} belongs to another context", name));
  text_ += fmt::format("{}{} = {}", text_.empty() ? "" : ", ", name, description);
}

void Signature::assume(bool holds, const char* condition, const char* file, int line) const {
  if (holds) return;
  throw Error(
      fmt::format("{}:{} assumes {}, which is false with {}", file, line, condition, text_));
}

}  // namespace furl::detail
