#include "kernels/cuda_kernels.hpp"

#include <furl/detail/module.hpp>

namespace furl::la {
namespace {

const CudaModule* load() {
  static const char in_this_library = 0;
  void* const entry =
      detail::load_beside(&in_this_library, "libfurl_la_cuda.so", "furl_la_cuda_module");
  return reinterpret_cast<decltype(&furl_la_cuda_module)>(entry)();
}

}  // namespace

const CudaModule& cuda_module() {
  static const CudaModule* const loaded = load();
  return *loaded;
}

}  // namespace furl::la
