// What mpirun or srun tells a process of itself, which can be asked without MPI.
#pragma once

#include <initializer_list>

#include "core/environment.hpp"

namespace furl::core {

/// Its rank in the whole job, as the launcher writes it.
inline std::optional<std::string_view> launched_rank() {
  for (const char* const name : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"}) {
    if (const auto rank = variable(name)) return rank;
  }
  return std::nullopt;
}

inline bool was_launched() {
  return variable("OMPI_COMM_WORLD_SIZE") || variable("PMIX_RANK") || variable("PMI_SIZE");
}

/// For what a job should say once. A process on its own is the first.
inline bool is_first_process() { return launched_rank().value_or("0") == "0"; }

}  // namespace furl::core
