#include "syntax/source.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace furl::compiler {
namespace {

// Far above any real file, and far below where lines and columns would overflow an int.
constexpr std::size_t max_source_bytes = std::size_t{4} << 20;

[[noreturn]] void refuse(const std::string& path, const std::string& cause) {
  throw std::runtime_error("cannot read " + path + ": " + cause);
}

}  // namespace

Source make_source(std::string path, std::string text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::size_t kept = 0;
  for (std::size_t i = text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
       i < text.size(); ++i) {
    if (text[i] != '\r' || text[i + 1] != '\n') text[kept++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(kept);
  return {std::move(path), std::move(text)};
}

Source read_source(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  if (!file) refuse(path, std::strerror(errno));

  std::string text;
  std::array<char, 1 << 16> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    text.append(block.data(), count);
    if (text.size() > max_source_bytes) refuse(path, "a .jdf file holds at most 4 MiB");
  }
  if (std::ferror(file.get()) != 0) refuse(path, std::strerror(errno));
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    refuse(path, "it is UTF-16; save it as UTF-8");
  }
  if (text.find('\0') != std::string::npos) refuse(path, "it is not a text file");
  return make_source(path, std::move(text));
}

std::string text_at(const Source& source, const Location& location) {
  const std::string& text = source.text;
  const auto offset = [&](int line, int column) {
    std::size_t start = 0;
    for (int i = 1; i < line; ++i) start = text.find('\n', start) + 1;
    return start + column - 1;
  };
  const std::size_t begin = offset(location.line, location.column);
  return text.substr(begin, offset(location.end_line, location.end_column) - begin);
}

}  // namespace furl::compiler
