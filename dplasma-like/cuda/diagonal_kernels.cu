#include "cuda/diagonal_kernels.hpp"

#include <furl/cuda.hpp>

namespace furl {

#define FURL_INSTANTIATE(R)                                                    \
  template void launch(cudaStream_t, Index, const la::cuda::Fill<R>&);         \
  template void launch(cudaStream_t, Index, const la::cuda::FindBadPivot<R>&); \
  template void launch(cudaStream_t, Index, const la::cuda::SetBadPivot<R>&);
FURL_INSTANTIATE(float)
FURL_INSTANTIATE(double)

}  // namespace furl
