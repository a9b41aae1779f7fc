// Furl and its peers as contestants on a dense matrix.
#pragma once

#include "search.hpp"
#include "suites.hpp"

namespace furl::bench {

/// The functions that take `tiles` search for the peer's best setting first.
class Solvers {
 public:
  Solvers(const Plan& plan, std::string routine, Index n)
      : plan_(plan), routine_(std::move(routine)), n_(n) {}

  /// With its default grid, and for a `tile` of 0 its default tile.
  [[nodiscard]] Contestant furl(int ranks = 1, Index tile = 0) const;
  /// `probe` is the name and first arguments of one of Furl's.
  [[nodiscard]] Contestant furl_probe(const std::string& probe, Index tile) const;
  [[nodiscard]] Contestant tuned_furl(const std::vector<Index>& tiles) const;

  [[nodiscard]] Contestant openblas() const;
  [[nodiscard]] Contestant mkl() const;
  [[nodiscard]] Contestant dplasma(const std::vector<Index>& tiles) const;
  [[nodiscard]] Contestant starpu(const std::vector<Index>& tiles) const;
  [[nodiscard]] Contestant scalapack(const std::vector<Index>& tiles) const;
  [[nodiscard]] Contestant fma_limit() const;

 private:
  using Command = std::function<std::string(Index order, Tuning tuning)>;

  [[nodiscard]] double flops(Index order) const;
  [[nodiscard]] int repeats(Index order) const;
  [[nodiscard]] std::string arguments(Index order, Index tile, int grid_rows = 0) const;
  [[nodiscard]] Tuning search(const std::vector<Index>& tiles, const std::vector<int>& variants,
                              const Command& command) const;

  const Plan& plan_;
  std::string routine_;
  Index n_;
};

}  // namespace furl::bench
