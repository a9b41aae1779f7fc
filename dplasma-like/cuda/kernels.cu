// Instantiates the library's own kernels, which only nvcc can do.
#include <furl/cuda.hpp>

#include "cuda/diagonal_kernels.hpp"
#include "cuda/entry_kernels.hpp"
#include "cuda/panel_kernels.hpp"

namespace furl {

#define FURL_KERNEL(NAME, E) template void launch(cudaStream_t, Index, const la::cuda::NAME<E>&)
#define FURL_ENTRY_KERNELS(E)    \
  FURL_KERNEL(AddEntries, E);    \
  FURL_KERNEL(SetEntries, E);    \
  FURL_KERNEL(SwapRows, E);      \
  FURL_KERNEL(FindNonFinite, E); \
  FURL_KERNEL(FillIfFound, E);   \
  FURL_KERNEL(SetUpSystemForT, E)
#define FURL_KERNELS(R)         \
  FURL_KERNEL(Fill, R);         \
  FURL_KERNEL(FindBadPivot, R); \
  FURL_KERNEL(SetBadPivot, R);  \
  FURL_ENTRY_KERNELS(R);        \
  FURL_ENTRY_KERNELS(la::cuda::Complex<R>)
FURL_KERNELS(float);
FURL_KERNELS(double);
template void launch(cudaStream_t, Index, const la::cuda::SpreadFlags&);
template void launch(cudaStream_t, Index, const la::cuda::CountPivotsFromZero&);

}  // namespace furl
