// What furl-bench measures.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "report.hpp"

namespace furl::bench {

struct Plan {
  std::string self;                          ///< This program, quoted for the shell.
  std::string drop_in;                       ///< libfurl_scalapack, likewise.
  std::string mpirun;                        ///< Empty in a build without MPI.
  std::map<std::string, std::string> peers;  ///< As in Roster::present.
  std::optional<Index> order;                ///< In place of each suite's own.
  bool is_quick = false;
  int runs = 0;
  std::function<void(const Group&)> report;

  [[nodiscard]] bool has(const std::string& peer) const { return peers.contains(peer); }
  [[nodiscard]] std::string path_of(const std::string& peer) const {
    return shell_word(peers.at(peer));
  }
  /// The start of the command for a probe.
  [[nodiscard]] std::string probe(int ranks = 1) const {
    return (ranks == 1 ? "" : mpirun + " -np " + std::to_string(ranks) + " ") + self + " probe";
  }
  [[nodiscard]] Index order_or(Index usual) const { return order.value_or(is_quick ? 400 : usual); }
};

void measure_tasks(const Plan& plan);
void measure_bodies(const Plan& plan);
void measure_metg(const Plan& plan);
void measure_hops(const Plan& plan);
void measure_insertion(const Plan& plan);
void measure_discovery(const Plan& plan);

/// potrf, getrf or geqrf.
void measure_in_one_process(const Plan& plan, const std::string& routine);
void measure_on_two_ranks(const Plan& plan, const std::string& routine);
void measure_drop_in(const Plan& plan);
void measure_small_tiles(const Plan& plan);
void measure_loops(const Plan& plan);
void measure_mixed(const Plan& plan);
void measure_hierarchy(const Plan& plan);

void measure_growth(const Plan& plan);
void measure_memory(const Plan& plan);
void measure_scale(const Plan& plan);

}  // namespace furl::bench
