// What MPI can do without any runtime.
#include <mpi.h>

#include <stdexcept>

#include "probes.hpp"

namespace furl::bench {
namespace {

// Returns whether every hop added its one.
bool hand_to_and_fro(int rank, Index hops) {
  double value = 0;
  for (Index hop = 0; hop < hops; ++hop) {
    if (hop % 2 == rank) {
      value += 1;
      MPI_Send(&value, 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD);
    } else {
      MPI_Recv(&value, 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
  }
  return value == static_cast<double>(hops);
}

}  // namespace

Figures bare_messages(Index hops, int repeats) {
  MPI_Init(nullptr, nullptr);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (ranks != 2) throw std::runtime_error("bare messages need 2 ranks");
  const double seconds = warm_median_of(repeats, [&] {
    MPI_Barrier(MPI_COMM_WORLD);
    return seconds_of([&] {
      if (!hand_to_and_fro(rank, hops)) throw std::runtime_error("MPI lost a message");
    });
  });
  MPI_Finalize();
  return rank == 0 ? Figures{{"seconds", seconds}} : Figures{};
}

}  // namespace furl::bench
