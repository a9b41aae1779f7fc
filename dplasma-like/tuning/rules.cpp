#include "tuning/rules.hpp"

#include <cmath>

#include "kernels/scalars.hpp"
#include "tuning/in_use.hpp"

namespace furl::la::tuning {
namespace {

// The only case in which a profile's look-ahead was measured.
bool is_one_rank_of_cores(const Context& context) {
  return context.ranks() == 1 && context.gpus() == 0;
}

}  // namespace

// Each panel that is under way holds a packed copy, so there are no more than hide the wait.
Index cholesky_lookahead(const Context& context) {
  if (!is_one_rank_of_cores(context)) return 2;
  return in_use().profile.cholesky_lookahead.value_or(context.threads() <= 4 ? 1 : 2);
}

Index lu_lookahead(const Context& context) {
  return is_one_rank_of_cores(context) ? in_use().profile.lu_lookahead.value_or(1) : 1;
}

// The block is the inner dimension of an update's products, but it also adds a share of
// block / (4 tile) to their flops.
template <Scalar T>
Index qr_inner_block(Index tile) {
  constexpr Index multiple = 4;
  const double usual = tile < 96 ? 24 : tile < 480 ? 48 : 96;
  const double scale = in_use().profile.of<T>().qr_block.for_tile(static_cast<double>(tile));
  return std::llround(usual * scale / multiple) * multiple;
}

#define FURL_INSTANTIATE(T) template Index qr_inner_block<T>(Index);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la::tuning
