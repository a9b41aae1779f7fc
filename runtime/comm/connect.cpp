// Chooses a context's network, in a build with MPI.
#include <cstdlib>

#include <furl/error.hpp>

#include "comm/mpi_network.hpp"
#include "core/launcher.hpp"

namespace furl::core {

std::unique_ptr<Network> connect(const std::optional<Communicator>& communicator) {
  // Starting MPI takes tenths of a second, which a process on its own can do without.
  if (!comm::mpi_is_initialised() && !was_launched()) return std::make_unique<SingleRank>();
  const comm::MpiUse mpi;
  std::unique_lock lock(comm::mpi_lock());
  MPI_Comm handle = communicator ? MPI_Comm_f2c(communicator->fortran_handle) : MPI_COMM_WORLD;
  if (handle == MPI_COMM_NULL) throw Error("a context cannot be made on MPI_COMM_NULL");
  int is_inter = 0;
  comm::check(MPI_Comm_test_inter(handle, &is_inter), "MPI_Comm_test_inter");
  if (is_inter != 0) throw Error("a context cannot be made on an intercommunicator");
  int ranks = 0;
  comm::check(MPI_Comm_size(handle, &ranks), "MPI_Comm_size");
  lock.unlock();
  if (ranks == 1) return std::make_unique<SingleRank>();
  comm::count_unmade_contexts(1);
  return std::make_unique<comm::MpiNetwork>(handle);
}

// Without the lock, whose holder may be waiting for the caller. Exiting would do under mpirun, but
// srun would leave the others waiting.
void abort_job() noexcept {
  if (comm::mpi_is_initialised() && !comm::mpi_is_finalised()) MPI_Abort(MPI_COMM_WORLD, 1);
  std::_Exit(1);
}

}  // namespace furl::core
