// The designs for 32 registers of 64 bytes.
#define FURL_ISA "avx512f"
#define FURL_VECTOR_BYTES 64
#include "kernels/packed/generator.hpp"

namespace furl::la::packed {

template <Scalar T>
std::vector<Variant<T>> avx512_variants() {
  const std::string isa = "avx512";
  return {generate<T, Design{3, 8, 4, 0}>(isa), generate<T, Design{3, 8, 4, 4}>(isa),
          generate<T, Design{3, 8, 2, 0}>(isa), generate<T, Design{2, 8, 4, 0}>(isa),
          generate<T, Design{3, 6, 4, 0}>(isa)};
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): T is a type
#define FURL_INSTANTIATE(T) template std::vector<Variant<T>> avx512_variants();
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la::packed
