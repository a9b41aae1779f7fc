// getrf and geqrf in cuSOLVER's two interfaces. Only the older one has all four precisions.
#include <algorithm>
#include <cmath>
#include <complex>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming)
#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
// NOLINTEND(readability-identifier-naming)
#include <lapacke.h>

#include "core/report.hpp"
#include "math/cusolver_handle.hpp"

using namespace fake_gpu;

namespace {

template <typename T>
std::size_t workspace_bytes(const Matrix<T>& a) {
  return workspace_size(a.rows, a.columns, a.ld) * sizeof(T);
}

template <typename T>
void use_workspace(Routine& routine, const Matrix<T>& a, void* workspace, std::size_t bytes) {
  fake_gpu::use_workspace(routine, workspace, bytes, workspace_bytes(a), alignof(T));
}

void require_doubles(std::initializer_list<cudaDataType> types) {
  if (std::ranges::count(types, CUDA_R_64F) == std::ssize(types)) return;
  throw Refusal{cudaErrorNotSupported, "the double has this routine only for CUDA_R_64F"};
}

/// `lapack` is the host's getrf.
template <typename T, typename Entry, typename Pivot>
void getrf(Routine& routine, int (*lapack)(int, int, int, Entry*, int, int*), const Matrix<T>& a,
           Pivot* pivots, int* info) {
  if (pivots == nullptr) throw Refusal{cudaErrorNotSupported, "the double's getrf always pivots"};
  const int m = static_cast<int>(a.rows);
  const int n = static_cast<int>(a.columns);
  auto* const entries = reinterpret_cast<Entry*>(routine.writes(a));
  pivots = routine.writes<Pivot>({"ipiv", pivots, 1, std::min(m, n), 1});
  info = routine.writes<int>({"devInfo", info, 1, 1, 1});
  routine.enqueue([=, ld = static_cast<int>(a.ld)] {
    // Seen on an H100: a matrix with NaN may get finite factors.
    for (std::int64_t j = 0; j < n; ++j) {
      std::replace_if(
          entries + j * ld, entries + j * ld + m, [](Entry x) { return std::isnan(std::abs(x)); },
          Entry{});
    }
    std::vector<int> found(std::min(m, n));
    *info = lapack(LAPACK_COL_MAJOR, m, n, entries, ld, found.data());
    std::ranges::copy(found, pivots);
  });
}

template <typename T, typename Entry>
void geqrf(Routine& routine, int (*lapack)(int, int, int, Entry*, int, Entry*, Entry*, int),
           const Matrix<T>& a, T* tau, int* info) {
  const int m = static_cast<int>(a.rows);
  const int n = static_cast<int>(a.columns);
  auto* const entries = reinterpret_cast<Entry*>(routine.writes(a));
  tau = routine.writes<T>({"tau", tau, 1, std::min(m, n), 1});
  info = routine.writes<int>({"devInfo", info, 1, 1, 1});
  routine.enqueue([=, ld = static_cast<int>(a.ld)] {
    const int size = 32 * std::max(n, 1);
    std::vector<Entry> work(size);
    *info = lapack(LAPACK_COL_MAJOR, m, n, entries, ld, reinterpret_cast<Entry*>(tau), work.data(),
                   size);
  });
}

cusolverStatus_t measure(std::string_view name, cusolverDnHandle_t handle, int m, int n, int lda,
                         int* lwork) {
  return solver_routine(name, handle, [&](Routine&) { output(lwork) = workspace_size(m, n, lda); });
}

void measure(cusolverDnParams_t params, const Matrix<double>& a, std::size_t* device_bytes,
             std::size_t* host_bytes) {
  check_params(params);
  output(device_bytes) = workspace_bytes(a);
  output(host_bytes) = host_workspace_bytes;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define EXPORT_GETRF(T, letter, lapack)                                                          \
  cusolverStatus_t cusolverDn##letter##getrf_bufferSize(cusolverDnHandle_t handle, int m, int n, \
                                                        T* /*a*/, int lda, int* lwork) {         \
    return measure(__func__, handle, m, n, lda, lwork);                                          \
  }                                                                                              \
  cusolverStatus_t cusolverDn##letter##getrf(cusolverDnHandle_t handle, int m, int n, T* a,      \
                                             int lda, T* workspace, int* pivots, int* info) {    \
    return solver_routine(__func__, handle, [&](Routine& routine) {                              \
      const Matrix<T> matrix{"A", a, m, n, lda};                                                 \
      use_workspace(routine, matrix, workspace, workspace_bytes(matrix));                        \
      getrf(routine, lapack, matrix, pivots, info);                                              \
    });                                                                                          \
  }

