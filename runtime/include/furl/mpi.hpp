// For programs that run Furl on a communicator of their own.
#pragma once

#include <mpi.h>

#include <furl/context.hpp>

namespace furl {

/// As in `furl::Context context(furl::communicator(comm))`. Furl works on a duplicate.
inline Communicator communicator(MPI_Comm comm) { return {MPI_Comm_c2f(comm)}; }

}  // namespace furl
