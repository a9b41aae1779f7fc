// What furl-bench works out from its timings, tested without any.
#include <catch2/catch.hpp>
#include <cmath>
#include <set>

#include "peers/column_graphs.hpp"
#include "report.hpp"
#include "search.hpp"
#include "suites/compare.hpp"

using namespace furl::bench;
using Catch::Contains;
using furl::Index;

TEST_CASE("METG is where the line between two points crosses half") {
  CHECK(metg({{16, 1}, {8, 0.6}, {4, 0.2}, {3, 0.1}}) == Approx(7));
  CHECK(metg({{16, 1}, {8, 0.5}, {4, 0.2}}) == Approx(8));
}

TEST_CASE("METG passes over a dip at a larger size") {
  CHECK(metg({{64, 0.9}, {70, 0.4}, {8, 0.75}, {6, 0.25}}) == Approx(7));
}

TEST_CASE("METG claims nothing that was not measured") {
  CHECK(metg({{16, 1}, {8, 0.9}}) == 8);
  CHECK(metg({{16, 0.6}, {40, 0.1}}) == 16);
  CHECK_FALSE(metg({{16, 0.4}, {8, 0.3}}));
  CHECK_FALSE(metg({}));
}

TEST_CASE("the first of several runs only warms up") {
  CHECK(warm_median({9}) == 9);
  CHECK(warm_median({9, 1}) == 1);
  CHECK(warm_median({9, 4, 1, 2, 100}) == 3);
}

TEST_CASE("the search halves a large order, and then leans to the next larger tile") {
  const auto best_at = [](Index n, Index trial_order, double loss_per_entry) {
    std::set<std::pair<Index, int>> asked;
    const Tuning best = best_tuning(n, {256, 320, 384, 480}, {4, 8}, [&](Index order, Tuning each) {
      CHECK(order == trial_order);
      CHECK(asked.emplace(each.tile, each.variant).second);
      const auto distance = static_cast<double>(std::abs(each.tile - 320));
      return (each.variant == 8 ? 1 : 2) + loss_per_entry * distance;
    });
    CHECK(best.variant == 8);
    CHECK(asked.size() == 5);
    return best.tile;
  };
  CHECK(best_at(8000, 4000, 1e-4) == 384);
  CHECK(best_at(8000, 4000, 1e-2) == 320);
  CHECK(best_at(2000, 2000, 1e-4) == 320);
}

TEST_CASE("the search runs nothing where there is no choice") {
  const auto refuse = [](Index, Tuning) -> double { throw std::logic_error("a needless run"); };
  CHECK(best_tuning(8000, {48}, {0}, refuse).tile == 48);
}

TEST_CASE("every order has tiles to try") {
  for (Index n = 1; n <= 1'000'000; n += 1 + n / 8) CHECK_FALSE(tiles_for(n).empty());
}

TEST_CASE("a size is the least that has enough tasks") {
  const std::string shape = GENERATE("chain", "stencil", "cholesky_shape", "metg_fft", "metg_tree");
  const Index tasks = GENERATE(1, 2, 7, 64, 65, 1000, 500'000);
  const Index n = size_for(shape, tasks);
  CHECK(tasks_in(shape, n) >= tasks);
  CHECK(tasks_in(shape, n - 1) < tasks);
}

// oneTBB gets the successors, while OpenMP and StarPU get the cells.
TEMPLATE_TEST_CASE("a graph's successors are the tasks that use what a task wrote", "", Chain,
                   CholeskyShape, Tree, (Exchange<64, 1>), (Exchange<8, 3>)) {
  const TestType graph(9);
  std::multiset<std::array<int, 6>> by_cells;
  std::multiset<std::array<int, 6>> by_successors;
  const auto edge = [](Key a, Key b) { return std::array{a.i, a.j, a.k, b.i, b.j, b.k}; };
  const bool updates_in_place =
      std::is_same_v<TestType, Chain> || std::is_same_v<TestType, CholeskyShape>;
  std::map<Index, Key> writers;
  graph.for_each_task([&](Key task) {
    const Cells cells = graph.cells(task);
    for (int r = 0; r < cells.reads; ++r) by_cells.insert(edge(writers.at(cells.read[r]), task));
    if (updates_in_place && writers.contains(cells.written)) {
      by_cells.insert(edge(writers[cells.written], task));
    }
    writers[cells.written] = task;
    graph.for_each_successor(task, [&](Key next) { by_successors.insert(edge(task, next)); });
  });
  CHECK(by_cells.size() >= 8);
  CHECK(by_cells == by_successors);
}

TEST_CASE("a pattern notices a task that ran before its input") {
  Pattern<Exchange<pattern_width, pattern_levels>> pattern("metg_fft", 9);
  std::vector<Key> order;
  pattern.for_each_task([&](Key task) { order.push_back(task); });
  const bool is_in_order = GENERATE(true, false);
  if (!is_in_order) std::swap(order[8], order[16]);
  for (const Key task : order) pattern.run(task);
  CHECK(pattern.is_right() == is_in_order);
}

TEST_CASE("rates, spreads and ratios come from the times") {
  const std::vector<Result> results{{"Furl", "", {1e-11, 0.8e-11, 2e-11}, {{"tile", 96}}},
                                    {"slow", "", {4e-11, 4e-11, 4e-11}, {}},
                                    {"fast", "", {2e-11, 2e-11, 2e-11}, {}}};
  Group group = compare("work", Unit::gflops, results);
  add_best_peer(group);
  CHECK(group.rows[0].label() == "Furl, tile 96");
  CHECK(group.rows[0].value->median == Approx(100));
  CHECK(group.rows[0].spread() == Approx(0.75));
  CHECK(group.rows[1].time_ratio == Approx(4));
  CHECK(group.ratios.at(0).value == Approx(2));
}

TEST_CASE("the plot escapes its text, and draws rows that have no length") {
  const Group group{"a < b", "x & y", {single("<none>", 0), single("less", -1), {"lost", "", {}}}};
  const std::string svg = as_svg({1, {}, {group}});
  CHECK_THAT(svg, Contains("a &lt; b (x &amp; y)") && Contains("&lt;none&gt;"));
  CHECK_THAT(svg, Contains("not reached") && !Contains("nan") && !Contains("width='-"));
}
