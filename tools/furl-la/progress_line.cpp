#include "progress_line.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>

#include "terminal.hpp"

namespace furl::la::tool {
namespace {

using namespace std::chrono_literals;

// False as soon as a stop is asked for.
bool pause(const std::stop_token& stop, std::chrono::milliseconds time) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

// The cursor goes back to the margin, so that a report which overtakes this line on its way through
// mpirun covers it.
void draw(const std::string& line, std::size_t width) {
  std::fputs(fmt::format("{:{}}\r", line, width).c_str(), stderr);
}

void show(const std::stop_token& stop, const Context& context, const std::string& activity) {
  const auto start = std::chrono::steady_clock::now();
  std::size_t width = 0;
  for (auto delay = 1000ms; pause(stop, delay); delay = 250ms) {
    std::string line =
        fmt::format("{}: {} s", activity, (decltype(start)::clock::now() - start) / 1s);
    if (const Progress tasks = context.progress(); tasks.total > 0) {
      line += fmt::format(", {}% of the tasks", tasks.done * 100 / tasks.total);
    }
    width = std::max(width, line.size());
    draw(line, width);
  }
  if (width > 0) draw("", width);
}

}  // namespace

ProgressLine::ProgressLine(const Context& context, const std::string& activity) {
  static const bool visible = stderr_reaches_terminal();
  if (context.rank() == 0 && visible) thread_ = std::jthread(show, std::cref(context), activity);
}

}  // namespace furl::la::tool
