// What inserted tasks promise besides their result.
#include <atomic>
#include <mutex>
#include <numeric>
#include <set>

#include <furl/insert.hpp>

#include "relay.jdf.hpp"
#include "runtime/support.hpp"

namespace {

using furl::Inserter;
using furl::read;
using furl::read_write;
using furl::Tile;
using Longs = furl::Vector<long>;

void increment(Tile<long> x) { ++*x; }
void add(Tile<const long> x, Tile<long> y) { *y += *x; }
int on_first(Index /*tile*/) { return 0; }

Index sent_by_all(Context& context) {
  return sum_over_ranks(context, context.statistics().tiles_sent);
}

}  // namespace

TEST_CASE("the same calls run sequentially on the tiles that they name") {
  Context context;
  Longs values(context, 2, 1, on_first);
  if (context.rank() != 0) {
    CHECK_THROWS_WITH(increment(values(1)), Contains("tile (1) is on rank 0"));
    return;
  }
  increment(values(0));
  add(std::as_const(values)(0), values(1));
  CHECK(*values.tile(1) == 1);
}

TEST_CASE("a task starts without any further call, and readers run side by side") {
  Context context({.threads = 2});
  Longs values(context, 1);
  std::atomic<int> begun = 0;
  std::atomic<int> met = 0;
  Inserter tasks(context);
  for (int i = 0; i < 2; ++i) {
    tasks.insert(
        "meet",
        [&](Tile<const long>) {
          ++begun;
          met += eventually([&] { return begun == 2; }) ? 1 : 0;
        },
        read(values(0)));
  }
  if (context.rank() == 0) CHECK(eventually([&] { return met == 2; }));
  tasks.wait();
  CHECK(sum_over_ranks(context, context.statistics().tasks) == 2);
}

TEST_CASE("the most urgent ready task runs first") {
  Context context({.threads = 1});
  Longs values(context, 1);
  std::vector<Index> order;
  Inserter tasks(context);
  auto held = tasks.acquire(read_write(values(0)));
  for (const Index priority : {1, 3, -2, 2}) {
    tasks.insert(
        {.priority = priority}, [&, priority](Tile<const long>) { order.push_back(priority); },
        read(values(0)));
  }
  held.release();
  tasks.wait();
  if (context.rank() == 0) CHECK(order == std::vector<Index>{3, 2, 1, -2});
}

TEST_CASE("the window bounds the unfinished tasks, and a body is destroyed when it has run") {
  Context context;
  Longs values(context, 1);
  const auto token = std::make_shared<int>();
  long most_alive = 0;
  Inserter tasks(context, 20);
  for (int i = 0; i < 300; ++i) {
    tasks.insert(
        "slow", [token](Tile<long>) { std::this_thread::sleep_for(50us); }, read_write(values(0)));
    most_alive = std::max(most_alive, token.use_count() - 1);
  }
  tasks.wait();
  CHECK(token.use_count() == 1);
  CHECK(most_alive <= 20);
  if (context.rank() == 0) CHECK(most_alive > 10);
}

TEST_CASE("a body may be large, over-aligned and move-only, and a tile may have many readers") {
  struct alignas(128) Wide {
    std::array<long, 100> numbers;
  };
  Context context;
  Longs values(context, 1);
  Wide wide{};
  std::iota(wide.numbers.begin(), wide.numbers.end(), 0);
  std::atomic<int> readers = 0;
  Inserter tasks(context);
  auto held = tasks.acquire(read_write(values(0)));
  for (int i = 0; i < 1000; ++i)
    tasks.insert(
        "read", [&](Tile<const long>) { ++readers; }, read(values(0)));
  tasks.insert(
      "wide",
      [&, wide, one = std::make_unique<long>(1)](Tile<long> x) {
        const bool is_aligned = reinterpret_cast<std::uintptr_t>(&wide) % alignof(Wide) == 0;
        *x = is_aligned ? wide.numbers.back() + *one + readers : -1;
      },
      furl::write(values(0)));
  tasks.wait();
  CHECK(values.gather()[0] == 1100);
}

TEST_CASE("a task runs on the rank of the tile that it writes, unless told otherwise") {
  Context context;
  const int last = context.ranks() - 1;
  Longs values(context, context.ranks());
  Longs ranks(context, 3, 1, [&](Index /*tile*/) { return last; });
  const auto note_rank = [&](Tile<const long>, Tile<long> x) { *x = context.rank(); };
  int untied = 0;
  Inserter tasks(context);
  tasks.insert("usual", note_rank, read(values(0)), furl::write(ranks(0)));
  tasks.insert({.rank = 0}, note_rank, read(values(last)), furl::write(ranks(1)));
  tasks.insert("reduce", note_rank, read(values(0)), furl::reduce(ranks(2), 0, std::plus{}));
  tasks.insert("untied", [&] { ++untied; });
  tasks.wait();
  CHECK(ranks.gather() == std::vector<long>{last, 0, 0});
  CHECK(untied == (context.rank() == 0 ? 1 : 0));
}

TEST_CASE("a tile goes once to each rank that reads it, until it is written or forgotten") {
  Context context({.check = false});
  const Index others = context.ranks() - 1;
  Longs source(context, 1);
  Longs sums(context, context.ranks());
  Inserter tasks(context);
  const auto read_everywhere = [&] {
    for (Index i = 0; i < 3 * sums.nt; ++i)
      tasks.insert("add", add, read(source(0)), read_write(sums(i % sums.nt)));
  };
  read_everywhere();
  tasks.insert("increment", increment, read_write(source(0)));
  read_everywhere();
  tasks.forget(source(0));
  read_everywhere();
  tasks.wait();
  CHECK(sent_by_all(context) == 3 * others);
  CHECK(sums.gather() == std::vector<long>(sums.n, 6));
}

