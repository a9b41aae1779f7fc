// Brings the ranks together for a new context, and notices those that will never come.
#pragma once

#include <mpi.h>

#include <functional>

namespace furl::comm {

/// Returns once its argument, which is called under mpi_lock(), has said true.
using PollUntil = std::function<void(const std::function<bool()>&)>;

/// A duplicate of `comm`. Collective. From the second context on MPI_COMM_WORLD on, it throws if
/// a rank has come to MPI_Finalize instead. Before that there is no way to be told.
MPI_Comm gather_for_context(MPI_Comm comm, const PollUntil& poll_until);

/// For MPI_Finalize: tells the ranks that want another context that we are gone, until none does.
void answer_last_roll_calls();

}  // namespace furl::comm
