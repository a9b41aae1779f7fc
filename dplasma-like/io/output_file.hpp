// A file that ends up complete or untouched.
#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace furl::la::io {

/// A regular file is written under another name and renamed. What cannot be replaced that way, a
/// pipe, a device or the process's own output, is written directly. Failures throw Error.
class OutputFile {
 public:
  /// Checks that `path` can be written. It leaves nothing on the disk, in case the program is
  /// killed before it has anything to write.
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile() { discard(); }

  /// Starts the contents, and drops any that were not committed.
  void begin();
  void append(std::string_view text);
  void commit();
  /// Drops what was appended since begin(), where that can be done.
  void discard() noexcept;

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  void require(bool succeeded) const;
  void open_directly(int descriptor);
  /// Unless it has a name already. `create` fails as the system's calls do.
  void name_temporary(const std::function<bool(const char*)>& create);
  void open_temporary();

  std::string path_;
  std::filesystem::path target_;     ///< What the rename replaces; empty when writing directly.
  std::filesystem::path temporary_;  ///< Empty unless it has a name.
  std::unique_ptr<std::FILE, Close> file_;
};

}  // namespace furl::la::io
