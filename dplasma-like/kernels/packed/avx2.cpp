// The designs for 16 registers of 32 bytes.
#define FURL_ISA "avx2,fma"
#define FURL_VECTOR_BYTES 32
#include "kernels/packed/generator.hpp"

namespace furl::la::packed {

template <Scalar T>
std::vector<Variant<T>> avx2_variants() {
  const std::string isa = "avx2";
  return {generate<T, Design{3, 4, 4, 0}>(isa), generate<T, Design{3, 4, 4, 8}>(isa),
          generate<T, Design{3, 4, 2, 0}>(isa), generate<T, Design{2, 4, 4, 0}>(isa)};
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): T is a type
#define FURL_INSTANTIATE(T) template std::vector<Variant<T>> avx2_variants();
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la::packed
