// How a CUDA body reaches a kernel in another file.
#pragma once

#include <furl/cuda_stream.hpp>
#include <furl/tile.hpp>

void enqueue_twice(furl::CudaStream& stream, furl::Tile<int> tile);
