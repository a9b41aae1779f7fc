// What furl-bench measures.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <furl/tile.hpp>

namespace furl::bench {

struct Row {
  std::string work;
  std::string who;
  double value = 0;
  std::string unit;
  std::optional<double> spread{};
  std::optional<double> furl_speedup{};  ///< This row's time over Furl's.
};

struct Plan {
  std::string self;                ///< This program, quoted for the shell.
  std::string mpirun;              ///< Empty in a build without MPI.
  std::string parsec;              ///< Empty if not given.
  std::vector<std::string> peers;  ///< Programs that factor in one process.
  bool has_scalapack = false;
  bool is_quick = false;
  int runs = 0;
  std::function<void(const Row&)> report;
};

void measure_tasks(const Plan& plan);
/// potrf, getrf or geqrf.
void measure_factorisation(const Plan& plan, const std::string& routine);
void measure_mixed(const Plan& plan);
void measure_hierarchy(const Plan& plan);
void measure_memory(const Plan& plan);
void measure_scale(const Plan& plan);

}  // namespace furl::bench
