#include "twice.hpp"

#include <furl/cuda.hpp>

__global__ void twice(int* values) { values[threadIdx.x] *= 2; }

void enqueue_twice(furl::CudaStream& stream, furl::Tile<int> tile) {
  twice<<<1, tile.rows, 0, stream>>>(tile.data);
  furl::check(cudaGetLastError(), "twice");
}
