// Mistakes with inserted tasks end on every rank, with their cause.
#include <furl/insert.hpp>

#include "runtime/support.hpp"

namespace {

using furl::Inserter;
using furl::read;
using furl::read_write;
using furl::Tile;
using Longs = furl::Vector<long>;

void increment(Tile<long> x) { ++*x; }
void add(Tile<const long> x, Tile<long> y) { *y += *x; }

/// What `program` throws on this rank. The context must work afterwards.
std::string error_of(Context& context, const std::function<void(Inserter&, Longs&)>& program,
                     Index window = 8000) {
  Longs values(context, Index{2} * context.ranks() * 400, 400);
  std::string error = "no error";
  try {
    Inserter tasks(context, window);
    program(tasks, values);
    tasks.wait();
  } catch (const std::exception& thrown) {
    error = thrown.what();
  }
  Longs one(context, 1);
  Inserter again(context);
  again.insert({.rank = context.ranks() - 1}, increment, read_write(one(0)));
  again.wait();
  CHECK(one.gather()[0] == 1);
  return error;
}

}  // namespace

TEST_CASE("a body's exception stops an endless loop of insertions on every rank") {
  Context context;
  const auto token = std::make_shared<int>();
  const std::string error = error_of(
      context,
      [&](Inserter& tasks, Longs& values) {
        for (Index i = 0;; ++i) {
          tasks.insert(
              "step",
              [i, token](Tile<const long>, Tile<long>) {
                if (i == 41) throw std::runtime_error("no luck");
              },
              read(values(i % values.nt)), read_write(values((i + 1) % values.nt)));
        }
      },
      16);
  CHECK_THAT(error, Contains("the inserted task step(41) failed") && Contains("no luck"));
  CHECK(token.use_count() == 1);
}

TEST_CASE("a failure reaches the ranks that wait while another is busy elsewhere") {
  Context context;
  Longs values(context, 1);
  furl::Context other;
  Inserter tasks(context);
  const auto fail = [](Tile<long>) { throw std::runtime_error("no luck"); };
  if (context.rank() == 0) tasks.insert("fail", fail, read_write(values(0)));
  if (context.rank() == 1) other.barrier();
  CHECK_THROWS_WITH(tasks.wait(), Contains("no luck"));
  if (context.rank() != 1) other.barrier();
  CHECK_THROWS_WITH(tasks.forget(values(0)), Contains("no luck"));
}

TEST_CASE("one rank's misuse is an error on all") {
  Context context;
  Context other;
  Longs foreign(other, 1, 1, [&](Index /*tile*/) { return context.ranks() - 1; });
  const auto of_last = [&](const std::function<void(Inserter&, furl::TileRef<long>)>& misuse) {
    return error_of(context, [&](Inserter& tasks, Longs& values) {
      if (context.rank() == context.ranks() - 1) misuse(tasks, values(context.rank()));
    });
  };
  CHECK_THAT(of_last([](Inserter& tasks, auto x) {
               tasks.insert({.name = "far", .rank = 99}, increment, read_write(x));
             }),
             Contains("'far' cannot run on rank 99"));
  CHECK_THAT(of_last([](Inserter& tasks, auto x) { tasks.broadcast(x, std::array{-1}); }),
             Contains("cannot broadcast to rank -1"));
  CHECK_THAT(
      of_last([&](Inserter& tasks, auto) { tasks.insert("a", increment, read_write(foreign(0))); }),
      Contains("belongs to another context"));
  CHECK_THAT(of_last([](Inserter& tasks, auto x) {
               tasks.insert("a", add, read(x), furl::reduce(x, 0, std::plus{}));
             }),
             Contains("must not name it twice"));
  CHECK_THAT(of_last([](Inserter& tasks, auto x) { static_cast<void>(tasks.partition(x, 0)); }),
             Contains("cannot have 0 x 1 parts"));
  CHECK_THAT(of_last([](Inserter& tasks, auto x) {
               tasks.insert("a", increment, read_write(x));
               const auto parts = tasks.partition(x, 2);
               tasks.insert("a", increment, read_write(x));
             }),
             Contains("is partitioned"));
  CHECK_THAT(of_last([](Inserter& tasks, auto x) {
               const auto parts = tasks.partition(x, 2);
               const auto part = parts(1);
               tasks.insert("a", increment, read_write(part));
               tasks.join(parts);
               tasks.insert("a", increment, read_write(part));
             }),
             Contains("after join()"));
  CHECK_THAT(of_last([](Inserter& tasks, auto x) {
               tasks.insert(
                   "nest", [&tasks, x](Tile<long>) { tasks.forget(x); }, read_write(x));
               tasks.wait();
             }),
             Contains("a task body must not call an inserter"));
  CHECK_THAT(of_last([](Inserter& tasks, auto x) {
               for (int i = 0;; ++i) tasks.insert(std::to_string(i), increment, read_write(x));
             }),
             Contains("more than 512 kinds"));
}

TEST_CASE("a context has one inserter at a time, which ends with wait()") {
  Context context;
  Longs values(context, 1);
  CHECK_THROWS_WITH(Inserter(context, 0), Contains("the window must be positive"));
  Inserter tasks(context);
  CHECK_THROWS_WITH(Inserter(context), Contains("has an inserter already"));
  const auto held = tasks.acquire(read_write(values(0)));
  tasks.insert("increment", increment, read_write(values(0)));
  tasks.wait();
  tasks.wait();
  CHECK_THROWS_WITH(tasks.insert("late", increment, read_write(values(0))),
                    Contains("after wait()"));
  CHECK(values.gather()[0] == 1);
}

