#include "kernels/packed/choice.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "kernels/scalars.hpp"
#include "tuning/in_use.hpp"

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
bool works(const Kernels<T>& kernels) {
  if (passes_self_test(kernels)) return true;
  fmt::print(stderr, "furl: warning: the kernels {} fail their self-test, and are not used\n",
             kernels->name);
  return false;
}

template <Scalar T>
std::optional<Kernels<T>>& choice() {
  static std::optional<Kernels<T>> kernels =
      kernels_for<T>(tuning::in_use().profile.of<T>().kernels);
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
const Variant<T>* find_variant(std::string_view name) {
  const Variant<T>* first = nullptr;
  for (const Variant<T>& variant : variants<T>()) {
    if (variant.name == name) return &variant;
    if (first == nullptr && variant.name.starts_with(std::string(name) + "-")) first = &variant;
  }
  return first;
}

template <Scalar T>
std::optional<Kernels<T>> kernels_for(const tuning::KernelChoice& wanted) {
  if (wanted.name == tuning::vendor_kernels || variants<T>().empty()) return std::nullopt;
  const Variant<T>* const named = wanted.name ? find_variant<T>(*wanted.name) : &variants<T>()[0];
  if (named != nullptr) {
    Kernels<T> kernels = with_default_blocks(*named);
    kernels.most_depth = wanted.most_depth.value_or(kernels.most_depth);
    kernels.block_bytes = wanted.block_bytes.value_or(kernels.block_bytes);
    if (works(kernels)) return kernels;
  }
  for (const Variant<T>& variant : variants<T>()) {
    const Kernels<T> kernels = with_default_blocks(variant);
    if (&variant != named && works(kernels)) return kernels;
  }
  return std::nullopt;
}

template <Scalar T>
const std::optional<Kernels<T>>& chosen() {
  return choice<T>();
}

template <Scalar T>
void choose(const std::optional<Kernels<T>>& kernels) {
  choice<T>() = kernels;
}

#define FURL_INSTANTIATE(T)                                                    \
  template std::span<const Variant<T>> variants();                             \
  template Kernels<T> with_default_blocks(const Variant<T>&);                  \
  template const Variant<T>* find_variant(std::string_view);                   \
  template std::optional<Kernels<T>> kernels_for(const tuning::KernelChoice&); \
  template const std::optional<Kernels<T>>& chosen();                          \
  template void choose(const std::optional<Kernels<T>>&);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la::packed
