#include "device/cuda/resources.hpp"

#include <dlfcn.h>

#include <atomic>
#include <cstdio>
#include <future>
#include <string>

namespace furl::device::cuda {
namespace {

template <typename Function>
Function* load(const std::string& library, const char* name) {
  void* const loaded = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const address = loaded != nullptr ? dlsym(loaded, name) : nullptr;
  if (address == nullptr) throw Error("cannot load " + library + ": " + dlerror());
  return reinterpret_cast<Function*>(address);
}

#define FURL_CUBLAS(name) \
  load<decltype(name)>("libcublas.so." + std::to_string(CUBLAS_VER_MAJOR), #name)
#define FURL_CUSOLVER(name) \
  load<decltype(name)>("libcusolver.so." + std::to_string(CUSOLVER_VER_MAJOR), #name)

// furl::check() would link cuBLAS, for the status's name.
void check_cublas(cublasStatus_t status, const std::string& call) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw Error(call + " failed with " + FURL_CUBLAS(cublasGetStatusName)(status));
}

void warn_once(const char* call, const char* status) {
  static std::atomic<bool> has_warned{false};
  if (has_warned.exchange(true, std::memory_order_relaxed)) return;
  std::fprintf(stderr, "furl: warning: %s failed with %s\n", call, status);
}

}  // namespace

void check_quietly(cudaError_t status, const char* call) noexcept {
  // CUDA may have gone before a context with static storage does, and has then freed everything.
  if (status == cudaSuccess || status == cudaErrorCudartUnloading) return;
  cudaGetLastError();
  warn_once(call, cudaGetErrorName(status));
}

void on_device(int ordinal, const std::function<void()>& action) {
  std::async(std::launch::async, [&] {
    check(cudaSetDevice(ordinal), "cudaSetDevice");
    action();
  }).get();
}

void Release::operator()(CUstream_st* stream) const {
  check_quietly(cudaStreamDestroy(stream), "cudaStreamDestroy");
}

void Release::operator()(CUevent_st* event) const {
  check_quietly(cudaEventDestroy(event), "cudaEventDestroy");
}

void Release::operator()(cublasContext* handle) const {
  const cublasStatus_t status = FURL_CUBLAS(cublasDestroy_v2)(handle);
  if (status != CUBLAS_STATUS_SUCCESS) warn_once("cublasDestroy", std::to_string(status).c_str());
}

void Release::operator()(cusolverDnContext* handle) const {
  const cusolverStatus_t status = FURL_CUSOLVER(cusolverDnDestroy)(handle);
  if (status == CUSOLVER_STATUS_SUCCESS) return;
  warn_once("cusolverDnDestroy", std::to_string(status).c_str());
}

Owned<CUstream_st> make_stream(bool takes_precedence) {
  int least = 0;
  int greatest = 0;
  check(cudaDeviceGetStreamPriorityRange(&least, &greatest), "cudaDeviceGetStreamPriorityRange");
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking,
                                     takes_precedence ? greatest : least),
        "cudaStreamCreateWithPriority");
  return Owned<CUstream_st>(stream);
}

Owned<cublasContext> make_cublas(cudaStream_t stream, void* workspace, std::size_t size_bytes) {
  cublasHandle_t made = nullptr;
  check_cublas(FURL_CUBLAS(cublasCreate_v2)(&made), "cublasCreate");
  Owned<cublasContext> handle(made);
  // In this order: setting the stream discards the workspace.
  check_cublas(FURL_CUBLAS(cublasSetStream_v2)(made, stream), "cublasSetStream");
  if (workspace == nullptr) return handle;
  check_cublas(FURL_CUBLAS(cublasSetWorkspace_v2)(made, workspace, size_bytes),
               "cublasSetWorkspace");
  return handle;
}

Owned<cusolverDnContext> make_cusolver(cudaStream_t stream) {
  cusolverDnHandle_t made = nullptr;
  check(FURL_CUSOLVER(cusolverDnCreate)(&made), "cusolverDnCreate");
  Owned<cusolverDnContext> handle(made);
  check(FURL_CUSOLVER(cusolverDnSetStream)(made, stream), "cusolverDnSetStream");
  return handle;
}

DeviceMemory allocate_on_device(std::size_t size_bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, size_bytes),
        ("cudaMalloc of " + std::to_string(size_bytes) + " bytes").c_str());
  return DeviceMemory(memory);
}

std::shared_ptr<void> allocate_pinned(std::size_t size_bytes) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, size_bytes, cudaHostAllocPortable), "cudaHostAlloc");
  return {memory, [](void* pinned) { check_quietly(cudaFreeHost(pinned), "cudaFreeHost"); }};
}

class Events::Recorded final : public Event {
 public:
  Recorded(Events& events, Owned<CUevent_st> event) : events_(events), event_(std::move(event)) {}

  // A stream that waits for the event has taken note of what it stood for, so it can be reused.
  ~Recorded() override {
    const std::lock_guard lock(events_.lock_);
    events_.spare_.push_back(std::move(event_));
  }

  [[nodiscard]] cudaEvent_t handle() const { return event_.get(); }

  bool has_passed() override {
    // A thread's first call of CUDA would otherwise open device 0, which may be another rank's.
    check(cudaSetDevice(events_.ordinal_), "cudaSetDevice");
    const cudaError_t status = cudaEventQuery(handle());
    if (status == cudaErrorNotReady) return false;
    check(status, "work on a stream");
    return true;
  }

 private:
  Events& events_;
  Owned<CUevent_st> event_;
};

std::unique_ptr<Event> Events::record(cudaStream_t stream) {
  Owned<CUevent_st> event;
  if (const std::lock_guard lock(lock_); !spare_.empty()) {
    event = std::move(spare_.back());
    spare_.pop_back();
  }
  if (!event) {
    cudaEvent_t made = nullptr;
    check(cudaEventCreateWithFlags(&made, cudaEventDisableTiming), "cudaEventCreateWithFlags");
    event.reset(made);
  }
  check(cudaEventRecord(event.get(), stream), "cudaEventRecord");
  return std::make_unique<Recorded>(*this, std::move(event));
}

cudaEvent_t Events::handle_of(Event& event) { return static_cast<Recorded&>(event).handle(); }

}  // namespace furl::device::cuda
