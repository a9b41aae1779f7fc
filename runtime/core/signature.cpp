#include <fmt/core.h>

#include <furl/detail/graph.hpp>
#include <furl/error.hpp>

namespace furl::detail {

void Signature::add(const char* name, const std::string& value) {
  text_ += fmt::format("{}{} = {}", text_.empty() ? "" : ", ", name, value);
}

void Signature::size(const char* name, Index value) {
  if (wants_text_) add(name, std::to_string(value));
}

// Also with one rank, so that a graph that works there works on many.
void Signature::check_collection(const char* name, const Context& context, bool is_split) const {
  if (&context != context_) throw Error(fmt::format("{} belongs to another context", name));
  if (is_nested_ && !is_split) {
    throw Error(fmt::format("a nested graph runs on one rank, so {} must come from split()", name));
  }
}

void Signature::assume(bool holds, const char* condition, const char* file, int line) const {
  if (holds) return;
  throw Error(
      fmt::format("{}:{} assumes {}, which is false with {}", file, line, condition, text_));
}

}  // namespace furl::detail
