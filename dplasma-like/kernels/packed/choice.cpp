#include "kernels/packed/choice.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "kernels/scalars.hpp"

namespace furl::la::packed {
namespace {

template <Scalar T>
std::vector<Variant<T>> runnable_variants() {
  std::vector<Variant<T>> all;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) all = avx512_variants<T>();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    std::ranges::move(avx2_variants<T>(), std::back_inserter(all));
  }
#endif
  return all;
}

template <Scalar T>
std::optional<Kernels<T>> first_that_works() {
  for (const Variant<T>& variant : variants<T>()) {
    const Kernels<T> kernels = with_default_blocks(variant);
    if (passes_self_test(kernels)) return kernels;
    fmt::print(stderr, "furl: warning: the kernels {} fail their self-test, and are not used\n",
               variant.name);
  }
  return std::nullopt;
}

template <Scalar T>
std::optional<Kernels<T>>& choice() {
  static std::optional<Kernels<T>> kernels = first_that_works<T>();
  return kernels;
}

}  // namespace

template <Scalar T>
std::span<const Variant<T>> variants() {
  // Never destroyed, since a Context with static storage may outlive it.
  static const auto* const all = new std::vector(runnable_variants<T>());
  return *all;
}

template <Scalar T>
Kernels<T> with_default_blocks(const Variant<T>& variant) {
  const Index l2_bytes = std::max<Index>(sysconf(_SC_LEVEL2_CACHE_SIZE), 256 << 10);
  return {&variant, 512, l2_bytes / 2};
}

template <Scalar T>
const std::optional<Kernels<T>>& chosen() {
  return choice<T>();
}

template <Scalar T>
void choose(const std::optional<Kernels<T>>& kernels) {
  choice<T>() = kernels;
}

#define FURL_INSTANTIATE(T)                                   \
  template std::span<const Variant<T>> variants();            \
  template Kernels<T> with_default_blocks(const Variant<T>&); \
  template const std::optional<Kernels<T>>& chosen();         \
  template void choose(const std::optional<Kernels<T>>&);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la::packed
