// Chooses a context's network, in a build without MPI.
#include <cstdlib>

#include <furl/error.hpp>

#include "core/launcher.hpp"
#include "core/messenger.hpp"
#include "core/network.hpp"

namespace furl::core {

std::unique_ptr<Network> connect(const std::optional<Communicator>& communicator) {
  // Each process would take itself for the only one, and do all the work.
  if (communicator || was_launched()) {
    throw Error("this Furl was built without MPI; run the program without a launcher");
  }
  return std::make_unique<SingleRank>();
}

void abort_job() noexcept { std::_Exit(1); }

std::unique_ptr<Messenger> make_messenger(Pool& /*pool*/,
                                          const std::function<void()>& /*while_waiting*/) {
  throw Error("this Furl was built without MPI");
}

}  // namespace furl::core
