// The Driver and its Gpus, on the CUDA runtime.
#include <algorithm>
#include <array>
#include <cstdio>
#include <deque>
#include <optional>
#include <string_view>
#include <thread>

#include "device/cuda/copies.hpp"
#include "device/cuda/kernel_stream.hpp"

namespace furl::device::cuda {
namespace {

using detail::Copy;
using detail::Extent;

std::size_t free_on_current_device() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
  return free;
}

// NVIDIA advises 32 MiB for Hopper, and says that below 16 KiB routines may fail.
std::size_t cublas_workspace_bytes(int streams) {
  constexpr std::size_t least = 16 << 10;
  const std::size_t affordable = free_on_current_device() / 64 / static_cast<std::size_t>(streams);
  return std::min<std::size_t>(affordable / least * least, 32 << 20);
}

struct Streams {
  Streams(int ordinal, int gpu, int count) : events(ordinal) {
    const std::size_t cublas_bytes = cublas_workspace_bytes(count);
    for (int i = 0; i < count; ++i) kernels.emplace_back(gpu, events, i == 0, cublas_bytes);
  }

  Events events;
  Owned<CUstream_st> in = make_stream(false);
  Owned<CUstream_st> out = make_stream(false);
  std::deque<KernelStream> kernels;
  DeviceMemory pool;
};

// Also after an error that has ruined the device: there is nothing left to free then.
void clean_up_on(int ordinal, const std::function<void()>& action) noexcept {
  std::thread([&] {
    check_quietly(cudaSetDevice(ordinal), "cudaSetDevice");
    action();
  }).join();
}

class CudaGpu final : public Gpu {
 public:
  CudaGpu(int ordinal, int index, int streams) : ordinal_(ordinal) {
    on_device(ordinal_, [&] { streams_.emplace(ordinal, index, streams); });
  }

  ~CudaGpu() override {
    clean_up_on(ordinal_, [&] { streams_.reset(); });
  }

  Index free_bytes() override {
    std::size_t bytes = 0;
    on_device(ordinal_, [&] { bytes = free_on_current_device(); });
    return static_cast<Index>(bytes);
  }

  std::byte* reserve(Index size_bytes) override {
    on_device(ordinal_, [&] {
      void* memory = nullptr;
      const cudaError_t status = cudaMalloc(&memory, static_cast<std::size_t>(size_bytes));
      if (status == cudaErrorMemoryAllocation) return;
      check(status, "cudaMalloc");
      streams_->pool.reset(memory);
    });
    return static_cast<std::byte*>(streams_->pool.get());
  }

  bool connect_to(Gpu& peer) override {
    const int other = static_cast<CudaGpu&>(peer).ordinal_;
    int can = 0;
    on_device(ordinal_, [&] {
      check(cudaDeviceCanAccessPeer(&can, ordinal_, other), "cudaDeviceCanAccessPeer");
      if (can == 0) return;
      const cudaError_t status = cudaDeviceEnablePeerAccess(other, 0);
      if (status == cudaErrorTooManyPeers) can = 0;
      if (can == 0 || status == cudaErrorPeerAccessAlreadyEnabled) return;
      check(status, "cudaDeviceEnablePeerAccess");
    });
    return can != 0;
  }

  std::unique_ptr<Event> copy_in(const Extent& extent, const Copy& host, const Copy& to) override {
    return copy(extent, host, to, cudaMemcpyHostToDevice, streams_->in.get());
  }

  std::unique_ptr<Event> copy_out(const Extent& extent, const Copy& from,
                                  const Copy& host) override {
    return copy(extent, from, host, cudaMemcpyDeviceToHost, streams_->out.get());
  }

  std::unique_ptr<Event> copy_from(Gpu& peer, const Extent& extent, const Copy& from,
                                   const Copy& to) override {
    if (!is_one_piece(extent, from, to)) {
      return copy(extent, from, to, cudaMemcpyDeviceToDevice, streams_->in.get());
    }
    make_current();
    check(cudaMemcpyPeerAsync(to.data, ordinal_, from.data, static_cast<CudaGpu&>(peer).ordinal_,
                              static_cast<std::size_t>(extent.bytes()), streams_->in.get()),
          "cudaMemcpyPeerAsync");
    return streams_->events.record(streams_->in.get());
  }

  std::optional<int> ordinal_at(const void* address) override {
    if (address == nullptr) return std::nullopt;
    cudaPointerAttributes found{};
    on_device(ordinal_, [&] {
      check(cudaPointerGetAttributes(&found, address), "cudaPointerGetAttributes");
    });
    return found.type == cudaMemoryTypeDevice ? std::optional(found.device) : std::nullopt;
  }

