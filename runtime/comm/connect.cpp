// Chooses a context's network, in a build with MPI.
#include <furl/error.hpp>

#include "comm/mpi_network.hpp"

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

}  // namespace furl::core
