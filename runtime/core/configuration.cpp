#include "core/configuration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <limits>
#include <string_view>

#include <furl/error.hpp>

#include "core/environment.hpp"
#include "core/network.hpp"

namespace furl::core {
namespace {

constexpr int most_threads = 4096;
constexpr int most_streams = 64;

template <typename T>
std::optional<T> count(std::optional<T> setting, const char* field, const char* name,
                       T most = std::numeric_limits<T>::max(), T least = 1) {
  const auto refuse = [&](const char* what, const auto& found) {
    return Error(
        fmt::format("{} must be a whole number from {} to {}, not '{}'", what, least, most, found));
  };
  if (setting) {
    if (*setting < least || *setting > most) throw refuse(field, *setting);
    return setting;
  }
  const auto text = variable(name);
  if (!text) return std::nullopt;
  T value = 0;
  const auto [end, error] = std::from_chars(text->begin(), text->end(), value);
  if (error != std::errc{} || end != text->end() || value < least || value > most) {
    throw refuse(name, *text);
  }
  return value;
}

bool flag(std::optional<bool> setting, const char* name) {
  if (setting) return *setting;
  const std::string_view text = variable(name).value_or("0");
  if (text != "0" && text != "1") throw Error(fmt::format("{} is 0 or 1, not '{}'", name, text));
  return text == "1";
}

std::string word(const std::optional<std::string>& setting, const char* name, const char* usual) {
  return setting.value_or(std::string(variable(name).value_or(usual)));
}

// `words` are in the order of the enumeration.
template <typename T>
T choice(std::optional<T> setting, const char* name, std::array<std::string_view, 3> words,
         T usual) {
  if (setting) return *setting;
  const auto text = variable(name);
  if (!text) return usual;
  const auto* const found = std::ranges::find(words, *text);
  if (found != words.end()) return static_cast<T>(found - words.begin());
  throw Error(
      fmt::format("{} is {}, {} or {}, not '{}'", name, words[0], words[1], words[2], *text));
}

}  // namespace

Configuration configure(const Settings& settings) {
  return {
      .threads = count(settings.threads, "Settings::threads", "FURL_THREADS", most_threads),
      .scheduler = word(settings.scheduler, "FURL_SCHEDULER", "auto"),
      .broadcast = choice(settings.broadcast, "FURL_BROADCAST", {"star", "chain", "binomial"},
                          Broadcast::binomial),
      .send_window =
          count(settings.send_window, "Settings::send_window", "FURL_SEND_WINDOW").value_or(16),
      .message_bytes =
          count(settings.message_bytes, "Settings::message_bytes", "FURL_MESSAGE_BYTES"),
      .stats = flag(settings.stats, "FURL_STATS"),
      .trust_blas = flag(settings.trust_blas, "FURL_TRUST_BLAS"),
      .gpus = count(settings.gpus, "Settings::gpus", "FURL_GPUS", most_gpus, 0),
      .gpu_streams =
          count(settings.gpu_streams, "Settings::gpu_streams", "FURL_GPU_STREAMS", most_streams)
              .value_or(4),
      .gpu_bytes = count(settings.gpu_bytes, "Settings::gpu_bytes", "FURL_GPU_BYTES"),
      .gpu_only = flag(settings.gpu_only, "FURL_GPU_ONLY"),
      .inner_tile =
          count(settings.inner_tile, "Settings::inner_tile", "FURL_INNER_TILE").value_or(512),
      .splitting = choice(settings.splitting, "FURL_SPLITTING", {"when_idle", "always", "never"},
                          Splitting::when_idle),
      .check = flag(settings.check, "FURL_CHECK"),
      .trace = word(settings.trace, "FURL_TRACE", ""),
      .calibrate = flag(settings.calibrate, "FURL_CALIBRATE"),
      .simulate = word(settings.simulate, "FURL_SIMULATE", ""),
  };
}

}  // namespace furl::core
