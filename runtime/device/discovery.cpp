// Finds the GPUs, deals them out to the ranks of a host, and reserves each rank's pools.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>

#include <furl/detail/module.hpp>
#include <furl/error.hpp>

#include "core/engine.hpp"
#include "core/failure.hpp"
#include "device/bus.hpp"
#include "device/gpu_engine.hpp"

namespace furl::device {
namespace {

// Relaxed: it is set before main(), or by whoever loads a library before using it.
std::atomic<bool> program_has_cuda_body{false};

const Driver& driver() {
#ifdef FURL_NO_CUDA
  throw Error("this Furl was built without CUDA");
#else
  using Entry = decltype(&furl_cuda_driver);
  static const Driver* const loaded = reinterpret_cast<Entry>(
      detail::load_beside(&program_has_cuda_body, "libfurl_cuda.so", "furl_cuda_driver"))();
  return *loaded;
#endif
}

class Discovery {
 public:
  explicit Discovery(core::Engine& engine)
      : engine_(engine), configuration_(engine.configuration()), rank_(engine.network().rank()) {}

  std::vector<Device> run() {
    engine_.share_error(core::error_of([&] { look(); }));
    const std::vector<std::uint64_t> views = gather(own_view());
    if (std::ranges::count(views, 0) == std::ssize(views)) return {};
    step([&] { open(views); });
    const std::vector<Ids> in_use = gather(own_ids());
    // Between these steps the ranks meet, so that all measure before any reserves.
    step([&] { measure(in_use); });
    step([&] { reserve(); });
    step([&] { learn_buses(); });
    return std::move(devices_);
  }

 private:
  using Ids = std::array<std::uint64_t, core::most_gpus>;

  template <typename T>
  std::vector<T> gather(const T& own) {
    std::vector<T> all(engine_.network().ranks());
    all[rank_] = own;
    engine_.network().all_reduce(std::as_writable_bytes(std::span(all)), core::Combine::bit_or);
    return all;
  }

  // A GPU that nobody asked for may be full, or another's: the cores can do without it.
  void step(const std::function<void()>& action) {
    std::optional<std::string> error = core::error_of(action);
    if (error) error = fmt::format("rank {} cannot use its GPUs: {}", rank_, *error);
    if (error && !configuration_.gpus) {
      fmt::print(stderr, "furl: warning: {}\n", *std::exchange(error, std::nullopt));
      devices_.clear();
    }
    engine_.share_error(error);
  }

  void look() {
    const bool may_want = program_has_cuda_body.load(std::memory_order_relaxed);
    if (configuration_.gpus ? *configuration_.gpus == 0 : !may_want) return;
    const auto reason = core::error_of([&] { visible_ = driver().list(); });
    const int asked = configuration_.gpus.value_or(0);
    if (asked <= std::ssize(visible_)) return;
    throw Error(fmt::format("{} GPU{} asked for, but rank {} finds {}", asked,
                            asked == 1 ? " was" : "s were", rank_,
                            reason ? "none: " + *reason : std::to_string(visible_.size())));
  }

  // Equal for ranks that see the same GPUs. A launcher may have shown each rank its own.
  [[nodiscard]] std::uint64_t own_view() const {
    std::uint64_t view = 0;
    for (const GpuInfo& info : visible_) view = view * 31 + info.id;
    return view;
  }

  [[nodiscard]] Ids own_ids() const {
    Ids ids{};
    std::ranges::transform(devices_, ids.begin(), [](const Device& d) { return d.info.id; });
    return ids;
  }

  void open(const std::vector<std::uint64_t>& views) {
    if (visible_.empty()) return;
    const Index before = std::count(views.begin(), views.begin() + rank_, views[rank_]);
    const Index share = std::ssize(visible_) / std::ranges::count(views, views[rank_]);
    const Index count = configuration_.gpus.value_or(std::clamp<Index>(share, 1, core::most_gpus));
    for (int i = 0; i < count; ++i) {
      const GpuInfo& info = visible_[(before * count + i) % std::ssize(visible_)];
      devices_.push_back({info, driver().open(info, i, configuration_.gpu_streams)});
    }
    for (Device& device : devices_) {
      for (std::size_t peer = 0; peer < devices_.size(); ++peer) {
        if (&devices_[peer] == &device || !device.gpu->connect_to(*devices_[peer].gpu)) continue;
        device.peers |= std::uint64_t{1} << peer;
      }
    }
  }

  // The rest is for workspaces, and for the kernels that CUDA loads when they are first used.
  void measure(const std::vector<Ids>& in_use) {
    for (Device& device : devices_) {
      Index sharers = 0;
      for (const Ids& ids : in_use) sharers += std::ranges::count(ids, device.info.id);
      const Index share_bytes = device.gpu->free_bytes() / sharers;
      device.pool_bytes = configuration_.gpu_bytes.value_or(share_bytes / 100 * 95);
      if (device.pool_bytes <= share_bytes) continue;
      throw Error(fmt::format("a pool of {} bytes was asked for, but its share of {} is {}",
                              device.pool_bytes, device.info.name, share_bytes));
    }
  }

  // Another program may have taken memory meanwhile.
  void reserve() {
    constexpr int attempts = 4;
    for (Device& device : devices_) {
      for (int attempt = 1;; ++attempt) {
        device.pool = device.gpu->reserve(Arena::rounded(device.pool_bytes));
        if (device.pool != nullptr) break;
        if (configuration_.gpu_bytes || attempt == attempts) {
          throw Error(fmt::format("{} has no {} bytes free", device.info.name, device.pool_bytes));
        }
        device.pool_bytes /= 2;
      }
      if (!configuration_.stats) continue;
      fmt::print(stderr, "furl: rank {} has {} bytes on GPU {}, {}\n", rank_, device.pool_bytes,
                 device.info.ordinal, device.info.name);
    }
  }

  void learn_buses() {
    if (!engine_.measures(true)) return;
    for (Device& device : devices_) {
      device.bus = bus_of(device, engine_.models(), engine_.placement().processors());
    }
  }

  core::Engine& engine_;
  const core::Configuration& configuration_;
  const int rank_;
  std::vector<GpuInfo> visible_;
  std::vector<Device> devices_;
};

}  // namespace
}  // namespace furl::device

namespace furl {

bool detail::announce_cuda_body() {
  device::program_has_cuda_body.store(true, std::memory_order_relaxed);
  return true;
}

std::unique_ptr<core::Devices> core::open_devices(Engine& engine) {
  std::vector<device::Device> devices = device::Discovery(engine).run();
  std::unique_ptr<Devices> opened;
  engine.share_error(error_of([&] {
    if (!devices.empty()) opened = device::make_gpu_engine(engine, std::move(devices));
  }));
  return opened;
}

}  // namespace furl
