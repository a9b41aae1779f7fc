#include "solvers.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "peers/dplasma.hpp"

namespace furl::bench {

// The leading terms of LAPACK Working Note 41.
double Solvers::flops(Index order) const {
  const double thirds = routine_ == "potrf" ? 1 : routine_.starts_with("geqrf") ? 4 : 2;
  return thirds / 3 * std::pow(order, 3);
}

// The same for all. Where one run takes most of a second, warming up no longer shows.
int Solvers::repeats(Index order) const {
  if (plan_.is_quick) return 2;
  return order > 3500 ? 1 : static_cast<int>(std::clamp(1e10 / flops(order), 3.0, 25.0));
}

std::string Solvers::arguments(Index order, Index tile, int grid_rows) const {
  return fmt::format("{} {} {} {} {}", routine_, order, tile, grid_rows, repeats(order));
}

Tuning Solvers::search(const std::vector<Index>& tiles, const std::vector<int>& variants,
                       const Command& command) const {
  if (plan_.is_quick) return {tiles.back(), variants.front()};
  return best_tuning(n_, tiles, variants,
                     [&](Index order, Tuning tuning) { return time_of(command(order, tuning)); });
}

Contestant Solvers::furl(int ranks, Index tile) const {
  return {"Furl", "", plan_.probe(ranks) + " furl-factor " + arguments(n_, tile), flops(n_)};
}

Contestant Solvers::furl_probe(const std::string& probe, Index tile) const {
  return {"Furl", "", fmt::format("{} {} {}", plan_.probe(), probe, arguments(n_, tile)),
          flops(n_)};
}

Contestant Solvers::tuned_furl(const std::vector<Index>& tiles) const {
  const Command command = [&](Index order, Tuning tuning) {
    return Solvers(plan_, routine_, order).furl(1, tuning.tile).command;
  };
  return furl(1, search(tiles, {0}, command).tile);
}

Contestant Solvers::openblas() const {
  return {"OpenBLAS", "",
          fmt::format("{} lapack-factor {} {} {}", plan_.probe(), routine_, n_, repeats(n_)),
          flops(n_)};
}

Contestant Solvers::mkl() const {
  return {"MKL", "",
          fmt::format("OPENBLAS_NUM_THREADS=1 OMP_PROC_BIND=true {} mkl-factor {} {} {} {}",
                      plan_.probe(), plan_.path_of("MKL"), routine_, n_, repeats(n_)),
          flops(n_)};
}

// The variant is the number of inner blocks in a tile, which only QR has.
Contestant Solvers::dplasma(const std::vector<Index>& tiles) const {
  const auto inner_block = [](Tuning tuning) {
    return tuning.variant == 0 ? 0 : tuning.tile / tuning.variant;
  };
  const Command command = [&](Index order, Tuning tuning) {
    return fmt::format("OPENBLAS_NUM_THREADS=1 {} dplasma-factor {} {} {}", plan_.probe(),
                       plan_.path_of("DPLASMA"), inner_block(tuning),
                       arguments(order, tuning.tile));
  };
  const Tuning best =
      search(tiles, routine_ == "geqrf" ? std::vector{4, 8} : std::vector{0}, command);
  check_dplasma(plan_.peers.at("DPLASMA"), {routine_, std::min<Index>(n_, 2000), best.tile, 1, 1},
                inner_block(best));
  const std::string inner = best.variant == 0 ? "" : fmt::format(", inner {}", inner_block(best));
  return {"DPLASMA", fmt::format("tile {}{}", best.tile, inner), command(n_, best), flops(n_)};
}

Contestant Solvers::starpu(const std::vector<Index>& tiles) const {
  const std::array schedulers{"lws", "prio"};
  const Command command = [&](Index order, Tuning tuning) {
    return fmt::format("OPENBLAS_NUM_THREADS=1 STARPU_SILENT=1 STARPU_SCHED={} {} factor {}",
                       schedulers[tuning.variant], plan_.path_of("StarPU"),
                       arguments(order, tuning.tile));
  };
  const Tuning best = search(tiles, {0, 1}, command);
  return {"StarPU", fmt::format("tile {}, {}", best.tile, schedulers[best.variant]),
          command(n_, best), flops(n_)};
}

// The variant is the number of rows in the grid.
Contestant Solvers::scalapack(const std::vector<Index>& tiles) const {
  const Command command = [&](Index order, Tuning tuning) {
    return fmt::format("OPENBLAS_NUM_THREADS=1 {} scalapack-factor {}", plan_.probe(2),
                       arguments(order, tuning.tile, tuning.variant));
  };
  const Tuning best = search(tiles, {1, 2}, command);
  return {"ScaLAPACK",
          fmt::format("tile {}, grid {}x{}", best.tile, best.variant, 2 / best.variant),
          command(n_, best), flops(n_)};
}

Contestant Solvers::fma_limit() const {
  const auto work = static_cast<Index>(plan_.is_quick ? 1e8 : std::clamp(flops(n_), 1e10, 6e10));
  return {"FMA limit", "", fmt::format("OPENBLAS_NUM_THREADS=1 {} fma {}", plan_.probe(), work),
          static_cast<double>(work)};
}

}  // namespace furl::bench
