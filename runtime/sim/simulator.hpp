// What a context has in place of workers, GPUs and a network when it simulates.
#pragma once

#include <memory>

#include <furl/detail/graph.hpp>

#include "core/configuration.hpp"
#include "core/network.hpp"

namespace furl::sim {

// Only furl-sim sets these, for the program that it runs: to have the report as JSON, and for
// another number of nodes.
inline constexpr const char* json_variable = "FURL_SIMULATE_JSON";
inline constexpr const char* nodes_variable = "FURL_SIMULATE_NODES";

/// Any thread may call it.
class Simulator {
 public:
  /// Throws if the machine's file, the scheduler or the trace's file will not do.
  Simulator(const core::Configuration& configuration, int own_cores);
  /// Prints the report on the standard output, and writes the trace.
  ~Simulator();

  // Of one node.
  [[nodiscard]] int cores() const;
  [[nodiscard]] int gpus() const;
  /// It has this process as rank 0, and the other ranks agree with it in everything.
  [[nodiscard]] std::unique_ptr<core::Network> pretended_network() const;

  /// Returns when the graph has ended in virtual time.
  void run(Context& context, const detail::Graph& graph, Index priority);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace furl::sim