  // The manual orders that stream after the others only for what is enqueued on it.
  void wait_for_default_stream() override {
    on_device(ordinal_, [&] {
      const std::unique_ptr<Event> now = streams_->events.record(nullptr);
      check(cudaEventSynchronize(Events::handle_of(*now)), "the program's work on a stream");
    });
  }

  void copy_now(const Extent& extent, const Copy& here, const Copy& host, bool goes_in) override {
    on_device(ordinal_, [&] {
      enqueue_copy(extent, goes_in ? host : here, goes_in ? here : host,
                   goes_in ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost, nullptr);
      check(cudaStreamSynchronize(nullptr), "cudaStreamSynchronize");
    });
  }

  std::unique_ptr<Launch> launch(int stream) override {
    make_current();
    return streams_->kernels[stream].launch();
  }

  void come_to_rest() noexcept override {
    check_quietly(cudaSetDevice(ordinal_), "cudaSetDevice");
    cudaDeviceSynchronize();  // It can only repeat the failure that is being reported.
    cudaGetLastError();
  }

  std::shared_ptr<void> allocate_pinned(Index size_bytes) override {
    std::shared_ptr<void> memory;
    on_device(ordinal_,
              [&] { memory = cuda::allocate_pinned(static_cast<std::size_t>(size_bytes)); });
    void* const start = memory.get();
    return {start, [ordinal = ordinal_, memory = std::move(memory)](void* /*start*/) mutable {
              clean_up_on(ordinal, [&] { memory.reset(); });
            }};
  }

  std::shared_ptr<void> pin(std::span<std::byte> bytes) override {
    cudaError_t status = cudaSuccess;
    on_device(ordinal_, [&] {
      status = cudaHostRegister(bytes.data(), bytes.size(), cudaHostRegisterPortable);
      if (status != cudaErrorHostMemoryAlreadyRegistered) check(status, "cudaHostRegister");
    });
    if (status != cudaSuccess) return nullptr;
    return {bytes.data(), [ordinal = ordinal_](void* start) {
              clean_up_on(ordinal,
                          [&] { check_quietly(cudaHostUnregister(start), "cudaHostUnregister"); });
            }};
  }

 private:
  void make_current() const { check(cudaSetDevice(ordinal_), "cudaSetDevice"); }

  std::unique_ptr<Event> copy(const Extent& extent, const Copy& from, const Copy& to,
                              cudaMemcpyKind kind, cudaStream_t stream) {
    make_current();
    enqueue_copy(extent, from, to, kind, stream);
    return streams_->events.record(stream);
  }

  int ordinal_;
  std::optional<Streams> streams_;
};

GpuInfo describe(int ordinal) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, ordinal), "cudaGetDeviceProperties");
  const auto attribute = [&](cudaDeviceAttr which) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, ordinal), "cudaDeviceGetAttribute");
    return Index{value};
  };
  // Every multiprocessor since Ampere's smaller ones has 128 lanes, each with a multiply-add.
  const Index single_gflops = attribute(cudaDevAttrMultiProcessorCount) * 128 * 2 *
                              attribute(cudaDevAttrClockRate) / 1'000'000;
  const Index ratio = std::max<Index>(attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio), 1);
  const std::string_view uuid(properties.uuid.bytes, sizeof(properties.uuid.bytes));
  std::array<char, 32> address{};
  std::snprintf(address.data(), address.size(), "%04x:%02x:%02x.0", properties.pciDomainID,
                properties.pciBusID, properties.pciDeviceID);
  return {.ordinal = ordinal,
          .id = std::hash<std::string_view>{}(uuid) | 1,
          .name = properties.name,
          .pci_address = address.data(),
          .peak_gflops = std::max<Index>(single_gflops / ratio, 1)};
}

class CudaDriver final : public Driver {
 public:
  [[nodiscard]] std::vector<GpuInfo> list() const override {
    int count = 0;
    check(cudaGetDeviceCount(&count), "cudaGetDeviceCount");
    std::vector<GpuInfo> gpus;
    for (int ordinal = 0; ordinal < count; ++ordinal) gpus.push_back(describe(ordinal));
    return gpus;
  }

  [[nodiscard]] std::unique_ptr<Gpu> open(const GpuInfo& info, int index,
                                          int streams) const override {
    return std::make_unique<CudaGpu>(info.ordinal, index, streams);
  }
};

}  // namespace
}  // namespace furl::device::cuda

const furl::device::Driver* furl_cuda_driver() {
  static constinit const furl::device::cuda::CudaDriver driver;
  return &driver;
}