#define EXPORT_GEQRF(T, letter, lapack)                                                          \
  cusolverStatus_t cusolverDn##letter##geqrf_bufferSize(cusolverDnHandle_t handle, int m, int n, \
                                                        T* /*a*/, int lda, int* lwork) {         \
    return measure(__func__, handle, m, n, lda, lwork);                                          \
  }                                                                                              \
  cusolverStatus_t cusolverDn##letter##geqrf(cusolverDnHandle_t handle, int m, int n, T* a,      \
                                             int lda, T* tau, T* workspace, int lwork,           \
                                             int* info) {                                        \
    return solver_routine(__func__, handle, [&](Routine& routine) {                              \
      const Matrix<T> matrix{"A", a, m, n, lda};                                                 \
      use_workspace(routine, matrix, workspace, std::max(lwork, 0) * sizeof(T));                 \
      geqrf(routine, lapack, matrix, tau, info);                                                 \
    });                                                                                          \
  }
// NOLINTEND(bugprone-macro-parentheses)

EXPORT_GETRF(float, S, LAPACKE_sgetrf_work)
EXPORT_GETRF(double, D, LAPACKE_dgetrf_work)
EXPORT_GETRF(cuComplex, C, LAPACKE_cgetrf_work)
EXPORT_GETRF(cuDoubleComplex, Z, LAPACKE_zgetrf_work)
EXPORT_GEQRF(float, S, LAPACKE_sgeqrf_work)
EXPORT_GEQRF(double, D, LAPACKE_dgeqrf_work)
EXPORT_GEQRF(cuComplex, C, LAPACKE_cgeqrf_work)
EXPORT_GEQRF(cuDoubleComplex, Z, LAPACKE_zgeqrf_work)

cusolverStatus_t cusolverDnXgetrf_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                             std::int64_t m, std::int64_t n, cudaDataType type,
                                             const void* /*a*/, std::int64_t lda,
                                             cudaDataType compute_type, std::size_t* device_bytes,
                                             std::size_t* host_bytes) {
  return solver_routine(__func__, handle, [&](Routine&) {
    require_doubles({type, compute_type});
    measure(params, {"A", nullptr, m, n, lda}, device_bytes, host_bytes);
  });
}

cusolverStatus_t cusolverDnXgeqrf_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                             std::int64_t m, std::int64_t n, cudaDataType type,
                                             const void* /*a*/, std::int64_t lda,
                                             cudaDataType tau_type, const void* /*tau*/,
                                             cudaDataType compute_type, std::size_t* device_bytes,
                                             std::size_t* host_bytes) {
  return solver_routine(__func__, handle, [&](Routine&) {
    require_doubles({type, tau_type, compute_type});
    measure(params, {"A", nullptr, m, n, lda}, device_bytes, host_bytes);
  });
}

cusolverStatus_t cusolverDnXgetrf(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                  std::int64_t m, std::int64_t n, cudaDataType type, void* a,
                                  std::int64_t lda, std::int64_t* pivots, cudaDataType compute_type,
                                  void* on_device, std::size_t device_bytes, void* on_host,
                                  std::size_t host_bytes, int* info) {
  return solver_routine(__func__, handle, [&](Routine& routine) {
    require_doubles({type, compute_type});
    use_host_workspace(params, on_host, host_bytes);
    const Matrix<double> matrix{"A", static_cast<double*>(a), m, n, lda};
    use_workspace(routine, matrix, on_device, device_bytes);
    getrf(routine, LAPACKE_dgetrf_work, matrix, pivots, info);
  });
}

cusolverStatus_t cusolverDnXgeqrf(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                  std::int64_t m, std::int64_t n, cudaDataType type, void* a,
                                  std::int64_t lda, cudaDataType tau_type, void* tau,
                                  cudaDataType compute_type, void* on_device,
                                  std::size_t device_bytes, void* on_host, std::size_t host_bytes,
                                  int* info) {
  return solver_routine(__func__, handle, [&](Routine& routine) {
    require_doubles({type, tau_type, compute_type});
    use_host_workspace(params, on_host, host_bytes);
    const Matrix<double> matrix{"A", static_cast<double*>(a), m, n, lda};
    use_workspace(routine, matrix, on_device, device_bytes);
    geqrf(routine, LAPACKE_dgeqrf_work, matrix, static_cast<double*>(tau), info);
  });
}
