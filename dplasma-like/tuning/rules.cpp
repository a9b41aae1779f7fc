#include "tuning/rules.hpp"

#include "kernels/scalars.hpp"

namespace furl::la::tuning {

// Each panel that is under way holds a packed copy, so there are no more than hide the wait.
Index cholesky_lookahead(const Context& context) {
  return context.ranks() == 1 && context.gpus() == 0 && context.threads() <= 4 ? 1 : 2;
}

Index lu_lookahead(const Context& /*context*/) { return 1; }

// The block is the inner dimension of an update's products, but it also adds a share of
// block / (4 tile) to their flops.
template <Scalar T>
Index qr_inner_block(Index tile) {
  return tile < 96 ? 24 : tile < 480 ? 48 : 96;
}

#define FURL_INSTANTIATE(T) template Index qr_inner_block<T>(Index);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la::tuning
