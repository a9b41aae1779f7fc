#include "trace/trace_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <map>
#include <system_error>

#include <furl/error.hpp>

namespace furl::trace {
namespace {

// The first event is there so that every other can follow a comma.
constexpr std::string_view head =
    R"({"otherData":{"furl_trace_version":1},"displayTimeUnit":"ns","traceEvents":[)"
    "\n"
    R"({"ph":"M","pid":0,"name":"process_sort_index","args":{"sort_index":0}})";
constexpr std::string_view tail = "\n]}\n";
constexpr int tracks_per_context = 100'000;

struct Files {
  std::mutex lock;
  std::map<std::string, int> contexts;  ///< For each path, how many have opened it.
};

Files& files() {
  static auto* const instance = new Files;  // A context may be destroyed at the very exit.
  return *instance;
}

}  // namespace

// The program may change its folder before the trace is written.
TraceFile::TraceFile(const std::string& path) : path_(std::filesystem::absolute(path)) {
  const std::lock_guard lock(files().lock);
  int& contexts = files().contexts[path_];
  std::error_code ignored;
  const bool exists = std::filesystem::exists(path_, ignored);
  if (exists && !std::filesystem::is_regular_file(path_, ignored)) {
    throw Error(fmt::format("cannot write a trace to {}: it is not a regular file", path));
  }
  if (contexts == 0 || !exists) {
    contexts = 0;
    std::ofstream file(path_, std::ios::binary);
    if (!(file << head << tail << std::flush)) {
      const std::string cause = std::generic_category().message(errno);
      if (file.is_open()) std::filesystem::remove(path_, ignored);
      throw Error(fmt::format("cannot write a trace to {}: {}", path, cause));
    }
  }
  first_track_ = tracks_per_context * (contexts++ % 20'000);
}

std::string TraceFile::folder_of(const std::string& path) {
  return std::filesystem::absolute(path).parent_path();
}

TraceFile::Addition::Addition(const TraceFile& file)
    : path_(file.path_), lock_(files().lock), file_(open(path_.c_str(), O_WRONLY | O_CLOEXEC)) {
  if (file_ >= 0) kept_bytes_ = end_bytes_ = lseek(file_, -std::ssize(tail), SEEK_END);
  if (kept_bytes_ < 0) error_ = errno;
  is_renamed_ = error_ == 0 && std::rename(path_.c_str(), (path_ + ".part").c_str()) == 0;
}

void TraceFile::Addition::add(std::string_view text) {
  while (error_ == 0 && !text.empty()) {
    const ssize_t written = pwrite(file_, text.data(), text.size(), end_bytes_);
    if (written < 0) {
      error_ = errno;
      return;
    }
    end_bytes_ += written;
    text.remove_prefix(written);
  }
}

// A network's file system may tell of a full disk only when it is made to write.
void TraceFile::Addition::commit() {
  add(tail);
  if (error_ == 0 && fdatasync(file_) != 0 && errno != EINVAL) error_ = errno;
  if (error_ != 0) throw Error(std::generic_category().message(error_));
  kept_bytes_ = end_bytes_ - std::ssize(tail);
}

// The tail goes where it has been before, and so needs no room.
TraceFile::Addition::~Addition() {
  const bool is_whole = kept_bytes_ >= 0 && ftruncate(file_, kept_bytes_ + std::ssize(tail)) == 0 &&
                        pwrite(file_, tail.data(), tail.size(), kept_bytes_) == std::ssize(tail);
  if (file_ >= 0) close(file_);
  if (is_renamed_ && is_whole) std::rename((path_ + ".part").c_str(), path_.c_str());
}

}  // namespace furl::trace
