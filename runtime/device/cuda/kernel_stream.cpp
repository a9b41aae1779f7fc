#include "device/cuda/kernel_stream.hpp"

#include <algorithm>
#include <bit>
#include <string>

namespace furl::device::cuda {

class KernelStream::Turn final : public Launch {
 public:
  Turn(KernelStream& stream, std::size_t first_info)
      : stream_(stream),
        infos_(static_cast<int*>(stream.infos_.get()) + first_info),
        infos_on_host_(static_cast<int*>(stream.infos_on_host_.get()) + first_info) {}

  [[nodiscard]] cudaStream_t handle() const override { return stream_.stream_.get(); }
  [[nodiscard]] cublasHandle_t cublas() const override { return stream_.cublas_.get(); }
  [[nodiscard]] cusolverDnHandle_t cusolver() const override { return stream_.cusolver_.get(); }
  [[nodiscard]] int gpu() const override { return stream_.gpu_; }
  void* workspace(std::size_t size_bytes) override {
    return stream_.workspace(workspaces_++, size_bytes);
  }

  int* info(std::function<void(int)> report) override {
    if (reports_.size() == infos_per_launch) {
      throw Error("a body may call info() at most " + std::to_string(infos_per_launch) + " times");
    }
    int* const slot = infos_ + reports_.size();
    check(cudaMemsetAsync(slot, 0, sizeof(int), handle()), "cudaMemsetAsync");
    reports_.push_back(std::move(report));
    return slot;
  }

  void wait_for(Event& event) override {
    check(cudaStreamWaitEvent(handle(), Events::handle_of(event), 0), "cudaStreamWaitEvent");
  }

  void check_body() override { check(cudaGetLastError(), "a launch or other call of CUDA"); }

  void end() override {
    cudaGetLastError();  // Of a body that threw, and has failed its pool by that.
    if (!reports_.empty()) {
      check(cudaMemcpyAsync(infos_on_host_, infos_, reports_.size() * sizeof(int),
                            cudaMemcpyDeviceToHost, handle()),
            "cudaMemcpyAsync");
    }
    end_ = stream_.events_.record(handle());
  }

  bool is_done() override { return end_->has_passed(); }

  void report() override {
    for (std::size_t i = 0; i < reports_.size(); ++i) reports_[i](infos_on_host_[i]);
  }

 private:
  KernelStream& stream_;
  int* infos_;
  int* infos_on_host_;
  std::vector<std::function<void(int)>> reports_;
  std::size_t workspaces_ = 0;
  std::unique_ptr<Event> end_;
};

KernelStream::KernelStream(int gpu, Events& events, bool takes_precedence, std::size_t cublas_bytes)
    : gpu_(gpu),
      events_(events),
      stream_(make_stream(takes_precedence)),
      cublas_workspace_(cublas_bytes > 0 ? allocate_on_device(cublas_bytes) : nullptr),
      cublas_(make_cublas(stream_.get(), cublas_workspace_.get(), cublas_bytes)),
      cusolver_(make_cusolver(stream_.get())),
      infos_(allocate_on_device(Gpu::launches_per_stream * infos_per_launch * sizeof(int))),
      infos_on_host_(allocate_pinned(Gpu::launches_per_stream * infos_per_launch * sizeof(int))) {}

// Launches end in order, so the infos of the last but one are free again.
std::unique_ptr<Launch> KernelStream::launch() {
  return std::make_unique<Turn>(*this, launches_++ % Gpu::launches_per_stream * infos_per_launch);
}

// Growing waits for the device. Small sizes are rounded up, so that it happens only a few times.
void* KernelStream::workspace(std::size_t nth, std::size_t size_bytes) {
  constexpr std::size_t least_bytes = 1 << 10;
  constexpr std::size_t most_rounded_bytes = 4 << 20;
  if (nth >= workspaces_.size()) workspaces_.resize(nth + 1);
  Workspace& workspace = workspaces_[nth];
  if (workspace.memory && size_bytes <= workspace.size_bytes) return workspace.memory.get();
  if (workspace.memory) check(cudaStreamSynchronize(stream_.get()), "cudaStreamSynchronize");
  workspace.memory.reset();
  workspace.size_bytes = size_bytes > most_rounded_bytes
                             ? size_bytes
                             : std::bit_ceil(std::max(size_bytes, least_bytes));
  try {
    workspace.memory = allocate_on_device(workspace.size_bytes);
  } catch (const Error& error) {
    throw Error(std::string(error.what()) +
                "; each stream's workspace lies outside the pool, so "
                "lower FURL_GPU_BYTES or FURL_GPU_STREAMS");
  }
  return workspace.memory.get();
}

}  // namespace furl::device::cuda
