#include "drop_in/entry.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace furl::drop_in {
namespace {

// Relaxed: they are only printed.
struct Counts {
  std::array<std::atomic<Index>, 5> by_outcome{};
  std::atomic<bool> is_printed{true};

  [[nodiscard]] Index of(Outcome outcome) const {
    return by_outcome.at(static_cast<std::size_t>(outcome)).load(std::memory_order_relaxed);
  }

  // A preloaded library is also in every shell that the job starts, which should stay silent.
  ~Counts() {
    const char* const wanted = std::getenv("FURL_STATS");
    const Index wrong = of(Outcome::wrong) + of(Outcome::rejected);
    if (wanted == nullptr || std::string_view(wanted) != "1" || !is_printed) return;
    if (of(Outcome::served) + of(Outcome::forwarded) + wrong == 0) return;
    std::fputs(fmt::format("furl: served {} calls, forwarded {}\n", of(Outcome::served),
                           of(Outcome::forwarded))
                   .c_str(),
               stderr);
    if (wrong > 0)
      std::fputs(fmt::format("furl: {} more had wrong arguments\n", wrong).c_str(), stderr);
  }
} counts;

// An interpreter loads its modules, and with them their libraries, where RTLD_NEXT does not look.
// That would find Furl's own OpenBLAS instead.
void* among_libraries_of(const void* caller, const char* name) {
  Dl_info module{};
  if (dladdr(caller, &module) == 0) return nullptr;
  void* const handle = dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  void* const found = handle != nullptr ? dlsym(handle, name) : nullptr;
  Dl_info ours{};
  dladdr(&counts, &ours);
  return found != nullptr && dladdr(found, &module) != 0 && module.dli_fbase != ours.dli_fbase
             ? found
             : nullptr;
}

}  // namespace

void* real_function(const char* name, const void* caller) {
  if (void* const own = among_libraries_of(caller, name)) return own;
  if (void* const next = dlsym(RTLD_NEXT, name)) return next;
  fmt::print(stderr,
             "furl: error: no library after Furl's has {}; link the real one too, and after it\n",
             name);
  std::_Exit(1);
}

void count(Outcome outcome) {
  counts.by_outcome.at(static_cast<std::size_t>(outcome)).fetch_add(1, std::memory_order_relaxed);
}

void print_no_counts() { counts.is_printed = false; }

void forget_counts() {
  for (std::atomic<Index>& each : counts.by_outcome) each.store(0, std::memory_order_relaxed);
}

Index threshold_from(const char* variable, Index usual) {
  const char* const given = std::getenv(variable);
  const std::string_view text = given != nullptr ? given : "";
  Index size = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), size);
  if (error == std::errc() && end == text.end() && size >= 0) return size;
  if (!text.empty())
    fmt::print(stderr, "furl: warning: {} must be a size, not '{}'\n", variable, text);
  return usual;
}

void warn_of_fallback(const char* name, const char* reason) {
  static std::atomic<bool> has_warned{false};
  if (has_warned.exchange(true, std::memory_order_relaxed)) return;
  fmt::print(stderr, "furl: warning: {} goes to the real library: {}\n", name, reason);
}

}  // namespace furl::drop_in
