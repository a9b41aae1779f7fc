#include "math/cublas_handle.hpp"

#include "core/device.hpp"
#include "core/handles.hpp"

using namespace fake_gpu;

namespace {

constexpr std::size_t workspace_alignment = 256;

auto& handles() { return immortal<Handles<cublasHandle_t, LibraryHandle>>(); }

LibraryHandle& state_of(cublasHandle_t handle) {
  if (handle == nullptr) throw Refusal{cudaErrorInitializationError, "the handle is null"};
  return handles().at(handle);
}

cublasStatus_t blas_call(std::string_view name, WhenRuined when_ruined,
                         const std::function<void()>& body) {
  switch (serve(name, when_ruined, body)) {
    case cudaSuccess:
      return CUBLAS_STATUS_SUCCESS;
    case cudaErrorInvalidValue:
      return CUBLAS_STATUS_INVALID_VALUE;
    case cudaErrorMemoryAllocation:
      return CUBLAS_STATUS_ALLOC_FAILED;
    case cudaErrorNoDevice:
    case cudaErrorInitializationError:
      return CUBLAS_STATUS_NOT_INITIALIZED;
    case cudaErrorNotSupported:
      return CUBLAS_STATUS_NOT_SUPPORTED;
    default:
      return CUBLAS_STATUS_EXECUTION_FAILED;
  }
}

std::pair<const char*, const char*> name_and_text(cublasStatus_t status) {
  switch (status) {
    case CUBLAS_STATUS_SUCCESS:
      return {"CUBLAS_STATUS_SUCCESS", "success"};
    case CUBLAS_STATUS_NOT_INITIALIZED:
      return {"CUBLAS_STATUS_NOT_INITIALIZED", "the library was not initialized"};
    case CUBLAS_STATUS_ALLOC_FAILED:
      return {"CUBLAS_STATUS_ALLOC_FAILED", "the resource allocation failed"};
    case CUBLAS_STATUS_INVALID_VALUE:
      return {"CUBLAS_STATUS_INVALID_VALUE", "an unsupported value or parameter was passed"};
    case CUBLAS_STATUS_EXECUTION_FAILED:
      return {"CUBLAS_STATUS_EXECUTION_FAILED", "the function failed to launch on the GPU"};
    case CUBLAS_STATUS_NOT_SUPPORTED:
      return {"CUBLAS_STATUS_NOT_SUPPORTED", "the requested functionality is not supported"};
    default:
      return {"<unknown>", "a status that the double never returns"};
  }
}

}  // namespace

cublasStatus_t fake_gpu::blas_routine(std::string_view name, cublasHandle_t handle,
                                      const std::function<void(Routine&)>& describe) {
  return blas_call(name, WhenRuined::fails, [&] {
    const LibraryHandle& state = state_of(handle);
    Routine routine(state);
    if (!state.workspace.empty()) routine.scribbles_on(state.workspace, workspace_alignment);
    describe(routine);
    if (state.workspace.empty()) ++counters_of(state.device).blas_calls_without_workspace;
  });
}

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  return blas_call(__func__, WhenRuined::fails, [&] {
    cublasHandle_t& result = output(handle);
    result = handles().add(LibraryHandle::create());
  });
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  return blas_call(__func__, WhenRuined::releases, [&] {
    state_of(handle).count_destroyed();
    handles().remove(handle);
  });
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  return blas_call(__func__, WhenRuined::succeeds, [&] { state_of(handle).set_stream(stream); });
}

cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream) {
  return blas_call(__func__, WhenRuined::succeeds,
                   [&] { output(stream) = state_of(handle).stream; });
}

// As in cuBLAS, a workspace that is not device memory goes unnoticed until a routine uses it.
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* workspace, std::size_t size) {
  return blas_call(__func__, WhenRuined::succeeds, [&] {
    require(address_of(workspace) % workspace_alignment == 0,
            "the workspace is not aligned to {} bytes", workspace_alignment);
    state_of(handle).workspace = {address_of(workspace), workspace == nullptr ? 0 : size};
  });
}

const char* cublasGetStatusName(cublasStatus_t status) { return name_and_text(status).first; }

const char* cublasGetStatusString(cublasStatus_t status) { return name_and_text(status).second; }
