// The JSON file of a trace. All contexts of a process that name one file share it.
#pragma once

#include <sys/types.h>

#include <mutex>
#include <string>
#include <string_view>

namespace furl::trace {

class TraceFile {
 public:
  /// The first for a path empties that file. Throws if it cannot be written.
  explicit TraceFile(const std::string& path);

  [[nodiscard]] const std::string& path() const { return path_; }
  /// Sets this context's tracks apart from those of the earlier ones.
  [[nodiscard]] int first_track() const { return first_track_; }
  /// The folder of a trace, which may be relative.
  static std::string folder_of(const std::string& path);

  /// Has the file to itself. Meanwhile that is named FILE.part, so that a process that is killed
  /// leaves nothing that looks whole.
  class Addition {
   public:
    explicit Addition(const TraceFile& file);
    Addition(const Addition&) = delete;
    Addition& operator=(const Addition&) = delete;
    /// Without a commit, the file is left as it was.
    ~Addition();

    /// Elements of the array of events, each after a comma.
    void add(std::string_view text);
    /// Throws if anything could not be written.
    void commit();

   private:
    const std::string& path_;
    std::lock_guard<std::mutex> lock_;
    int file_;
    bool is_renamed_ = false;
    off_t kept_bytes_ = -1;  ///< Up to the end of the events that stay.
    off_t end_bytes_ = 0;
    int error_ = 0;
  };

 private:
  std::string path_;
  int first_track_;
};

}  // namespace furl::trace
