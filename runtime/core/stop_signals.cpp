#include "core/stop_signals.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <string_view>
#include <tuple>

#include "core/launcher.hpp"

namespace furl::core {
namespace {

std::atomic<pid_t> speaker{0};  // A forked child inherits the handler, and keeps quiet.

bool is_handled_by(int signal, sighandler_t handler) {
  struct sigaction action {};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == handler;
}

void on_signal(int signal) {
  // A later handler may pass the signal on to the one that it replaced, and expect to go on.
  if (!is_handled_by(signal, on_signal)) return;
  const std::string_view text =
      signal == SIGINT
          ? "furl: stopped by SIGINT (Ctrl-C)\n"
          : "furl: stopped by SIGTERM (Ctrl-C, a time limit, or the end of another rank)\n";
  std::signal(signal, SIG_DFL);  // First, since the write may block.
  if (getpid() == speaker) std::ignore = write(STDERR_FILENO, text.data(), text.size());
  std::raise(signal);
}

}  // namespace

void name_stop_signals() {
  if (!is_first_process()) return;
  speaker = getpid();
  for (const int signal : {SIGINT, SIGTERM}) {
    if (is_handled_by(signal, SIG_DFL)) std::signal(signal, on_signal);
  }
}

}  // namespace furl::core
