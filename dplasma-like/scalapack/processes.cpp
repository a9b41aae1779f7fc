#include "scalapack/processes.hpp"

#include <vector>

#include <furl/mpi.hpp>

#include "drop_in/entry.hpp"

namespace furl::scalapack {
namespace {

// The program's own ScaLAPACK, which need not be the one that Furl was built beside.
struct Blacs {
  template <typename Function>
  static Function* find(const char* name, const void* caller) {
    return reinterpret_cast<Function*>(drop_in::real_function(name, caller));
  }

  explicit Blacs(const void* caller)
      : gridinfo(find<void(int, int*, int*, int*, int*)>("Cblacs_gridinfo", caller)),
        get(find<void(int, int, int*)>("Cblacs_get", caller)),
        to_communicator(find<MPI_Comm(int)>("Cblacs2sys_handle", caller)) {
    int rank = 0;
    int is_initialised = 0;
    MPI_Initialized(&is_initialised);
    if (is_initialised != 0) MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank != 0) drop_in::print_no_counts();
  }

  void (*gridinfo)(int, int*, int*, int*, int*);
  void (*get)(int, int, int*);
  MPI_Comm (*to_communicator)(int);
};

const Blacs& blacs(const void* caller) {
  static const Blacs found(caller);
  return found;
}

// MPI_Finalize has each context take leave of the other ranks. Without it, they may never answer.
struct Known {
  std::vector<std::unique_ptr<Processes>> all;

  ~Known() {
    int is_finalised = 0;
    MPI_Finalized(&is_finalised);
    if (is_finalised != 0) return;
    for (std::unique_ptr<Processes>& processes : all) static_cast<void>(processes.release());
  }
};

bool is_grid(MPI_Comm comm, const GridPlace& place) {
  int size = 0;
  return comm != MPI_COMM_NULL && MPI_Comm_size(comm, &size) == MPI_SUCCESS &&
         size == place.rows * place.columns;
}

}  // namespace

GridPlace place_in(int blacs_context, const void* caller) {
  GridPlace place;
  blacs(caller).gridinfo(blacs_context, &place.rows, &place.columns, &place.row, &place.column);
  return place;
}

Processes* Processes::of(int blacs_context, const GridPlace& place, const void* caller) {
  constexpr int communicator_of_grid = 10;
  int handle = 0;
  blacs(caller).get(blacs_context, communicator_of_grid, &handle);
  MPI_Comm grid = blacs(caller).to_communicator(handle);
  if (!is_grid(grid, place)) return nullptr;
  static Known known;
  for (const std::unique_ptr<Processes>& processes : known.all) {
    int likeness = 0;
    MPI_Comm_compare(grid, processes->comm_, &likeness);
    if (likeness == MPI_CONGRUENT) return processes.get();
  }
  return known.all.emplace_back(std::make_unique<Processes>(grid)).get();
}

// Nobody could be told of a failure of MPI itself.
Processes::Processes(MPI_Comm grid) {
  MPI_Comm_dup(grid, &comm_);
  MPI_Comm_set_errhandler(comm_, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_rank(comm_, &rank_);
}

Context& Processes::context() {
  if (!context_) context_ = std::make_unique<Context>(communicator(comm_), la::tuned());
  return *context_;
}

void Processes::reduce(std::span<Index> values, MPI_Op operation) const {
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_INT64_T,
                operation, comm_);
}

}  // namespace furl::scalapack