TEST_CASE("an exception that passes an inserter fails it on the other ranks") {
  Context context;
  const std::string error = error_of(context, [&](Inserter& tasks, Longs& values) {
    if (context.rank() == 0) throw std::runtime_error("rank 0 gave up by itself");
    tasks.insert("add", add, read(values(0)), read_write(values(context.rank())));
  });
  CHECK_THAT(error, Contains("rank 0 gave up"));
}

TEST_CASE("waiting for tasks behind an acquired tile is an error, not a hang") {
  Context context;
  const bool fills_window = GENERATE(true, false);
  const std::string error = error_of(
      context,
      [&](Inserter& tasks, Longs& values) {
        const auto held = tasks.acquire(read(values(0)));
        for (int i = 0; i < (fills_window ? 100 : 1); ++i)
          tasks.insert("increment", increment, read_write(values(0)));
        const auto again = tasks.acquire(read(values(0)));
      },
      10);
  CHECK_THAT(error, Contains("stuck") && Contains("tile (0), which it has acquired"));
}

TEST_CASE("a wrong trimming ends in a report, which with FURL_CHECK names the first difference") {
  const bool checks = GENERATE(false, true);
  const bool then_meets = GENERATE(false, true);
  Context context({.check = checks});
  if (context.ranks() == 1) return;
  // Rank 1 reads two tiles of rank 0, and the first again after it has been written.
  const auto skipping = [&](int rank, int skipped) {
    return error_of(context, [&](Inserter& tasks, Longs& values) {
      const Index first = 0;
      const Index second = context.ranks();
      const auto keeps = [&](int step) { return context.rank() != rank || step != skipped; };
      if (keeps(0)) tasks.insert("first", add, read(values(first)), read_write(values(1)));
      if (keeps(1)) tasks.insert("second", add, read(values(second)), read_write(values(1)));
      if (keeps(2)) tasks.insert("writer", increment, read_write(values(first)));
      if (keeps(3)) tasks.insert("again", add, read(values(first)), read_write(values(1)));
      if (!then_meets) return;
      static_cast<void>(tasks.acquire(read_write(values(first))));
      static_cast<void>(tasks.acquire(read(values(1))));
      context.barrier();
    });
  };
  CHECK(skipping(2, 1) == "no error");
  const std::array errors{skipping(0, 0), skipping(1, 2), skipping(0, 3), skipping(1, 3)};
  for (const std::string& error : errors) CHECK_THAT(error, Contains("has a rank skipped a task"));
  if (!checks) {
    for (const std::string& error : errors) CHECK_THAT(error, Contains("FURL_CHECK=1"));
    return;
  }
  CHECK_THAT(
      errors[0],
      Contains("rank 1 expects a new copy of tile (0) for 'first' where rank 0 has a new copy") &&
          Contains("for 'second'"));
  CHECK_THAT(errors[1], Contains("rank 1 expects the same copy of tile (0) again for 'again' where "
                                 "rank 0 has a new copy of tile (0)"));
  CHECK_THAT(errors[2], Contains("rank 1 expects a new copy of tile (0) for 'again'"));
  CHECK_THAT(errors[3], Contains("rank 0 has a new copy of tile (0) for 'again'"));
}

TEST_CASE("FURL_CHECK sees a stale copy that neither rank would") {
  Context context({.check = true});
  if (context.ranks() == 1) return;
  const std::string error = error_of(context, [&](Inserter& tasks, Longs& values) {
    tasks.insert("first", add, read(values(0)), read_write(values(1)));
    if (context.rank() == 0) tasks.insert("writer", increment, read_write(values(0)));
    if (context.rank() == 1) tasks.insert("again", add, read(values(0)), read_write(values(1)));
  });
  CHECK_THAT(error, Contains("rank 1 expects the same copy of tile (0) again"));
}

TEST_CASE("ranks that take two matrices in different orders get an error, not each other's tiles") {
  Context context;
  if (context.ranks() == 1) return;
  Longs one(context, 2);
  Longs other(context, 2);
  const std::string error = error_of(context, [&](Inserter& tasks, Longs& /*values*/) {
    for (Longs* const x : context.rank() == 0 ? std::array{&one, &other} : std::array{&other, &one})
      tasks.insert("add", add, read((*x)(0)), read_write((*x)(1)));
  });
  CHECK_THAT(error, Contains("the ranks have inserted different tasks"));
}

TEST_CASE("a rank that skips one of its contributions gets an error, not a smaller sum") {
  Context context;
  if (context.ranks() == 1) return;
  const std::string error = error_of(context, [&](Inserter& tasks, Longs& values) {
    for (int i = context.rank() == 1 ? 1 : 0; i < 3; ++i)
      tasks.insert("add", add, read(values(1)), furl::reduce(values(0), 0, std::plus{}));
  });
  CHECK_THAT(error, Contains("expects the contribution of 3 task(s) to tile (0)"));
}

TEST_CASE("parts that outlive their inserter name no tile") {
  Context context;
  furl::Parts<long> parts;
  CHECK(error_of(context, [&](Inserter& tasks, Longs& values) {
          parts = tasks.partition(values(0), 2);
        }) == "no error");
  CHECK_THROWS_WITH(parts(0), Contains("their inserter has gone"));
}
