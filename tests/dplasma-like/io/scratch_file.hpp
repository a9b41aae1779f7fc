// Files for a test, which go when it ends.
#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <string_view>

namespace furl::la::test {

/// A path in a folder of its own. Each process has another, so a rank other than 0 that tried to
/// open rank 0's file would not find it.
class ScratchFile {
 public:
  ScratchFile() { std::filesystem::create_directory(folder_); }
  explicit ScratchFile(std::string_view contents) : ScratchFile() {
    std::ofstream(path(), std::ios::binary) << contents;
  }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() { std::filesystem::remove_all(folder_); }

  [[nodiscard]] std::string folder() const { return folder_; }
  [[nodiscard]] std::string path() const { return folder_ / "m.mtx"; }

  [[nodiscard]] std::string contents() const {
    std::ifstream file(path(), std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  [[nodiscard]] auto files_in_folder() const {
    return std::distance(std::filesystem::directory_iterator(folder_), {});
  }

 private:
  static inline int made = 0;
  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() /
      ("furl-test-" + std::to_string(getpid()) + "-" + std::to_string(made++));
};

}  // namespace furl::la::test
