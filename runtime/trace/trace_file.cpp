#include "trace/trace_file.hpp"

#include <fmt/core.h>

#include <cerrno>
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
      throw Error(fmt::format("cannot write a trace to {}: {}", path,
                              std::generic_category().message(errno)));
    }
  }
  first_track_ = tracks_per_context * (contexts++ % 20'000);
}

std::string TraceFile::folder_of(const std::string& path) {
  return std::filesystem::absolute(path).parent_path();
}

TraceFile::Addition::Addition(const TraceFile& file)
    : path_(file.path_), lock_(files().lock), file_(std::fopen(path_.c_str(), "r+be")) {
  if (file_ == nullptr || std::fseek(file_, -std::ssize(tail), SEEK_END) != 0) error_ = errno;
}

void TraceFile::Addition::add(std::string_view text) {
  if (error_ == 0 && std::fwrite(text.data(), 1, text.size(), file_) != text.size()) error_ = errno;
}

TraceFile::Addition::~Addition() {
  add(tail);
  if (file_ != nullptr && std::fclose(file_) != 0 && error_ == 0) error_ = errno;
  if (error_ == 0) return;
  fmt::print(stderr, "furl: warning: the trace in {} is not whole: {}\n", path_,
             std::generic_category().message(error_));
}

}  // namespace furl::trace
