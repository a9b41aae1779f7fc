// Programs that use MPI themselves. Each test initialises it, so each needs a process of its own.
#include <algorithm>
#include <atomic>

#include <furl/mpi.hpp>

#include "hoard.jdf.hpp"
#include "relay.jdf.hpp"
#include "runtime/support.hpp"

namespace {

const std::thread::id main_thread = std::this_thread::get_id();
std::atomic<int> highest_tag = 0;
std::atomic<Index> calls_from_other_threads = 0;

int start_mpi() {
  int granted = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &granted);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

void check_relay(Context& context, Index steps) {
  furl::Vector<long> values(context, Index{10'000} * context.ranks(), 10'000);
  context.run(relay_graph(values, steps, ignore));
  CHECK(values.gather()[0] == steps * (steps - 1) / 2);
}

MPI_Comm split_world(int colour) {
  MPI_Comm part = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, colour, 0, &part);
  return part;
}

}  // namespace

// MPI's profiling interface lets the tests see Furl's calls.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" int MPI_Isend(const void* data, int count, MPI_Datatype type, int rank, int tag,
                         MPI_Comm comm, MPI_Request* request) {
  highest_tag = std::max(highest_tag.load(), tag);
  if (std::this_thread::get_id() != main_thread) ++calls_from_other_threads;
  return PMPI_Isend(data, count, type, rank, tag, comm, request);
}

extern "C" int MPI_Test(MPI_Request* request, int* done, MPI_Status* status) {
  if (std::this_thread::get_id() != main_thread) ++calls_from_other_threads;
  return PMPI_Test(request, done, status);
}
// NOLINTEND(readability-identifier-naming)

TEST_CASE("after plain MPI_Init only the main thread calls MPI", "[.plain-init]") {
  MPI_Init(nullptr, nullptr);
  Context context;
  check_relay(context, 200);
  MPI_Barrier(MPI_COMM_WORLD);
  check_relay(context, 20);
  auto pending = context.async([&] {
    check_relay(context, 20);
    return sum_over_ranks(context, 1);
  });
  MPI_Barrier(MPI_COMM_WORLD);
  CHECK(pending.wait() == context.ranks());
  CHECK(calls_from_other_threads == 0);
  MPI_Finalize();  // Before the context goes, as programs do.
  CHECK_THROWS_WITH(context.barrier(), Contains("after MPI_Finalize"));
}

TEST_CASE("MPI_Finalize waits for an action that is under way", "[.early-finalize]") {
  start_mpi();
  Context context;
  auto pending = context.async([&] {
    std::this_thread::sleep_for(20ms);
    return sum_over_ranks(context, 1);
  });
  MPI_Finalize();
  CHECK(pending.wait() == context.ranks());
  CHECK_THROWS_WITH(context.async([] {}), Contains("after MPI_Finalize"));
}

TEST_CASE("only ranks 0 and 2 of three join", "[.some-ranks]") {
  const int rank = start_mpi();
  MPI_Comm part = split_world(rank == 1 ? MPI_UNDEFINED : 0);
  if (rank == 1) {
    CHECK_THROWS_WITH(Context(furl::communicator(part)), Contains("MPI_COMM_NULL"));
  } else {
    Context context(furl::communicator(part));
    CHECK(context.ranks() == 2);
    check_relay(context, 100);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}

TEST_CASE("two disjoint communicators run at once, beside the world", "[.two-communicators]") {
  const int rank = start_mpi();
  {
    Context half(furl::communicator(split_world(rank % 2)));
    Context world;
    furl::Vector<long> values(world, world.ranks());
    furl::Taskpool everywhere = world.start(relay_graph(values, 300, ignore));
    check_relay(half, rank % 2 == 0 ? 100 : 150);
    everywhere.wait();
    CHECK(values.gather()[0] == 300L * 299 / 2);
  }
  MPI_Finalize();
}

TEST_CASE("100,000 pending messages need no tag above 32,767", "[.many-pending]") {
  Context context;
  furl::Vector<long> values(context, context.ranks());
  context.run(hoard_graph(values, 100'000, 300));
  CHECK(values.gather().back() == 100'000L * 99'999);
  CHECK(highest_tag <= 32'767);
  if (context.rank() == 0) CHECK(highest_tag > 0);
}

TEST_CASE("a process on its own leaves MPI alone", "[.alone]") {
  Context context;
  check_relay(context, 10);
  int initialised = 0;
  MPI_Initialized(&initialised);
  CHECK(initialised == 0);
}
