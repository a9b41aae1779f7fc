// Which kernels the library uses on this machine.
#pragma once

#include <optional>
#include <string_view>

#include "kernels/packed/variant.hpp"

namespace furl::la::tuning {
struct KernelChoice;
}

namespace furl::la::packed {

/// A variant, and the blocks of a product that it works through while they are in the caches.
template <Scalar T>
struct Kernels {
  const Variant<T>* variant;
  Index most_depth;
  Index block_bytes;  ///< Of the first factor.

  const Variant<T>* operator->() const { return variant; }
};

/// With the blocks that suit this processor's caches.
template <Scalar T>
Kernels<T> with_default_blocks(const Variant<T>& variant);

/// Whether a product and a solve of small integers come out exactly.
template <Scalar T>
bool passes_self_test(const Kernels<T>& kernels);

/// The variant of that name, or else the first whose name begins with it and a dash, or else null.
template <Scalar T>
const Variant<T>* find_variant(std::string_view name);

/// Those that a profile asks for, if they pass their self-test, and otherwise the defaults.
template <Scalar T>
std::optional<Kernels<T>> kernels_for(const tuning::KernelChoice& wanted);

/// None, if the vendor's BLAS is to be used. At first they are those of tuning::in_use().
template <Scalar T>
const std::optional<Kernels<T>>& chosen();

/// Only while no graph runs.
template <Scalar T>
void choose(const std::optional<Kernels<T>>& kernels);

}  // namespace furl::la::packed
