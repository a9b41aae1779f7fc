#include "math/cusolver_handle.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "core/handles.hpp"
#include "core/settings.hpp"

using namespace fake_gpu;

namespace {

struct Params {
  static constexpr const char* description = "a cusolverDnParams_t";
  LibraryHandle counted;
};

auto& handles() { return immortal<Handles<cusolverDnHandle_t, LibraryHandle>>(); }

auto& all_params() { return immortal<Handles<cusolverDnParams_t, Params>>(); }

LibraryHandle& state_of(cusolverDnHandle_t handle) {
  if (handle == nullptr) throw Refusal{cudaErrorInitializationError, "the handle is null"};
  return handles().at(handle);
}

cusolverStatus_t solver_call(std::string_view name, WhenRuined when_ruined,
                             const std::function<void()>& body) {
  switch (serve(name, when_ruined, body)) {
    case cudaSuccess:
      return CUSOLVER_STATUS_SUCCESS;
    case cudaErrorInvalidValue:
      return CUSOLVER_STATUS_INVALID_VALUE;
    case cudaErrorMemoryAllocation:
      return CUSOLVER_STATUS_ALLOC_FAILED;
    case cudaErrorNoDevice:
    case cudaErrorInitializationError:
      return CUSOLVER_STATUS_NOT_INITIALIZED;
    case cudaErrorNotSupported:
      return CUSOLVER_STATUS_NOT_SUPPORTED;
    default:
      return CUSOLVER_STATUS_EXECUTION_FAILED;
  }
}

}  // namespace

cusolverStatus_t fake_gpu::solver_routine(std::string_view name, cusolverDnHandle_t handle,
                                          const std::function<void(Routine&)>& describe) {
  return solver_call(name, WhenRuined::fails, [&] {
    Routine routine(state_of(handle));
    describe(routine);
  });
}

void fake_gpu::check_params(cusolverDnParams_t params) {
  if (params != nullptr) all_params().at(params);
}

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t* handle) {
  return solver_call(__func__, WhenRuined::fails, [&] {
    cusolverDnHandle_t& result = output(handle);
    result = handles().add(LibraryHandle::create());
  });
}

cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle) {
  return solver_call(__func__, WhenRuined::releases, [&] {
    state_of(handle).count_destroyed();
    handles().remove(handle);
  });
}

cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream) {
  return solver_call(__func__, WhenRuined::succeeds, [&] { state_of(handle).set_stream(stream); });
}

cusolverStatus_t cusolverDnGetStream(cusolverDnHandle_t handle, cudaStream_t* stream) {
  return solver_call(__func__, WhenRuined::succeeds,
                     [&] { output(stream) = state_of(handle).stream; });
}

cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t* params) {
  return solver_call(__func__, WhenRuined::succeeds, [&] {
    cusolverDnParams_t& result = output(params);
    result = all_params().add({LibraryHandle::create()});
  });
}

cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t params) {
  return solver_call(__func__, WhenRuined::succeeds,
                     [&] { all_params().remove(params).counted.count_destroyed(); });
}

int fake_gpu::workspace_size(std::int64_t m, std::int64_t n, std::int64_t lda) {
  require(m >= 0 && n >= 0 && lda >= std::max<std::int64_t>(m, 1), "A is {} by {} and lda is {}", m,
          n, lda);
  if (std::max(n, lda) > std::numeric_limits<int>::max() / 2) {
    throw Refusal{cudaErrorNotSupported, "A is too large for the host's BLAS"};
  }
  return static_cast<int>(n) + 32;
}

void fake_gpu::use_workspace(Routine& routine, void* workspace, std::size_t given_bytes,
                             std::size_t needed_bytes, std::size_t alignment) {
  require(given_bytes >= needed_bytes, "the workspace has {} bytes, and bufferSize asks for {}",
          given_bytes, needed_bytes);
  routine.scribbles_on({address_of(workspace), given_bytes}, alignment);
}

void fake_gpu::use_host_workspace(cusolverDnParams_t params, void* workspace,
                                  std::size_t given_bytes) {
  check_params(params);
  require(given_bytes >= host_workspace_bytes, "the host workspace is smaller than bufferSize's");
  Routine::require_on_host("the host workspace", workspace);
  std::memset(workspace, poison_byte, given_bytes);
}
