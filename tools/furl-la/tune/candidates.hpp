// The values that `furl-la tune` tries. Each list varies one parameter of `best`, and begins with
// `best` itself. No two in a list have the same effect on the problem that is timed.
#pragma once

#include <string>
#include <vector>

#include "tune/workloads.hpp"

namespace furl::la::tool {

struct Candidate {
  std::string label;
  tuning::Profile profile;
};

using Candidates = std::vector<Candidate>;

/// Whether `profile` says anything that bears on `work`.
bool changes(const tuning::Profile& profile, const Factorisation& work, bool on_gpus);

/// Every variant that this processor can run, and the vendor's BLAS.
Candidates kernel_candidates(const tuning::Profile& best, char precision);
Candidates block_candidates(const tuning::Profile& best, char precision);

/// Whether the kernels that `profile` names pass their self-test.
bool passes_self_test(const tuning::Profile& profile, char precision);

/// These ask `bench` what the library makes of each.
Candidates tile_candidates(const tuning::Profile& best, const Factorisation& work, Bench& bench,
                           bool on_gpus);
Candidates qr_block_candidates(const tuning::Profile& best, const Factorisation& work,
                               Bench& bench);
Candidates lookahead_candidates(const tuning::Profile& best, Family family, Bench& bench);

Candidates inner_tile_candidates(const tuning::Profile& best, Index tile);
Candidates stream_candidates(const tuning::Profile& best);

}  // namespace furl::la::tool
