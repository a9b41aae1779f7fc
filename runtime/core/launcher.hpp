// What mpirun or srun tells a process of itself, which can be asked without MPI.
#pragma once

#include <cstdlib>
#include <initializer_list>
#include <optional>
#include <string_view>

namespace furl::core {

inline std::optional<std::string_view> first_set(std::initializer_list<const char*> variables) {
  for (const char* const name : variables) {
    const char* const value = std::getenv(name);
    if (value != nullptr && *value != '\0') return value;
  }
  return std::nullopt;
}

/// Its rank in the whole job, as the launcher writes it.
inline std::optional<std::string_view> launched_rank() {
  return first_set({"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"});
}

inline bool was_launched() {
  return first_set({"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_SIZE"}).has_value();
}

/// For what a job should say once. A process on its own is the first.
inline bool is_first_process() { return launched_rank().value_or("0") == "0"; }

}  // namespace furl::core
