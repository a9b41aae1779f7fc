// The lines of a text file, in bounded memory.
#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <furl/tile.hpp>

namespace furl::la::io {

class LineReader {
 public:
  explicit LineReader(const std::string& path);

  /// The next line without its LF, CRLF or CR, valid until the next call. Nothing at the end.
  std::optional<std::string_view> next();

  /// Of the last line read, from 1.
  [[nodiscard]] Index number() const { return number_; }

  /// Throws "path:line: cause".
  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::string path_;
  std::unique_ptr<std::FILE, Close> file_;
  std::string line_;
  Index number_ = 0;
  bool after_return_ = false;
};

}  // namespace furl::la::io
