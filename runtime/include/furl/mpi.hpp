// For programs that use MPI themselves: a context on their own communicator, and messages that are
// ordered with inserted tasks.
#pragma once

#include <mpi.h>

#include <complex>
#include <type_traits>

#include <furl/context.hpp>
#include <furl/insert.hpp>

namespace furl {

/// As in `furl::Context context(furl::communicator(comm))`. Furl works on a duplicate.
inline Communicator communicator(MPI_Comm comm) { return {MPI_Comm_c2f(comm)}; }

namespace detail {

template <typename T>
MPI_Datatype datatype_of() {
  if (std::is_same_v<T, float>) return MPI_FLOAT;
  if (std::is_same_v<T, double>) return MPI_DOUBLE;
  if (std::is_same_v<T, std::complex<float>>) return MPI_C_FLOAT_COMPLEX;
  if (std::is_same_v<T, std::complex<double>>) return MPI_C_DOUBLE_COMPLEX;
  if (std::is_same_v<T, int>) return MPI_INT;
  if (std::is_same_v<T, long>) return MPI_LONG;
  if (std::is_same_v<T, long long>) return MPI_LONG_LONG;
  if (std::is_same_v<T, unsigned>) return MPI_UNSIGNED;
  if (std::is_same_v<T, unsigned long>) return MPI_UNSIGNED_LONG;
  return MPI_BYTE;
}

template <typename T, Mode M>
Request start_message(Inserter& tasks, const Use<T, M>& use, int rank, int tag, MPI_Comm comm) {
  if (rank == MPI_PROC_NULL) return {};
  MPI_Datatype entry = datatype_of<std::remove_const_t<T>>();
  return tasks.start_message(use.argument(), {MPI_Comm_c2f(comm), MPI_Type_c2f(entry), rank, tag});
}

}  // namespace detail

// Each is an ordinary MPI message with the entries of one of this rank's tiles, column by column.
// Its other end may be a plain MPI call.

/// Sends the value that the tasks so far give the tile.
template <typename T>
Request start_send(Inserter& tasks, const TileRef<T>& tile, int rank, int tag, MPI_Comm comm) {
  return detail::start_message(tasks, read(tile), rank, tag, comm);
}

/// Later tasks see the message in the tile, which it must fill exactly.
template <typename T>
Request start_receive(Inserter& tasks, const TileRef<T>& tile, int rank, int tag, MPI_Comm comm) {
  return detail::start_message(tasks, write(tile), rank, tag, comm);
}

template <typename T>
void send(Inserter& tasks, const TileRef<T>& tile, int rank, int tag, MPI_Comm comm) {
  start_send(tasks, tile, rank, tag, comm).wait();
}

template <typename T>
void receive(Inserter& tasks, const TileRef<T>& tile, int rank, int tag, MPI_Comm comm) {
  start_receive(tasks, tile, rank, tag, comm).wait();
}

}  // namespace furl
