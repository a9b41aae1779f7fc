// potrf in cuSOLVER's two interfaces.
#include <cstring>
#include <limits>

#include "math/cholesky.hpp"
#include "math/cusolver_handle.hpp"

using namespace fake_gpu;

namespace {

constexpr std::size_t host_workspace_bytes = 64;

/// In elements. It is never 0 and it grows with n, so that a guessed or stale size is caught.
int workspace_size(cublasFillMode_t uplo, std::int64_t n, std::int64_t lda) {
  to_cblas(uplo);
  require(n >= 0 && lda >= std::max<std::int64_t>(n, 1), "n is {} and lda is {}", n, lda);
  if (lda > std::numeric_limits<int>::max() / 2) {
    throw Refusal{cudaErrorNotSupported, "lda is too large for the host's BLAS"};
  }
  return static_cast<int>(n) + 32;
}

template <typename T>
void potrf(Routine& routine, cublasFillMode_t uplo, std::int64_t n, T* a, std::int64_t lda,
           void* workspace, std::size_t workspace_bytes, int* info) {
  const std::size_t needed_bytes = workspace_size(uplo, n, lda) * sizeof(T);
  require(workspace_bytes >= needed_bytes, "the workspace has {} bytes, and bufferSize asks for {}",
          workspace_bytes, needed_bytes);
  routine.scribbles_on({address_of(workspace), workspace_bytes}, alignof(T));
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
    check_params(params);
    require(host_bytes >= host_workspace_bytes, "the host workspace is smaller than bufferSize's");
    Routine::require_on_host("the host workspace", on_host);
    std::memset(on_host, poison_byte, host_bytes);
    with_type(type, compute_type, [&]<typename T>(T) {
      potrf(routine, uplo, n, static_cast<T*>(a), lda, on_device, device_bytes, info);
    });
  });
}