TEST_CASE("a broadcast has its shape, and its root may skip the readers") {
  using furl::Broadcast;
  const Broadcast shape = GENERATE(Broadcast::star, Broadcast::chain, Broadcast::binomial);
  Context context({.check = false});
  const Index others = context.ranks() - 1;
  Longs source(context, 1000, 1000);
  Longs sums(context, context.ranks());
  Inserter tasks(context);
  tasks.insert("increment", increment, read_write(source(0)));
  tasks.broadcast(source(0), shape);
  tasks.insert("add", add, read(source(0)), read_write(sums(context.rank())));
  tasks.wait();
  const Index sent = context.statistics().tiles_sent;
  CHECK(sent_by_all(context) == others);
  CHECK(sums.gather() == std::vector<long>(sums.n, 1));
  if (context.rank() != 0) return;
  CHECK(sent == (shape == Broadcast::star    ? others
                 : shape == Broadcast::chain ? std::min<Index>(others, 1)
                                             : std::bit_width(static_cast<unsigned>(others))));
}

TEST_CASE("a contribution that is late holds up no other, and few partial tiles are made") {
  Context context({.threads = 2});
  Longs values(context, 3, 1, on_first);
  std::mutex lock;
  std::set<long*> partials;
  std::atomic<int> done = 0;
  const auto count = [&](Tile<const long>, Tile<long> most) {
    const std::lock_guard guard(lock);
    partials.insert(most.data);
    *most = std::max<long>(*most, -1000 + ++done);
  };
  const auto larger = [](long one, long other) { return std::max(one, other); };
  values.fill([](Index /*i*/) { return -5000; });
  Inserter tasks(context);
  auto held = tasks.acquire(read_write(values(0)));
  for (int i = 0; i <= 100; ++i) {
    tasks.insert("count", count, read(values(i == 0 ? 0 : 1)),
                 furl::reduce(values(2), -9999, larger));
  }
  if (held) CHECK(eventually([&] { return done == 100; }));
  tasks.wait();
  CHECK(values.gather()[2] == -899);
  CHECK(partials.size() <= 2);
}

TEST_CASE("a reduction in order has the bits of the sequential sum") {
  Context context({.threads = 3});
  furl::Vector<double> terms(context, 400);
  furl::Vector<double> sum(context, 1);
  const auto term = [](Index i) {
    return std::ldexp(i % 3 == 0 ? -1.7 : 1.1, static_cast<int>(i * 7 % 60));
  };
  terms.fill(term);
  double expected = 0;
  double backwards = 0;
  Inserter tasks(context);
  for (Index i = 0; i < terms.n; ++i) {
    expected += term(i);
    backwards += term(terms.n - 1 - i);
    tasks.insert(
        {.priority = i}, [](Tile<const double> x, Tile<double> y) { *y += *x; }, read(terms(i)),
        furl::reduce_in_order(sum(0), 0, std::plus{}));
  }
  tasks.wait();
  REQUIRE(expected != backwards);
  CHECK(sum.gather()[0] == expected);
}

TEST_CASE("a furl::Collection's tiles travel, and can be partitioned") {
  Context context;
  std::vector<long> memory(5);
  furl::Collection<long> tiles(
      context, [](auto /*key*/) { return 0; },
      [&](auto /*key*/) {
        return Tile<long>{memory.data(), 5, 1, 5};
      });
  const furl::TaskOptions far{.rank = context.ranks() - 1};
  Inserter tasks(context);
  tasks.insert(
      far, [](Tile<long> x) { std::fill_n(x.data, x.rows, 1); }, furl::write(tiles(7)));
  const auto parts = tasks.partition(tiles(7), 2);
  for (Index i = 0; i < parts.mt; ++i)
    tasks.insert(
        far, [](Tile<long> x) { *x += x.rows; }, read_write(parts(i)));
  tasks.join(parts);
  tasks.wait();
  if (context.rank() == 0) CHECK(memory == std::vector<long>{4, 1, 1, 3, 1});
}

TEST_CASE("inserted tasks and compiled graphs take turns with a collection, or run side by side") {
  Context context;
  Longs values(context, context.ranks());
  Longs others(context, context.ranks());
  for (int round = 0; round < 2; ++round) {
    context.run(relay_graph(values, 10, ignore));
    Inserter tasks(context);
    tasks.insert("add", add, read(values(0)), read_write(values(0)));
    context.run(relay_graph(others, 10, ignore));
  }
  CHECK(values.gather()[0] == ((45L * 2) + 45) * 2);
  CHECK(others.gather()[0] == 90);
}

TEST_CASE("actions insert beside the program") {
  Context context;
  const auto count = [&] {
    Longs values(context, context.ranks());
    Inserter tasks(context, 10);
    for (Index i = 0; i < 100; ++i) {
      tasks.insert(
          "step", [](Tile<const long> x, Tile<long> y) { *y = *x + 1; },
          read(values((99 - i + 1) % values.n)), read_write(values((99 - i) % values.n)));
    }
    tasks.wait();
    return values.gather()[0];
  };
  auto other = context.async(count);
  CHECK(count() == 100);
  CHECK(other.wait() == 100);
}
