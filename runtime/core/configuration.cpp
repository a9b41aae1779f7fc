#include "core/configuration.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cstdlib>
#include <limits>
#include <string_view>

#include <furl/error.hpp>

#include "core/network.hpp"

namespace furl::core {
namespace {

constexpr int most_threads = 4096;

std::optional<std::string_view> variable(const char* name) {
  const char* const value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

template <typename T>
std::optional<T> count(std::optional<T> setting, const char* field, const char* name,
                       T most = std::numeric_limits<T>::max()) {
  const auto refuse = [&](const char* what, const auto& found) {
    return Error(
        fmt::format("{} must be a whole number from 1 to {}, not '{}'", what, most, found));
  };
  if (setting) {
    if (*setting < 1 || *setting > most) throw refuse(field, *setting);
    return setting;
  }
  const auto text = variable(name);
  if (!text) return std::nullopt;
  T value = 0;
  const auto [end, error] = std::from_chars(text->begin(), text->end(), value);
  if (error != std::errc{} || end != text->end() || value < 1 || value > most) {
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

Broadcast broadcast(std::optional<Broadcast> setting) {
  if (setting) return *setting;
  const std::string_view text = variable("FURL_BROADCAST").value_or("binomial");
  if (text == "star") return Broadcast::star;
  if (text == "chain") return Broadcast::chain;
  if (text == "binomial") return Broadcast::binomial;
  throw Error(fmt::format("FURL_BROADCAST is star, chain or binomial, not '{}'", text));
}

}  // namespace

Configuration configure(const Settings& settings) {
  return {
      .threads = count(settings.threads, "Settings::threads", "FURL_THREADS", most_threads),
      .scheduler =
          settings.scheduler.value_or(std::string(variable("FURL_SCHEDULER").value_or("steal"))),
      .broadcast = broadcast(settings.broadcast),
      .send_window =
          count(settings.send_window, "Settings::send_window", "FURL_SEND_WINDOW").value_or(16),
      .message_bytes =
          count(settings.message_bytes, "Settings::message_bytes", "FURL_MESSAGE_BYTES"),
      .stats = flag(settings.stats, "FURL_STATS"),
      .trust_blas = flag(settings.trust_blas, "FURL_TRUST_BLAS"),
  };
}

bool was_launched() {
  return variable("OMPI_COMM_WORLD_SIZE") || variable("PMIX_RANK") || variable("PMI_SIZE");
}

}  // namespace furl::core
