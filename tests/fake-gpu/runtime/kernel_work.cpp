#include "runtime/kernel_work.hpp"

#include <cxxabi.h>
#include <dlfcn.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <random>
#include <vector>

#include <furl/detail/kernel_call.hpp>

#include "core/report.hpp"

namespace fake_gpu {
namespace {

// Not a prefix: nvcc adds one of its own when the template argument has internal linkage.
constexpr std::string_view launcher_name = "_ZN4furl6detail14for_each_indexI";
constexpr std::size_t max_argument_bytes = 32764;

using StandIn = void(dim3 grid, dim3 block, void** arguments, std::function<void()>* work);

struct alignas(64) ArgumentBlock {
  std::array<std::byte, 64> bytes;
};

// A random start and a random stride coprime to the count reach each index once, with no table.
void run_shuffled(const furl::detail::KernelCall& call, const void* function, std::uint64_t seed) {
  if (call.count <= 0) return;
  std::mt19937_64 random(seed);
  std::uniform_int_distribution<furl::Index> any_index(0, call.count - 1);
  furl::Index stride = any_index(random);
  while (std::gcd(stride, call.count) != 1) ++stride;
  furl::Index index = any_index(random);
  for (furl::Index step = 0; step < call.count; ++step) {
    call.on_host(function, index);
    index = (index + stride) % call.count;
  }
}

std::function<void()> work_of_launcher(const Launch& launch, std::uint64_t seed) {
  // The kernel strides over its grid in x. Any size covers the count, but y and z would repeat it.
  if (launch.grid.y * launch.grid.z != 1 || launch.block.y * launch.block.z != 1) {
    violation("furl::launch's kernel needs a one-dimensional grid and block");
  }
  const auto call = *static_cast<const furl::detail::KernelCall*>(launch.arguments[0]);
  require(sizeof(call) + call.function_bytes <= max_argument_bytes,
          "the kernel's arguments exceed {} bytes", max_argument_bytes);
  std::vector<ArgumentBlock> function(call.function_bytes / sizeof(ArgumentBlock) + 1);
  std::memcpy(function.data(), launch.arguments[1], call.function_bytes);
  return [=] { run_shuffled(call, function.data(), seed); };
}

// "void outer::(anonymous namespace)::scale<float>(float*, int)" gives "scale".
std::string plain_name(const std::string& mangled_name) {
  const std::size_t start = mangled_name.find("_Z");
  if (start == std::string::npos) return mangled_name;
  char* demangled = abi::__cxa_demangle(mangled_name.c_str() + start, nullptr, nullptr, nullptr);
  if (demangled == nullptr) return mangled_name;
  std::string name = demangled;
  std::free(demangled);
  constexpr std::string_view anonymous = "(anonymous namespace)";
  for (auto at = name.find(anonymous); at != std::string::npos; at = name.find(anonymous)) {
    name.erase(at, anonymous.size());
  }
  name = name.substr(0, name.find_first_of("<("));
  return name.substr(name.find_last_of(": ") + 1);
}

std::function<void()> work_of_stand_in(const std::string& kernel, const Launch& launch) {
  const std::string symbol = "fake_gpu_" + kernel;
  auto* stand_in = reinterpret_cast<StandIn*>(dlsym(RTLD_DEFAULT, symbol.c_str()));
  if (stand_in == nullptr) {
    throw Refusal{cudaErrorInvalidDeviceFunction,
                  fmt::format("the double cannot run device code, and the program exports no "
                              "stand-in {} for the kernel {} (is it linked with -rdynamic?)",
                              symbol, kernel)};
  }
  std::function<void()> work;
  stand_in(launch.grid, launch.block, launch.arguments, &work);
  if (!work) violation("the stand-in {} did not set its work", symbol);
  return work;
}

}  // namespace

std::function<void()> work_of_kernel(const std::string& mangled_name, const Launch& launch,
                                     std::uint64_t seed) {
  if (mangled_name.find(launcher_name) != std::string::npos) return work_of_launcher(launch, seed);
  return work_of_stand_in(plain_name(mangled_name), launch);
}

}  // namespace fake_gpu
