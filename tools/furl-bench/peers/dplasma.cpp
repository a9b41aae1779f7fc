#include "dplasma.hpp"

#include <fmt/core.h>

#include <sstream>
#include <stdexcept>

#include "contest.hpp"

namespace furl::bench {
namespace {

// The testers start MPI even when they are alone. Open MPI then needs no daemon and no network.
constexpr const char* environment =
    "OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1 OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_pml=ob1 "
    "OMPI_MCA_btl=self";

std::string command_for(const std::filesystem::path& folder, const Trial& trial,
                        Index inner_block) {
  return fmt::format("{} {} -N {} -t {}{} --nruns {}", environment,
                     shell_word(dplasma_tester(folder, trial.routine)), trial.n, trial.tile,
                     inner_block > 0 ? fmt::format(" -i {}", inner_block) : "", trial.repeats);
}

// With its comments, which it writes to standard error. They are shown only after a failure.
std::string run_tester(const std::string& command) { return output_of(command + " 2>&1"); }

}  // namespace

std::filesystem::path dplasma_tester(const std::filesystem::path& folder,
                                     const std::string& routine) {
  return std::filesystem::absolute(folder) /
         ("testing_d" + (routine == "getrf" ? "getrf_1d" : routine));
}

Figures dplasma_factor(const std::filesystem::path& folder, const Trial& trial, Index inner_block) {
  const std::string command = command_for(folder, trial, inner_block);
  std::istringstream words(run_tester(command));
  std::vector<double> times;
  for (std::string word; words >> word;) {
    if (double seconds = 0; word == "ENQ&PROG&DEST" && words >> seconds) times.push_back(seconds);
  }
  if (std::ssize(times) != trial.repeats) {
    throw std::runtime_error(
        fmt::format("{} times, not {}, came from: {}", times.size(), trial.repeats, command));
  }
  return {{"seconds", warm_median(times)}};
}

void check_dplasma(const std::filesystem::path& folder, const Trial& trial, Index inner_block) {
  run_tester(command_for(folder, trial, inner_block) + " -x");
}

}  // namespace furl::bench
