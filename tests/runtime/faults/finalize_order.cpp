// On 3 ranks, which meet Furl at different times, beside a library that cleans up collectively in
// MPI_Finalize. A wrong order there hangs.
#include <mpi.h>

#include <optional>

#include <furl/furl.hpp>
#include <furl/mpi.hpp>

namespace {

bool has_cleaned_up = false;

void start_library() {
  const auto clean_up = [](MPI_Comm /*comm*/, int /*key*/, void* /*value*/, void* /*state*/) {
    has_cleaned_up = true;
    return MPI_Barrier(MPI_COMM_WORLD);
  };
  int key = MPI_KEYVAL_INVALID;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, clean_up, &key, nullptr);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
}

}  // namespace

int main() {
  int level = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm pair = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank < 2 ? 0 : MPI_UNDEFINED, rank, &pair);
  const furl::Settings small{.threads = 1, .gpus = 0};

  std::optional<furl::Context> of_pair;
  if (rank < 2) of_pair.emplace(furl::communicator(pair), small);
  start_library();
  furl::Context(small).barrier();
  if (rank == 0) of_pair.reset();
  MPI_Finalize();
  return has_cleaned_up ? 0 : 1;
}
