// An MPI program that gives one phase to Furl. Each test initialises MPI, so each needs a process
// of its own.
#include <furl/mpi.hpp>

#include "runtime/support.hpp"

namespace {

using furl::read;
using furl::read_write;
using furl::Tile;

constexpr Index length = 30'000;  // Too long for MPI to send before it is received.

struct Ring {
  int rank = 0;
  int ranks = 0;

  Ring() {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  }
  [[nodiscard]] int next() const { return (rank + 1) % ranks; }
  [[nodiscard]] int previous() const { return (rank + ranks - 1) % ranks; }
};

// Two strided tiles, each of which becomes its neighbour's plus one in every round.
void pass_round(Context& context, const Ring& ring) {
  furl::TiledMatrix<double> tiles(context, {.rows = 2 * length,
                                            .columns = 2,
                                            .tile_rows = length,
                                            .tile_columns = 2,
                                            .layout = furl::Layout::lapack});
  tiles.fill([&](Index row, Index column) {
    return ring.rank * Index{1000} + row / length * 100 + column;
  });
  furl::Inserter tasks(context, 12);
  for (int round = 0; round < 3 * ring.ranks; ++round) {
    for (Index i = 0; i < 2; ++i) {
      // The first tile is ready later, and has the same tag.
      tasks.insert(
          "increment",
          [i](Tile<double> x) {
            if (i == 0) std::this_thread::sleep_for(2ms);
            ++x(length - 1, 1);
          },
          read_write(tiles(i, 0)));
      furl::start_send(tasks, tiles(i, 0), ring.next(), 5, MPI_COMM_WORLD);
      furl::start_receive(tasks, tiles(i, 0), ring.previous(), 5, MPI_COMM_WORLD);
    }
  }
  furl::receive(tasks, tiles(0, 0), MPI_PROC_NULL, 5, MPI_COMM_WORLD);
  tasks.wait();
  for (Index i = 0; i < 2; ++i) {
    CHECK(tiles.tile(i, 0)(0, 0) == ring.rank * Index{1000} + i * 100);
    CHECK(tiles.tile(i, 0)(length - 1, 1) ==
          ring.rank * Index{1000} + i * 100 + 1 + Index{3} * ring.ranks);
  }
}

void talk_to_plain_mpi(Context& context, const Ring& ring) {
  if (ring.rank == 1) {
    std::vector<int> values(length, 20);
    MPI_Send(values.data(), length, MPI_INT, 0, 1, MPI_COMM_WORLD);
    MPI_Recv(values.data(), length, MPI_INT, 0, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    CHECK(values.back() == 21);
    MPI_Send(values.data(), length, MPI_INT, 0, 3, MPI_COMM_WORLD);
    MPI_Send(values.data(), 3, MPI_INT, 0, 4, MPI_COMM_WORLD);
  }
  if (ring.rank != 0) return;
  furl::Vector<int> values(context, 2 * length, length);
  furl::Inserter tasks(context);
  const furl::Request last = furl::start_receive(tasks, values(1), 1, 3, MPI_COMM_WORLD);
  furl::receive(tasks, values(0), MPI_ANY_SOURCE, 1, MPI_COMM_WORLD);
  CHECK(!last.is_done());
  tasks.insert(
      "increment", [](Tile<int> x) { ++x[length - 1]; }, read_write(values(0)));
  furl::send(tasks, values(0), 1, 2, MPI_COMM_WORLD);
  CHECK(eventually([&] { return last.is_done(); }));
  CHECK((*tasks.acquire(read(values(1))))[length - 1] == 21);

  furl::start_receive(tasks, values(1), 1, 99, MPI_COMM_WORLD);  // It is never sent.
  CHECK_THROWS_WITH(furl::receive(tasks, values(0), 1, 4, MPI_COMM_WORLD),
                    Contains("from rank 1 with tag 4 has 3 entries, and its tile 30000"));
}

// As in MPI, receives match in the order of the calls, and any number may come before the sends.
void post_receives_first(Context& context, const Ring& ring) {
  constexpr int count = 50;
  furl::Vector<int> halo(context, count);
  furl::Vector<int> edge(context, count);
  edge.fill([](Index i) { return static_cast<int>(i); });
  furl::Request sent;
  {
    furl::Inserter tasks(context, 12);
    const std::array early{7, 8};
    for (const int& value : early) MPI_Send(&value, 1, MPI_INT, ring.next(), 6, MPI_COMM_WORLD);
    const furl::Request first =
        furl::start_receive(tasks, halo(0), ring.previous(), 6, MPI_COMM_WORLD);
    int second = 0;
    MPI_Recv(&second, 1, MPI_INT, ring.previous(), 6, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    CHECK(second == 8);
    first.wait();

    for (int i = 0; i < count; ++i)
      furl::start_receive(tasks, halo(i), ring.previous(), 7, MPI_COMM_WORLD);
    tasks.insert(
        "increment", [](Tile<int> x) { ++*x; }, read_write(edge(count - 1)));
    for (int i = 0; i < count; ++i)
      sent = furl::start_send(tasks, edge(i), ring.next(), 7, MPI_COMM_WORLD);
  }
  CHECK(sent.is_done());
  sent.wait();
  CHECK(halo.gather() == edge.gather());
}

void send_a_sum(Context& context, const Ring& ring, bool settles) {
  furl::Vector<int> sum(context, 1);
  furl::Inserter tasks(context);
  for (int round = 1; round <= 2; ++round) {
    for (int rank = 0; rank < ring.ranks; ++rank) {
      tasks.insert(
          {.rank = rank}, [](Tile<int> x) { ++*x; }, furl::reduce(sum(0), 0, std::plus{}));
    }
    if (settles) tasks.forget(sum(0));
    if (ring.rank == 0) furl::start_send(tasks, sum(0), 1, 10 + round, MPI_COMM_WORLD);
  }
  tasks.wait();
  for (int round = 1; ring.rank == 1 && round <= 2; ++round) {
    int value = 0;
    MPI_Recv(&value, 1, MPI_INT, 0, 10 + round, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    CHECK(value == round * ring.ranks);
  }
}

// Its own messages and Furl's transfers, in a context of all ranks.
void mix_with_transfers(const Ring& ring) {
  Context context;
  send_a_sum(context, ring, true);
  CHECK_THROWS_WITH(send_a_sum(context, ring, false), Contains("call forget() on all ranks first"));
  furl::Vector<int> values(context, length * ring.ranks, length);
  values.fill([](Index i) { return static_cast<int>(i / length); });
  furl::Inserter tasks(context);
  furl::start_send(tasks, values(ring.rank), ring.next(), 0, MPI_COMM_WORLD);
  furl::start_receive(tasks, values(ring.rank), ring.previous(), 0, MPI_COMM_WORLD);
  for (Index i = 1; i < values.nt; ++i) {
    tasks.insert(
        "shift", [](Tile<const int> x, Tile<int> y) { *y = 10 * *y + *x; }, read(values(i)),
        read_write(values(0)));
  }
  CHECK(sum_over_ranks(context, 1) == ring.ranks);
  MPI_Finalize();  // It waits for the inserter.
  if (ring.rank == 0) CHECK(*values.tile(0) == 201);
}

void adopt_at(int level) {
  int granted = 0;
  MPI_Init_thread(nullptr, nullptr, level, &granted);
  const Ring ring;
  REQUIRE(ring.ranks == 3);
  {
    Context own(furl::communicator(MPI_COMM_SELF), {.threads = 2});
    pass_round(own, ring);
    post_receives_first(own, ring);
    talk_to_plain_mpi(own, ring);
  }
  mix_with_transfers(ring);
}

}  // namespace

TEST_CASE("messages after plain MPI_Init", "[.single]") { adopt_at(MPI_THREAD_SINGLE); }
TEST_CASE("messages with serialised calls", "[.serialized]") { adopt_at(MPI_THREAD_SERIALIZED); }
TEST_CASE("messages in the background", "[.multiple]") { adopt_at(MPI_THREAD_MULTIPLE); }
