// cuSOLVER's factorisations, in any precision.
#pragma once

#include <cstddef>
#include <limits>

#include <furl/cuda.hpp>

#include "cuda/arguments.hpp"
#include "cuda/panel_kernels.hpp"
#include "kernels/vendor.hpp"

namespace furl::la::cuda {

using vendor::for_precision;
using vendor::ld;
using vendor::narrow;

template <typename Item>
Item* workspace(CudaStream& stream, Index count) {
  return static_cast<Item*>(stream.workspace(static_cast<std::size_t>(count) * sizeof(Item)));
}

// Unlike cusolverDnXpotrf, these need no workspace on the host, which would have to outlive the
// body.
template <Scalar T>
void potrf(CudaStream& stream, Uplo uplo, Tile<T> a, int* info) {
  const auto measure = for_precision<T>(cusolverDnSpotrf_bufferSize, cusolverDnDpotrf_bufferSize,
                                        cusolverDnCpotrf_bufferSize, cusolverDnZpotrf_bufferSize);
  int entries = 0;
  check(measure(stream.cusolver(), to_cublas(uplo), narrow(a.rows), data(a), ld(a), &entries),
        "cuSOLVER's potrf_bufferSize");
  const auto call =
      for_precision<T>(cusolverDnSpotrf, cusolverDnDpotrf, cusolverDnCpotrf, cusolverDnZpotrf);
  check(call(stream.cusolver(), to_cublas(uplo), narrow(a.rows), data(a), ld(a),
             workspace<Native<T>>(stream, entries), entries, info),
        "cuSOLVER's potrf");
}

// `pivots` count from 1. A zero pivot is left for the caller to find on the diagonal.
template <Scalar T>
void getrf(CudaStream& stream, Tile<T> a, int* pivots) {
  const auto measure = for_precision<T>(cusolverDnSgetrf_bufferSize, cusolverDnDgetrf_bufferSize,
                                        cusolverDnCgetrf_bufferSize, cusolverDnZgetrf_bufferSize);
  int entries = 0;
  check(measure(stream.cusolver(), narrow(a.rows), narrow(a.columns), data(a), ld(a), &entries),
        "cuSOLVER's getrf_bufferSize");
  const auto call =
      for_precision<T>(cusolverDnSgetrf, cusolverDnDgetrf, cusolverDnCgetrf, cusolverDnZgetrf);
  check(call(stream.cusolver(), narrow(a.rows), narrow(a.columns), data(a), ld(a),
             workspace<Native<T>>(stream, entries), pivots, workspace<int>(stream, 1)),
        "cuSOLVER's getrf");
}

template <Scalar T>
void geqrf(CudaStream& stream, Tile<T> a, T* tau) {
  const auto measure = for_precision<T>(cusolverDnSgeqrf_bufferSize, cusolverDnDgeqrf_bufferSize,
                                        cusolverDnCgeqrf_bufferSize, cusolverDnZgeqrf_bufferSize);
  int entries = 0;
  check(measure(stream.cusolver(), narrow(a.rows), narrow(a.columns), data(a), ld(a), &entries),
        "cuSOLVER's geqrf_bufferSize");
  const auto call =
      for_precision<T>(cusolverDnSgeqrf, cusolverDnDgeqrf, cusolverDnCgeqrf, cusolverDnZgeqrf);
  check(call(stream.cusolver(), narrow(a.rows), narrow(a.columns), data(a), ld(a),
             reinterpret_cast<Native<T>*>(tau), workspace<Native<T>>(stream, entries), entries,
             workspace<int>(stream, 1)),
        "cuSOLVER's geqrf");
}

/// cuSOLVER's getrf can turn a panel with NaN into finite factors. After this, the first column
/// that was not finite is all NaN, and so are those after it.
template <Scalar T>
void keeping_nan(CudaStream& stream, Tile<T> panel, auto factor) {
  int* const found = workspace<int>(stream, panel.columns);
  check(cudaMemsetAsync(found, 0, panel.columns * sizeof(int), stream), "cudaMemsetAsync");
  launch(stream, panel.size(), FindNonFinite<Entry<T>>{entries(panel), found});
  launch(stream, 1, SpreadFlags{found, panel.columns});
  factor();
  const T nan = std::numeric_limits<Real<T>>::quiet_NaN();
  launch(stream, panel.size(), FillIfFound<Entry<T>>{entries(panel), found, entry(nan)});
}

}  // namespace furl::la::cuda
