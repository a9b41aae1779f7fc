#include "tuning/tiles.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "algorithms/arguments.hpp"
#include "kernels/packed/choice.hpp"
#include "kernels/scalars.hpp"
#include "tuning/in_use.hpp"

namespace furl::la::tuning {
namespace {

// On cores, a tile is its family's factor times sqrt(order / sqrt(workers)): larger tiles run the
// kernels faster, and smaller ones keep more workers busy.
struct Factors {
  double usual;
  // Each update also works on the tile that holds R, which counts for less beside a large one.
  // Across ranks that is outweighed by the memory for received panels.
  double qr_on_one_rank;
  // One rank gathers and factors a whole panel, while it holds the one before.
  double lu_across_ranks;
  // QR's own factor raises a tile no further, since its packed copies take twice the memory.
  double most_qr_raise;
};

// From two workers: Furl's kernels at orders 500 to 8,000, and OpenBLAS's, which pack a tile for
// every product and so need larger ones, at 8,000.
constexpr Factors own_factors{
    .usual = 4, .qr_on_one_rank = 5.3, .lu_across_ranks = 3, .most_qr_raise = 288};
constexpr Factors vendor_factors{
    .usual = 5.1, .qr_on_one_rank = 6, .lu_across_ranks = 3, .most_qr_raise = 512};
constexpr Index vendor_multiple = 32;
constexpr double least_tile = 64;
constexpr Index most_tile = 512;
// A smaller matrix needs the tasks more than it needs fast kernels.
constexpr double least_qr_raise = 110;
// Packed copies take memory in proportion to the tile, so a near tie goes to the smaller multiple.
constexpr double rounds_up_from = 0.6;

// As large as leaves a GPU eight tiles a side, so that it has updates to run beside a panel. On an
// H100, 2048 beat 1024 for Cholesky and LU, and tile QR took twice as long with it.
constexpr double gpu_tiles_a_side = 8;
constexpr Index gpu_multiple = 256;
constexpr double least_gpu_tile = 512;
constexpr double most_gpu_tile = 2048;
constexpr double most_gpu_tile_for_qr = 1024;

double side_for(const Factors& factors, Family family, int ranks, double root) {
  const double for_qr = std::min(factors.qr_on_one_rank * root, factors.most_qr_raise);
  if (family == Family::qr && ranks == 1 && for_qr >= least_qr_raise) {
    return std::max(factors.usual * root, for_qr);
  }
  const bool is_lu = family == Family::lu || family == Family::mixed;
  return (is_lu && ranks > 1 ? factors.lu_across_ranks : factors.usual) * root;
}

// Whole bands, and two at least, unless they are so high that this would move the tile far.
Index multiple_for(std::optional<KernelRows> kernels, double ideal) {
  if (!kernels) return vendor_multiple;
  return ideal >= 1.5 * static_cast<double>(kernels->band) ? kernels->band : kernels->vector;
}

Correction correction_of(const PrecisionChoices& choices, Family family) {
  if (family == Family::cholesky) return choices.cholesky_tile;
  if (family == Family::qr) return choices.qr_tile;
  return family == Family::lu || family == Family::mixed ? choices.lu_tile : Correction{};
}

template <Scalar T>
Index tile_of_this_rank(Family family, Index order, const Machine& machine) {
  const Profile& profile = in_use().profile;
  if (machine.gpus > 0) return tile_for_gpus(family, order, machine, profile.gpu_tile);
  std::optional<KernelRows> rows;
  if (const auto& own = packed::chosen<T>()) rows = {(*own)->band_rows, (*own)->lanes};
  return tile_for_cores(family, order, machine, rows, correction_of(profile.of<T>(), family));
}

Machine machine_of(Context& context) {
  std::array<Index, 2> sums{context.threads(), context.gpus()};
  context.all_reduce(sums, Reduction::sum);
  return {.ranks = context.ranks(), .workers = sums[0], .gpus = sums[1]};
}

}  // namespace

Index tile_for_cores(Family family, Index order, const Machine& machine,
                     std::optional<KernelRows> kernels, const Correction& correction) {
  const Factors& factors = kernels ? own_factors : vendor_factors;
  const double share = static_cast<double>(order) / std::sqrt(machine.workers);
  const double usual =
      std::max(side_for(factors, family, machine.ranks, std::sqrt(share)), least_tile);
  const double ideal = std::max(usual * correction.for_tile(usual), least_tile);
  const Index multiple = multiple_for(kernels, ideal);
  const auto count = static_cast<Index>(ideal / static_cast<double>(multiple) + 1 - rounds_up_from);
  return std::clamp<Index>(count, 2, most_tile / multiple) * multiple;
}

Index tile_for_gpus(Family family, Index order, const Machine& machine,
                    const Correction& correction) {
  const double ideal = static_cast<double>(order) / (gpu_tiles_a_side * std::sqrt(machine.gpus));
  const double usual = std::clamp(ideal, least_gpu_tile,
                                  family == Family::qr ? most_gpu_tile_for_qr : most_gpu_tile);
  const double scaled = usual * correction.for_tile(usual);
  return std::max<Index>(std::llround(scaled / gpu_multiple), 1) * gpu_multiple;
}

}  // namespace furl::la::tuning

namespace furl::la {

template <Scalar T>
Index default_tile(Context& context, Family family, Index order) {
  const Call call{"default_tile", {{"family", family}, {"order", order}}};
  check_arguments(context, call, {}, {}, [&](const Require& require) {
    require.that(order >= 0, fmt::format("order must not be negative, but is {}", order));
  });
  const tuning::Machine machine = tuning::machine_of(context);
  // A mixed solver spends its time in single precision.
  using Single = std::conditional_t<is_real<T>, float, std::complex<float>>;
  std::array tile{family == Family::mixed
                      ? tuning::tile_of_this_rank<Single>(family, order, machine)
                      : tuning::tile_of_this_rank<T>(family, order, machine)};
  context.all_reduce(tile, Reduction::min);
  return tile[0];
}

#define FURL_INSTANTIATE(T) template Index default_tile<T>(Context&, Family, Index);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la
