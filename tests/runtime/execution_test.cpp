// Every task runs once, on its rank, after its inputs.
#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

#include "each.jdf.hpp"
#include "elimination.jdf.hpp"
#include "fan.jdf.hpp"
#include "relay.jdf.hpp"
#include "runtime/support.hpp"
#include "spaces.jdf.hpp"

namespace {

std::uint64_t first_value(Index row, Index column) { return row * 1000 + column; }

std::vector<std::uint64_t> eliminate_in_sequence(Index order, Index size) {
  std::vector<std::uint64_t> entries(order * order);
  for (Index e = 0; e < order * order; ++e) entries[e] = first_value(e % order, e / order);
  const auto tile = [&](Index i, Index j) {
    return furl::Tile<std::uint64_t>{&entries[i * size + j * size * order],
                                     std::min(size, order - i * size),
                                     std::min(size, order - j * size), order};
  };
  const Index tiles = (order + size - 1) / size;
  for (Index k = 0; k < tiles; ++k) {
    mix(tile(k, k), {});
    for (Index i = k + 1; i < tiles; ++i) {
      mix(tile(i, k), {tile(k, k)});
      mix(tile(i, i), {tile(i, k)});
      for (Index j = k + 1; j < i; ++j) mix(tile(i, j), {tile(i, k), tile(j, k)});
    }
  }
  return entries;
}

void check_elimination(Context& context, const furl::MatrixSpec& spec) {
  furl::TiledMatrix<std::uint64_t> matrix(context, spec);
  matrix.fill(first_value);
  context.run(elimination_graph(matrix));
  CHECK((matrix.gather() == eliminate_in_sequence(spec.rows, spec.tile_rows)));
  CHECK(context.statistics().hidden_copies == 0);
}

using Tasks = std::multimap<std::string, std::vector<Index>>;

Tasks spaces_by_brute_force(Index n) {
  Tasks tasks{{"spread", {0}}, {"collect", {0}}};
  const auto add = [&](const char* name, const std::vector<Index>& key) {
    tasks.emplace(name, key);
  };
  for (Index k = -n; k <= n; ++k) {
    add("truncating", {k});
    for (Index m = k; m <= n && (n - k) % 3 == 0; m += 2) add("strided", {k, m});
  }
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j < n; ++j) add("frame", {i, j});
    for (Index j = 0; j <= i; ++j) add("triangle", {i, j});
    for (Index j = 0; j <= i * i % 5; ++j) add("product", {i, j});
    for (Index j = 0; j <= i % 2; ++j) add("listed", {10 * i + j});
    for (Index j = 0; j <= std::min<Index>(i, 3); ++j) {
      for (Index t = 0; t < 3; ++t) add("diagonal", {t, i, j});
    }
  }
  return tasks;
}

}  // namespace

TEST_CASE("every scheduler, worker count and broadcast gives the sequential result") {
  const std::string scheduler = GENERATE("steal", "priority", "dmda");
  const int threads = GENERATE(1, 3);
  const auto broadcast =
      GENERATE(furl::Broadcast::star, furl::Broadcast::chain, furl::Broadcast::binomial);
  Context context({.threads = threads, .scheduler = scheduler, .broadcast = broadcast});
  // Tiles of 3 travel inside their activations, and tiles of 20 on their own.
  check_elimination(context, {.rows = 50, .columns = 50, .tile_rows = 3, .grid{.columns = 1}});
  check_elimination(context, {.rows = 170, .columns = 170, .tile_rows = 20, .grid{.rows = 1}});
}

TEST_CASE("every distribution and layout gives the sequential result") {
  Context context;
  const Index order = GENERATE(0, 1, 20, 171);
  furl::MatrixSpec spec{.rows = order, .columns = order, .tile_rows = 20};
  SECTION("the default grid") {}
  SECTION("super-tiles") { spec.grid = {.super_rows = 2, .super_columns = 3}; }
  SECTION("LAPACK's layout") { spec.layout = furl::Layout::lapack; }
  SECTION("ranks outside the grid") { spec.grid = {.rows = 1, .columns = 1}; }
  SECTION("an owner function") {
    spec.owner = [ranks = context.ranks()](Index i, Index j) { return int((i * i + j) % ranks); };
  }
  check_elimination(context, spec);
}

TEST_CASE("tight flow control changes no result") {
  Context context({.send_window = 1, .message_bytes = 1});
  check_elimination(context, {.rows = 30, .columns = 30, .tile_rows = 3});
  check_elimination(context, {.rows = 170, .columns = 170, .tile_rows = 20});
}

TEST_CASE("the tasks that run are those that brute force lists") {
  Context context;
  const int n = GENERATE(0, 1, 2, 7, 12);
  const Index super = GENERATE(1, 2);
  furl::TiledMatrix<long> matrix(
      context, {.rows = 30, .columns = 30, .tile_rows = 1, .grid{.super_rows = super}});
  std::mutex lock;
  Tasks missing = spaces_by_brute_force(n);
  const auto total = std::ssize(missing);
  Index wrong = 0;
  context.run(spaces_graph(matrix, n, [&](const std::string& name, const auto& key, int owner) {
    const std::lock_guard guard(lock);
    const auto found = std::ranges::find(missing, Tasks::value_type(name, key));
    if (found == missing.end() || owner != context.rank()) return void(++wrong);
    missing.erase(found);
  }));
  CHECK(wrong == 0);
  CHECK(sum_over_ranks(context, total - std::ssize(missing)) == total);
}

