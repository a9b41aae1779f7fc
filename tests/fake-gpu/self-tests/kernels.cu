#include "self-tests/kernels.hpp"

#include <functional>
#include <thread>

#include <furl/cuda.hpp>

namespace {

struct AddIndex {
  __host__ __device__ void operator()(furl::Index i) const { values[i] += static_cast<double>(i); }
  double* values;
};

struct ListIndex {
  __host__ __device__ void operator()(furl::Index i) const {
    order[(*next)++] = static_cast<int>(i);
  }
  int* order;
  int* next;
};

template <typename T>
__global__ void scale_values(T* values, T factor) {
  values[blockIdx.x * blockDim.x + threadIdx.x] *= factor;
}

}  // namespace

__global__ void orphan() {}

extern "C" __global__ void wait_at_gate(const std::shared_ptr<Gate::State>* /*state*/) {}

extern "C" void fake_gpu_scale_values(dim3 grid, dim3 block, void** arguments,
                                      std::function<void()>* work) {
  double* values = *static_cast<double**>(arguments[0]);
  const double factor = *static_cast<double*>(arguments[1]);
  *work = [=] {
    for (unsigned i = 0; i < grid.x * block.x; ++i) values[i] *= factor;
  };
}

extern "C" void fake_gpu_wait_at_gate(dim3, dim3, void** arguments, std::function<void()>* work) {
  *work = [state = **static_cast<const std::shared_ptr<Gate::State>**>(arguments[0])] {
    state->reached = true;
    while (!state->open) std::this_thread::yield();
  };
}

void add_indices(cudaStream_t stream, double* values, int count) {
  furl::launch(stream, count, AddIndex{values});
}

void list_indices(cudaStream_t stream, int* order, int count) {
  int next = 0;
  furl::launch(stream, count, ListIndex{order, &next});
  furl::check(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
}

cudaError_t scale(cudaStream_t stream, dim3 grid, dim3 block, double* values, double factor) {
  scale_values<<<grid, block, 0, stream>>>(values, factor);
  return cudaGetLastError();
}

cudaError_t launch_without_stand_in() {
  orphan<<<1, 1>>>();
  return cudaGetLastError();
}

Gate::Gate(cudaStream_t stream) {
  wait_at_gate<<<1, 1, 0, stream>>>(&state_);
  furl::check(cudaGetLastError(), "launching the gate");
}

void Gate::wait_until_reached() const {
  while (!state_->reached) std::this_thread::yield();
}
