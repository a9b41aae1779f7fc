// Runs affine.jdf, and gives the test double its stand-ins for the two kernels.
#include <cstdio>
#include <functional>

#include "affine.jdf.hpp"

extern "C" void fake_gpu_twice(dim3 /*grid*/, dim3 block, void** arguments,
                               std::function<void()>* work) {
  *work = [block, values = *static_cast<int**>(arguments[0])] {
    for (unsigned i = 0; i < block.x; ++i) values[i] *= 2;
  };
}

extern "C" void fake_gpu_add(dim3 /*grid*/, dim3 block, void** arguments,
                             std::function<void()>* work) {
  const int term = *static_cast<int*>(arguments[1]);
  *work = [block, term, values = *static_cast<int**>(arguments[0])] {
    for (unsigned i = 0; i < block.x; ++i) values[i] += term;
  };
}

int main() {
  furl::Context context;
  furl::Vector<int> values(context, 5, 2);
  values.fill([](furl::Index i) { return static_cast<int>(i); });
  context.run(affine_graph<int>(values));
  for (const int value : values.gather()) std::printf("%d ", value);
  std::printf("after %ld tasks on GPUs\n", context.statistics().gpu_tasks);
}