TEST_CASE("start-up tasks come in chunks and none is lost") {
  Context context({.threads = 3});
  furl::Vector<long> places(context, 7);
  std::atomic<Index> sum = 0;
  context.run(each_graph(places, 100'000, [&](Index k) { sum += k; }));
  CHECK(sum_over_ranks(context, sum) == Index{100'000} * 99'999 / 2);
  CHECK(sum_over_ranks(context, context.statistics().tasks) == 100'000);
}

TEST_CASE("one worker runs ready tasks in order of priority") {
  Context context({.threads = 1,
                   .scheduler = GENERATE("steal", "priority", "dmdas", "heteroprio", "multiprio")});
  furl::Vector<long> places(context, 1);
  std::vector<Index> order;
  const auto note = [&](Index urgency) { order.push_back(urgency); };
  SECTION("at start-up") { context.run(each_graph(places, 1000, note, 1)); }
  SECTION("when released") {
    context.run(fan_graph(places, 1000, note));
    if (!order.empty()) order = {order.begin() + 1, order.end() - 1};
  }
  CHECK(order.size() == (context.rank() == 0 ? 1000 : 0));
  CHECK(std::ranges::is_sorted(order, std::greater{}));
}

TEST_CASE("a gather waits for all its signals, and an empty one for none") {
  Context context;
  const Index width = GENERATE(0, 1, 500);
  furl::Vector<long> places(context, 1);
  std::atomic<Index> ran = 0;
  std::atomic<Index> ran_before_last = -1;
  context.run(fan_graph(places, width, [&](Index task) {
    if (task == width) ran_before_last = ran.load();
    if (task >= 0 && task < width) ++ran;
  }));
  CHECK(ran_before_last == (context.rank() == 0 ? width : -1));
}

TEST_CASE("parked workers are woken for released tasks") {
  Context context({.threads = 3});
  furl::Vector<long> places(context, 1);
  std::atomic<int> running = 0;
  std::atomic<bool> all_met = true;
  context.run(fan_graph(places, 3, [&](Index task) {
    if (task < 0) return std::this_thread::sleep_for(20ms);
    ++running;
    if (!eventually([&] { return running >= 3; })) all_met = false;
  }));
  CHECK(all_met);
}

TEST_CASE("taskpools are started and waited for separately") {
  Context context({.threads = 2});
  furl::Vector<long> slow_data(context, context.ranks());
  furl::Vector<long> quick_data(context, context.ranks());
  std::atomic<bool> quick_has_ended = false;
  std::atomic<bool> was_overtaken = true;
  furl::Taskpool slow = context.start(relay_graph(slow_data, 10, [&](Index k) {
    if (k == 0) was_overtaken = eventually([&] { return quick_has_ended.load(); });
  }));
  context.run(relay_graph(quick_data, 100, ignore));
  quick_has_ended = true;
  slow.wait();
  CHECK(was_overtaken);
  CHECK(slow_data.gather()[0] == 45);
  CHECK(quick_data.gather()[0] == 4950);
}

TEST_CASE("an urgent taskpool overtakes a long one on the same worker") {
  Context context({.threads = 1});
  furl::Vector<long> long_data(context, 1);
  furl::Vector<long> urgent_data(context, 1);
  std::atomic<bool> urgent_has_ended = false;
  std::atomic<Index> steps_before = 0;
  furl::Taskpool lengthy = context.start(relay_graph(long_data, 10'000, [&](Index k) {
    if (urgent_has_ended) return;
    steps_before = k;
    std::this_thread::sleep_for(1ms);
  }));
  std::this_thread::sleep_for(5ms);
  context.start(relay_graph(urgent_data, 100, ignore), 1).wait();
  urgent_has_ended = true;
  lengthy.wait();
  CHECK(steps_before < 9'999);
}

TEST_CASE("ranks may wait for many taskpools in different orders") {
  Context context;
  std::vector<furl::Vector<long>> data;
  std::vector<furl::Taskpool> pools;
  for (int i = 0; i < 20; ++i) data.emplace_back(context, context.ranks());
  for (auto& vector : data) pools.push_back(context.start(relay_graph(vector, 20, ignore)));
  if (context.rank() % 2 == 1) std::ranges::reverse(pools);
  for (furl::Taskpool& pool : pools) pool.wait();
  for (const auto& vector : data) CHECK(vector.gather()[0] == 190);
}

TEST_CASE("progress is seen while a graph runs") {
  Context context({.threads = 1});
  furl::Vector<long> places(context, context.ranks());
  std::atomic<Index> most_done = 0;
  context.run(each_graph(places, Index{100} * context.ranks(), [&](Index /*task*/) {
    if (context.progress().total == 100) most_done = context.progress().done;
  }));
  CHECK(most_done == 99);
  CHECK(context.progress().total == 0);
}
