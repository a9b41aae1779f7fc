#include "core/settings.hpp"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <random>

namespace fake_gpu {
namespace {

std::string text_of(const char* variable) {
  const char* value = std::getenv(variable);
  return value == nullptr ? "" : value;
}

std::vector<std::string> list_in(const char* variable) {
  const std::string text = text_of(variable);
  std::vector<std::string> items;
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find(',', begin), text.size());
    items.push_back(text.substr(begin, end - begin));
    begin = end + 1;
  }
  return items;
}

std::optional<std::int64_t> parse_count(const std::string& text) {
  std::int64_t value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc() || stop != end || value < 0) return std::nullopt;
  return value;
}

std::int64_t count_in(const char* variable, const std::string& text) {
  if (const auto value = parse_count(text)) return *value;
  std::fprintf(stderr, "fake-gpu: %s needs a whole number, not '%s'\n", variable, text.c_str());
  std::_Exit(2);
}

std::int64_t count_or(const char* variable, std::int64_t otherwise) {
  const std::string text = text_of(variable);
  return text.empty() ? otherwise : count_in(variable, text);
}

std::vector<DeviceSettings> installed_devices() {
  const auto count = std::min<std::int64_t>(count_or("FAKE_GPU_DEVICES", 1), max_devices);
  const auto sizes = list_in("FAKE_GPU_MULTIPROCESSORS");
  std::vector<DeviceSettings> devices;
  int multiprocessors = 132;
  for (int number = 0; number < count; ++number) {
    if (number < std::ssize(sizes)) {
      multiprocessors = static_cast<int>(count_in("FAKE_GPU_MULTIPROCESSORS", sizes[number]));
    }
    devices.push_back({number, multiprocessors});
  }
  return devices;
}

// As in CUDA, the list ends at its first invalid entry, and a repeated entry hides every device.
std::vector<DeviceSettings> visible_devices() {
  auto installed = installed_devices();
  if (std::getenv("CUDA_VISIBLE_DEVICES") == nullptr) return installed;
  std::vector<DeviceSettings> visible;
  for (const auto& item : list_in("CUDA_VISIBLE_DEVICES")) {
    const auto number = parse_count(item);
    if (!number || *number >= std::ssize(installed)) break;
    if (std::ranges::count(visible, *number, &DeviceSettings::physical_number) > 0) return {};
    visible.push_back(installed[*number]);
  }
  return visible;
}

}  // namespace

Settings& settings() {
  static auto* const instance = new Settings{
      .devices = visible_devices(),
      .memory_bytes = count_or("FAKE_GPU_MEMORY_BYTES", std::int64_t{1} << 30),
      .used_bytes = count_or("FAKE_GPU_USED_BYTES", 0),
      .delay_us = count_or("FAKE_GPU_DELAY_US", 200),
      .seed = static_cast<std::uint64_t>(count_or("FAKE_GPU_SEED", std::random_device()())),
      .peer_access = count_or("FAKE_GPU_PEER_ACCESS", 1) != 0,
      .ledger_path = text_of("FAKE_GPU_LEDGER"),
      .failures = list_in("FAKE_GPU_FAIL"),
      .ignored = list_in("FAKE_GPU_IGNORE"),
  };
  return *instance;
}

}  // namespace fake_gpu
