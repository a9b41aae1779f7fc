// DPLASMA, through the testers that are built with it.
#pragma once

#include <filesystem>

#include "probes.hpp"

namespace furl::bench {

/// That of potrf, getrf or geqrf.
std::filesystem::path dplasma_tester(const std::filesystem::path& folder,
                                     const std::string& routine);

/// `seconds`, with making and destroying the graph. An `inner_block` of 0 is the tester's default.
Figures dplasma_factor(const std::filesystem::path& folder, const Trial& trial, Index inner_block);

/// Throws unless the tester passes its own check, which takes many times as long as the routine.
void check_dplasma(const std::filesystem::path& folder, const Trial& trial, Index inner_block);

}  // namespace furl::bench
