#include "run_probe.hpp"

#include <limits>

#include "peers/dplasma.hpp"

namespace furl::bench {
namespace {

Discovery discovery_trial(Words& words) {
  Discovery trial{words.routine({"potrf", "geqrf"}), words.text("FORM"), words.number("TILES", 1),
                  words.number("SIDE", 1)};
  if (trial.form == "outside" || std::ranges::count(discovery_forms, trial.form) > 0) return trial;
  throw UsageError("there is no form '" + trial.form + "'");
}

}  // namespace

Figures run_probe(Words words) {
  const std::string name = words.text("the probe's name");
  if (name == "furl-shape") return furl_shape(words.shape_trial());
  if (name == "inserted-shape") return inserted_shape(words.shape_trial());
  if (name == "discovery") return discovery(discovery_trial(words));
  if (name == "furl-factor") {
    return furl_factor(words.trial(words.routine({"potrf", "getrf", "geqrf", "geqrf-panels"}), 0));
  }
  if (name == "furl-split-factor") {
    const int inner_tile = words.number("INNER_TILE", 1);
    return furl_split_factor(words.trial(words.routine(), 0), inner_tile);
  }
  if (name == "furl-solve")
    return furl_solve(words.trial(words.routine({"gesv", "gesv_mixed"}), 0));
  if (name == "lapack-factor" || name == "mkl-factor") {
    const std::string library = name == "mkl-factor" ? words.text("LIBRARY") : "";
    const std::string routine = words.routine();
    const int n = words.number("N", 1);
    return name == "mkl-factor" ? mkl_factor(library, routine, n, words.repeats())
                                : openblas_factor(routine, n, words.repeats());
  }
  if (name == "dplasma-factor") {
    const std::string folder = words.text("FOLDER");
    const int inner_block = words.number("INNER_BLOCK", 0);
    return dplasma_factor(folder, words.trial(words.routine(), 1), inner_block);
  }
  if (name == "pretended-rank") {
    const int tiles = words.number("TILES", 1);
    return pretended_rank(tiles, words.number("SIDE", 1));
  }
  if (name == "fma") {
    return fma_limit(words.large_number("FLOPS", 1, std::numeric_limits<Index>::max()));
  }
  if (name == "body-iteration") return body_iteration();
  if constexpr (HAS_LOOPS) {
    if (name == "derived-factor") return derived_factor(words.trial(words.routine({"potrf"}), 0));
  }
  if constexpr (HAS_MPI) {
    if (name == "bare-messages") {
      const int hops = words.number("HOPS", 1);
      return bare_messages(hops, words.repeats());
    }
  }
  if constexpr (HAS_SCALAPACK) {
    if (name == "scalapack-factor") return scalapack_factor(words.trial(words.routine(), 1));
  }
  throw UsageError("there is no probe '" + name + "'");
}

}  // namespace furl::bench
