#include "arithmetic.hpp"

template void furl::launch(cudaStream_t, furl::Index, const arithmetic::Stir&);
