// getrf and geqrf in cuSOLVER's two interfaces, in double precision alone.
#include <lapacke.h>

#include <algorithm>
#include <vector>

#include "core/report.hpp"
#include "math/cusolver_handle.hpp"

using namespace fake_gpu;

namespace {

std::size_t workspace_bytes(const Matrix<double>& a) {
  return workspace_size(a.rows, a.columns, a.ld) * sizeof(double);
}

void use_workspace(Routine& routine, const Matrix<double>& a, void* workspace, std::size_t bytes) {
  fake_gpu::use_workspace(routine, workspace, bytes, workspace_bytes(a), alignof(double));
}

void require_doubles(std::initializer_list<cudaDataType> types) {
  if (std::ranges::count(types, CUDA_R_64F) == std::ssize(types)) return;
  throw Refusal{cudaErrorNotSupported, "the double has this routine only for CUDA_R_64F"};
}

template <typename Pivot>
void getrf(Routine& routine, const Matrix<double>& a, Pivot* pivots, int* info) {
  if (pivots == nullptr) throw Refusal{cudaErrorNotSupported, "the double's getrf always pivots"};
  const int m = static_cast<int>(a.rows);
  const int n = static_cast<int>(a.columns);
  double* const entries = routine.writes(a);
  pivots = routine.writes<Pivot>({"ipiv", pivots, 1, std::min(m, n), 1});
  info = routine.writes<int>({"devInfo", info, 1, 1, 1});
  routine.enqueue([=, ld = static_cast<int>(a.ld)] {
    std::vector<int> found(std::min(m, n));
    *info = LAPACKE_dgetrf_work(LAPACK_COL_MAJOR, m, n, entries, ld, found.data());
    std::ranges::copy(found, pivots);
  });
}

void geqrf(Routine& routine, const Matrix<double>& a, double* tau, int* info) {
  const int m = static_cast<int>(a.rows);
  const int n = static_cast<int>(a.columns);
  double* const entries = routine.writes(a);
  tau = routine.writes<double>({"tau", tau, 1, std::min(m, n), 1});
  info = routine.writes<int>({"devInfo", info, 1, 1, 1});
  routine.enqueue([=, ld = static_cast<int>(a.ld)] {
    const int size = 32 * std::max(n, 1);
    std::vector<double> work(size);
    *info = LAPACKE_dgeqrf_work(LAPACK_COL_MAJOR, m, n, entries, ld, tau, work.data(), size);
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

cusolverStatus_t cusolverDnDgetrf_bufferSize(cusolverDnHandle_t handle, int m, int n, double* /*a*/,
                                             int lda, int* lwork) {
  return measure(__func__, handle, m, n, lda, lwork);
}

cusolverStatus_t cusolverDnDgeqrf_bufferSize(cusolverDnHandle_t handle, int m, int n, double* /*a*/,
                                             int lda, int* lwork) {
  return measure(__func__, handle, m, n, lda, lwork);
}

cusolverStatus_t cusolverDnDgetrf(cusolverDnHandle_t handle, int m, int n, double* a, int lda,
                                  double* workspace, int* pivots, int* info) {
  return solver_routine(__func__, handle, [&](Routine& routine) {
    const Matrix<double> matrix{"A", a, m, n, lda};
    use_workspace(routine, matrix, workspace, workspace_bytes(matrix));
    getrf(routine, matrix, pivots, info);
  });
}

cusolverStatus_t cusolverDnDgeqrf(cusolverDnHandle_t handle, int m, int n, double* a, int lda,
                                  double* tau, double* workspace, int lwork, int* info) {
  return solver_routine(__func__, handle, [&](Routine& routine) {
    const Matrix<double> matrix{"A", a, m, n, lda};
    use_workspace(routine, matrix, workspace, std::max(lwork, 0) * sizeof(double));
    geqrf(routine, matrix, tau, info);
  });
}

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
    getrf(routine, matrix, pivots, info);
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
    geqrf(routine, matrix, static_cast<double*>(tau), info);
  });
}
