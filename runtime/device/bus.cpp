#include "device/bus.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <future>

namespace furl::device {
namespace {

constexpr Index large_copy_bytes = Index{32} << 20;
constexpr Index least_telling_bytes = Index{4} << 20;
constexpr int copies = 32;

// The least of several, each alone on its stream.
double seconds_to_copy(Device& device, void* host, Index bytes, bool goes_in) {
  const detail::Extent extent{bytes, 1, 1};
  const detail::Copy here{host, bytes};
  const detail::Copy there{device.pool, bytes};
  std::chrono::duration<double> least = std::chrono::hours(1);
  for (int i = 0; i < copies; ++i) {
    const auto start = std::chrono::steady_clock::now();
    const std::unique_ptr<Event> end = goes_in ? device.gpu->copy_in(extent, here, there)
                                               : device.gpu->copy_out(extent, there, here);
    while (!end->has_passed()) std::this_thread::yield();
    least = std::min<decltype(least)>(least, std::chrono::steady_clock::now() - start);
  }
  return least.count();
}

model::Link measure(Device& device, void* host, Index bytes, bool goes_in) {
  const double latency = seconds_to_copy(device, host, 1, goes_in);
  const double whole = seconds_to_copy(device, host, bytes, goes_in);
  return {latency, static_cast<double>(bytes) / std::max(whole - latency, whole / 2)};
}

}  // namespace

core::Processors nearest_processors(const GpuInfo& info, const core::Processors& allowed) {
  const core::Processors near = core::processors_near_device(info.pci_address);
  core::Processors both;
  std::ranges::copy_if(allowed, std::back_inserter(both),
                       [&](int id) { return std::ranges::count(near, id) > 0; });
  return both.empty() ? allowed : both;
}

model::Bus bus_of(Device& device, model::Models& models, const core::Processors& allowed) {
  const std::string name = fmt::format("{} at {}", device.info.name, device.info.pci_address);
  if (const auto known = models.attachment_of(name)) return known->bus;
  const Index bytes = std::min(large_copy_bytes, device.pool_bytes);
  // On a thread of its own, which can be bound, and whose current device is nobody's concern.
  const model::Bus bus = std::async(std::launch::async, [&] {
                           core::bind_this_thread(nearest_processors(device.info, allowed));
                           const std::shared_ptr<void> host = device.gpu->allocate_pinned(bytes);
                           std::fill_n(static_cast<std::byte*>(host.get()), bytes, std::byte{});
                           return model::Bus{measure(device, host.get(), bytes, true),
                                             measure(device, host.get(), bytes, false)};
                         }).get();
  // A tiny pool gives a rough figure, which later runs should not inherit.
  if (bytes < least_telling_bytes) return bus;
  const core::Processors near = core::processors_near_device(device.info.pci_address);
  models.record(name, {bus, fmt::format("{}", fmt::join(near, ","))});
  return bus;
}

}  // namespace furl::device
