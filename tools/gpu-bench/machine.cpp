#include "machine.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/utsname.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <thread>

#include <furl/cuda.hpp>

namespace furl::gpu_bench {
namespace {

cudaDeviceProp first_gpu() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess || count == 0) {
    throw Error(fmt::format("there is no GPU here: cudaGetDeviceCount gives {} ({})",
                            cudaGetErrorName(status), cudaGetErrorString(status)));
  }
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, 0), "cudaGetDeviceProperties");
  return properties;
}

std::string processor() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "unknown processor";
}

std::string host() {
  utsname system{};
  uname(&system);
  return fmt::format("{}, {} hardware threads, {} {}", processor(),
                     std::thread::hardware_concurrency(), system.sysname, system.release);
}

std::string cuda_version(cudaError_t (*get)(int*)) {
  int version = 0;
  check(get(&version), "asking for CUDA's version");
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

// Looked up by name, since the test double does not have these functions.
template <typename Getter>
std::string library_version(const char* getter) {
  auto* const get = reinterpret_cast<Getter*>(dlsym(RTLD_DEFAULT, getter));
  if (get == nullptr) return "unknown";
  std::array<int, 3> version{};
  for (const auto part : {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL}) {
    check(get(part, &version.at(part)), getter);
  }
  return fmt::format("{}.{}.{}", version[0], version[1], version[2]);
}

// This names the kernels that it has chosen, on which the hierarchical rows depend.
std::string host_blas() {
  auto* const describe = reinterpret_cast<char* (*)()>(dlsym(RTLD_DEFAULT, "openblas_get_config"));
  return describe != nullptr ? describe() : "not OpenBLAS";
}

}  // namespace

Machine look_at_machine() {
  const cudaDeviceProp gpu = first_gpu();
  Machine machine{
      std::string(gpu.name).find("test double") != std::string::npos,
      {{"host", host()},
       {"BLAS", host_blas()},
       {"GPU", fmt::format("{}, {} multiprocessors, {} MiB", gpu.name, gpu.multiProcessorCount,
                           gpu.totalGlobalMem >> 20)},
       {"CUDA",
        fmt::format("driver {}, runtime {}, cuBLAS {}, cuSOLVER {}",
                    cuda_version(cudaDriverGetVersion), cuda_version(cudaRuntimeGetVersion),
                    library_version<decltype(cublasGetProperty)>("cublasGetProperty"),
                    library_version<decltype(cusolverGetProperty)>("cusolverGetProperty"))}}};
  // These change the arithmetic that cuBLAS does.
  for (const char* const name : {"NVIDIA_TF32_OVERRIDE", "CUBLAS_EMULATE_SINGLE_PRECISION",
                                 "CUBLAS_EMULATE_DOUBLE_PRECISION"}) {
    const char* const value = std::getenv(name);
    machine.facts.emplace_back(name, value != nullptr ? value : "not set");
  }
  return machine;
}

}  // namespace furl::gpu_bench
