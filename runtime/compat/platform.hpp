// What differs with and without MPI, besides the datatype functions of parsec.h that each of
// with_mpi.cpp and without_mpi.cpp defines.
#pragma once

#include <parsec.h>

#include <furl/context.hpp>

#include "compat/layout.hpp"

namespace furl::compat {

Layout layout_of(parsec_datatype_t type);

Communicator communicator_of(intptr_t handle);

/// A collection that calloc() made has 0, which need not be MPI_DATATYPE_NULL.
inline bool is_null(parsec_datatype_t type) {
  return type == PARSEC_DATATYPE_NULL || type == parsec_datatype_t{};
}

// A handle is a pointer or an integer, as the MPI library pleases; only C's cast takes both.
// NOLINTBEGIN(performance-no-int-to-ptr)
inline Index number_of(parsec_datatype_t type) { return is_null(type) ? 0 : (Index)type; }
inline parsec_datatype_t datatype_of(Index number) { return (parsec_datatype_t)number; }
// NOLINTEND(performance-no-int-to-ptr)

}  // namespace furl::compat
