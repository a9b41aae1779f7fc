// potrf in cuSOLVER's two interfaces.
#include "math/cholesky.hpp"
#include "math/cusolver_handle.hpp"

using namespace fake_gpu;

namespace {

int workspace_size(cublasFillMode_t uplo, std::int64_t n, std::int64_t lda) {
  to_cblas(uplo);
  return fake_gpu::workspace_size(n, n, lda);
}

template <typename T>
void potrf(Routine& routine, cublasFillMode_t uplo, std::int64_t n, T* a, std::int64_t lda,
           void* workspace, std::size_t workspace_bytes, int* info) {
  use_workspace(routine, workspace, workspace_bytes, workspace_size(uplo, n, lda) * sizeof(T),
                alignof(T));
  a = routine.writes<T>({"A", a, n, n, lda, triangle(uplo)});
  info = routine.writes<int>({"devInfo", info, 1, 1, 1});
  routine.enqueue([=, uplo = to_cblas(uplo)] {
    *info = Cholesky<T>(uplo, a, static_cast<int>(lda)).factor(static_cast<int>(n));
  });
}

/// Calls `use` with a value of the type that `type` names.
template <typename Use>
void with_type(cudaDataType type, cudaDataType compute_type, Use use) {
  require(type == compute_type, "the compute type is not that of the data");
  if (type == CUDA_R_32F) return use(float{});
  if (type == CUDA_R_64F) return use(double{});
  if (type == CUDA_C_32F) return use(cuComplex{});
  require(type == CUDA_C_64F, "the data type is not supported");
  use(cuDoubleComplex{});
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define EXPORT_POTRF(T, letter)                                                                 \
  cusolverStatus_t cusolverDn##letter##potrf_bufferSize(                                        \
      cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T* /*a*/, int lda, int* lwork) { \
    return solver_routine(__func__, handle,                                                     \
                          [&](Routine&) { output(lwork) = workspace_size(uplo, n, lda); });     \
  }                                                                                             \
  cusolverStatus_t cusolverDn##letter##potrf(cusolverDnHandle_t handle, cublasFillMode_t uplo,  \
                                             int n, T* a, int lda, T* workspace, int lwork,     \
                                             int* info) {                                       \
    return solver_routine(__func__, handle, [&](Routine& routine) {                             \
      potrf(routine, uplo, n, a, lda, workspace, std::max(lwork, 0) * sizeof(T), info);         \
    });                                                                                         \
  }
// NOLINTEND(bugprone-macro-parentheses)

EXPORT_POTRF(float, S)
EXPORT_POTRF(double, D)
EXPORT_POTRF(cuComplex, C)
EXPORT_POTRF(cuDoubleComplex, Z)

cusolverStatus_t cusolverDnXpotrf_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                             cublasFillMode_t uplo, std::int64_t n,
                                             cudaDataType type, const void* /*a*/, std::int64_t lda,
                                             cudaDataType compute_type, std::size_t* device_bytes,
                                             std::size_t* host_bytes) {
  return solver_routine(__func__, handle, [&](Routine&) {
    check_params(params);
    with_type(type, compute_type, [&]<typename T>(T) {
      output(device_bytes) = workspace_size(uplo, n, lda) * sizeof(T);
    });
    output(host_bytes) = host_workspace_bytes;
  });
}

cusolverStatus_t cusolverDnXpotrf(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                  cublasFillMode_t uplo, std::int64_t n, cudaDataType type, void* a,
                                  std::int64_t lda, cudaDataType compute_type, void* on_device,
                                  std::size_t device_bytes, void* on_host, std::size_t host_bytes,
                                  int* info) {
  return solver_routine(__func__, handle, [&](Routine& routine) {
    use_host_workspace(params, on_host, host_bytes);
    with_type(type, compute_type, [&]<typename T>(T) {
      potrf(routine, uplo, n, static_cast<T*>(a), lda, on_device, device_bytes, info);
    });
  });
}
