// Lets several lanes make MPI collectives on one communicator.
#pragma once

#include <mpi.h>

#include "comm/mpi_library.hpp"
#include "core/lane.hpp"

namespace furl::comm {

/// All ranks must start those in the same order, so before each, rank 0 broadcasts whose it is.
/// Nobody waits long for the lane that is named: its ranks have met, and are all on their way.
/// A communicator for each lane would not do, since duplicating one is itself such a collective.
/// Every call needs mpi_lock().
class Turns {
 public:
  /// Once this is true, the lane must start one collective before it lets go of the lock.
  bool take(core::Lane lane, MPI_Comm comm) {
    if (!is_named_) {
      if (naming_ == MPI_REQUEST_NULL) {
        next_ = lane;
        check(MPI_Ibcast(&next_, sizeof(next_), MPI_BYTE, 0, comm, &naming_), "MPI_Ibcast");
      }
      if (!has_completed(naming_, "MPI_Ibcast")) return false;
    }
    is_named_ = next_ != lane;
    return next_ == lane;
  }

 private:
  core::Lane next_ = core::Lane::main;
  bool is_named_ = false;
  MPI_Request naming_ = MPI_REQUEST_NULL;
};

}  // namespace furl::comm
