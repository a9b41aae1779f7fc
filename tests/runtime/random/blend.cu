#include <furl/cuda.hpp>

#include "blend.hpp"

template void furl::launch(cudaStream_t, furl::Index, const random_graphs::Blend&);
