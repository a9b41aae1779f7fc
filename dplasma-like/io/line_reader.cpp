#include "io/line_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include <furl/error.hpp>

namespace furl::la::io {
namespace {

// The format allows 1,024 characters. Comments get more, but a binary file must not fill memory.
constexpr std::size_t longest_line_bytes = 1 << 20;

[[noreturn]] void refuse_to_read(const std::string& path) {
  throw Error(fmt::format("cannot read {}: {}", path, std::generic_category().message(errno)));
}

}  // namespace

LineReader::LineReader(const std::string& path)
    : path_(path), file_(std::fopen(path.c_str(), "re")) {
  if (!file_) refuse_to_read(path_);
}

std::optional<std::string_view> LineReader::next() {
  std::FILE* const file = file_.get();
  int byte = getc_unlocked(file);
  if (byte == '\n' && after_return_) byte = getc_unlocked(file);
  if (byte != EOF) ++number_;
  for (line_.clear(); byte != EOF && byte != '\n' && byte != '\r'; byte = getc_unlocked(file)) {
    if (line_.size() == longest_line_bytes) refuse("this line is longer than a megabyte");
    line_.push_back(static_cast<char>(byte));
  }
  after_return_ = byte == '\r';
  if (byte != EOF) return line_;
  if (std::ferror(file) != 0) refuse_to_read(path_);
  if (line_.empty()) return std::nullopt;
  return line_;
}

void LineReader::refuse(std::string_view cause) const {
  throw Error(fmt::format("{}:{}: {}", path_, std::max<Index>(number_, 1), cause));
}

}  // namespace furl::la::io
