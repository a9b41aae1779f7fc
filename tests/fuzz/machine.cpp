#include "sim/machine.hpp"

#include <cmath>

#include <furl/error.hpp>

#include "target.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  const furl::sim::Machine machine = furl::sim::read_machine(file_with(data, size), 1);
  require(machine.cpu.workers > 0 && machine.nodes > 0, "a machine has no core");
  for (const auto& architecture : {machine.cpu, machine.gpu}) {
    for (const auto& [kernel, rates] : architecture.gflops) {
      require(std::isfinite(rates.at(300)) && rates.at(300) > 0, "a kernel has no rate");
    }
  }
  return 0;
} catch (const furl::Error&) {
  return 0;
}
