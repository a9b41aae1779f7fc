// Flows with `reduce`. These pass on any number of ranks, unless they are tagged [one-rank].
#include <atomic>
#include <cmath>
#include <mutex>

#include <nlohmann/json.hpp>

#include "folding.jdf.hpp"
#include "miswired.jdf.hpp"
#include "operands.jdf.hpp"
#include "quartered.jdf.hpp"
#include "runtime/scheduling/support.hpp"
#include "sim/report.hpp"
#include "sim/simulator.hpp"

namespace {

using Tile = furl::NewTile<double>;
using Vector = furl::Vector<double>;

constexpr Index parts = 60;
const std::plus<> add;

void fill_with_number(Index i, Tile& tile) {
  std::fill_n(tile.data, tile.size(), static_cast<double>(i + 1));
}

// Of all magnitudes, so that another order gives other bits.
double rough(Index i, Index row) { return std::sin(1 + i + row) * std::pow(3.0, i * 7 % 23); }

// In the order that folding.jdf writes.
template <typename Operation>
double folded_in_order(Index row, double old, Operation operation) {
  double result = rough(0, row);
  for (Index i = 2; i < parts; i += 2) result = operation(result, rough(i, row));
  result = operation(result, old);
  for (Index i = parts - 1; i > 0; i -= 2) result = operation(result, rough(i, row));
  return result;
}

// Counts the tiles that it was shown and that have been neither freed nor written since.
class Census {
 public:
  [[nodiscard]] Index alive() const { return token_.use_count() - 1; }
  [[nodiscard]] Index most() const { return most_; }

  auto watcher() {
    return [this](furl::Tile<const double> tile) {
      furl::derived(tile, 0, [&] { return token_; });
      const std::lock_guard lock(lock_);
      most_ = std::max(most_, alive());
    };
  }

 private:
  const std::shared_ptr<int> token_ = std::make_shared<int>();
  std::mutex lock_;
  Index most_ = 0;
};

void run_miswired(bool check, std::array<long, 3> copies, long elements = 1,
                  bool is_writer_between = false) {
  Context context({.check = check});
  furl::Vector<long> values(context, 1);
  context.run(miswired_graph(values, copies.data(), &elements, is_writer_between));
  CHECK(values.gather() == std::vector<long>{3});
}

}  // namespace

TEST_CASE("every operand is folded once, under any policy") {
  const char* const policy = GENERATE("steal", "eager", "priority", "dmdas", "multiprio");
  Context context({.threads = GENERATE(1, 4), .scheduler = policy});
  // The larger tiles do not travel with their activations.
  for (const Index rows : {3, 1000}) {
    for (const Index count : {Index{0}, Index{1}, parts}) {
      Vector sums(context, 5 * rows, rows);
      sums.fill([](Index /*entry*/) { return 0.5; });
      context.run(folding_graph<double>(sums, count, false, fill_with_number, add, {}));
      std::vector<double> expected(5 * rows, 0.5);
      std::fill_n(expected.begin(), rows, static_cast<double>(1 + count * (count + 1)) / 2);
      CHECK(sums.gather() == expected);
    }
  }
}

TEST_CASE("an ordered reduction has the bits of a loop over its inputs") {
  const char* const policy = GENERATE("steal", "eager", "dmda", "heteroprio");
  Context context({.threads = GENERATE(1, 2, 4), .scheduler = policy, .message_bytes = 20000});
  constexpr Index rows = 400;
  const auto make = [](Index i, Tile& tile) {
    if (i % 13 == 0) std::this_thread::sleep_for(500us);
    for (Index row = 0; row < rows; ++row) tile[row] = rough(i, row);
  };
  // The second shows any operand that is out of place, or on the wrong side.
  using Operation = std::function<double(double, double)>;
  for (const Operation& operation :
       {Operation(add), Operation([](double a, double b) { return b - a / 2 * 3; })}) {
    Vector sums(context, 5 * rows, rows);
    sums.fill([](Index /*entry*/) { return 0.1; });
    context.run(folding_graph<double>(sums, parts, true, make, operation, {}));
    std::vector<double> expected(5 * rows, 0.1);
    for (Index row = 0; row < rows; ++row) expected[row] = folded_in_order(row, 0.1, operation);
    CHECK(sums.gather() == expected);
  }
  double upwards = 0.1;
  for (Index i = 0; i < parts; ++i) upwards += rough(i, 0);
  CHECK(upwards != folded_in_order(0, 0.1, add));
}

TEST_CASE("only a fixed order keeps operands waiting", "[one-rank]") {
  Context context({.threads = 3, .scheduler = "priority"});
  Vector sums(context, 1);
  Census loose;
  context.run(folding_graph<double>(sums, 2000, false, fill_with_number, add, loose.watcher()));
  CHECK(loose.most() <= 2 * 3 + 1);
  Census fixed;
  context.run(folding_graph<double>(sums, 2000, true, fill_with_number, add, fixed.watcher()));
  CHECK(fixed.most() >= 1000);
  CHECK(loose.alive() + fixed.alive() == 0);
}

TEST_CASE("a reduction that fails frees its operands") {
  Context context({.threads = 3});
  const bool is_ordered = GENERATE(false, true);
  Vector sums(context, 5);
  Census census;
  const auto run = [&](const std::function<void(Index, Tile&)>& make,
                       const std::function<double(double, double)>& operation) {
    context.run(folding_graph<double>(sums, parts, is_ordered, make, operation, census.watcher()));
  };
  // The last calls are made by the task itself.
  for (const int last : {0, 10, 59}) {
    std::atomic<int> calls = 0;
    const auto tiring = [&](double a, double b) {
      if (calls++ == last) throw std::runtime_error("tired");
      return a + b;
    };
    CHECK_THROWS_WITH(run(fill_with_number, tiring), Contains("tired"));
  }
  const auto failing = [](Index i, Tile& tile) {
    if (i == parts / 2) throw std::runtime_error("no part");
    fill_with_number(i, tile);
  };
  CHECK_THROWS_WITH(run(failing, add), Contains("no part"));
  const auto uneven = [](Index i, Tile& tile) {
    if (i == parts / 2) tile.resize(2, 3);
    fill_with_number(i, tile);
  };
  CHECK_THROWS_WITH(run(uneven, add), Contains(is_ordered ? "X of fixed(1)" : "X of loose(0)") &&
                                          Contains("cannot reduce a tile") && Contains("2 x 3"));
  CHECK(sum_over_ranks(context, census.most()) > 0);
  CHECK(census.alive() == 0);
}

TEST_CASE("a reduction writes over no operand that others hold or a collection keeps") {
  Context context({.threads = GENERATE(1, 3), .check = true});
  constexpr Index tiles = 6;
  const furl::MatrixSpec spec{.rows = 2 * tiles,
                              .columns = 3,
                              .tile_rows = 2,
                              .tile_columns = 3,
                              .grid = {.rows = context.ranks()},
                              .layout = GENERATE(furl::Layout::tile, furl::Layout::lapack)};
  const auto matrix_of = [&](const std::function<long(Index, Index)>& entry) {
    furl::TiledMatrix<long> matrix(context, spec);
    matrix.fill(entry);
    return matrix;
  };
  const auto first = [](Index row, Index column) { return 1 + row + 20 * column; };
  const auto total = [&](Index row, Index column) {
    const Index i = row / 2;
    Index sum = first(row, column) + 1 + 1000 * (tiles * (tiles - 1) / 2 + i);
    for (Index above = row % 2; above < row; above += 2) sum += first(above, column);
    return sum + (i % 2 == 0 ? first(row, column) : 0);
  };
  const auto kept = matrix_of(first);
  auto lent = matrix_of(first);
  auto seen = matrix_of(first);
  auto sums = matrix_of(first);
  furl::Vector<long> others(context, 2);
  others.fill([](Index /*entry*/) { return 10; });
  context.run(operands_graph(kept, lent, seen, sums, others));
  CHECK(sums.gather() == matrix_of(total).gather());
  CHECK(kept.gather() == matrix_of(first).gather());
  CHECK(lent.gather() == matrix_of([&](Index i, Index j) { return first(i, j) + 1; }).gather());
  CHECK(seen.gather() == matrix_of([](Index i, Index /*j*/) { return i / 2 * 1000; }).gather());
  CHECK(others.gather() == std::vector<long>{10, 3 * 10 + 2 * 3 + 100});
}

TEST_CASE("a result can be split, and a nested graph can reduce") {
  Context context({.threads = 2, .inner_tile = 1, .splitting = furl::Splitting::always});
  furl::TiledMatrix<long> matrix(context, {.rows = 8, .columns = 8, .tile_rows = 4});
  matrix.fill([](Index row, Index column) { return row + 8 * column; });
  context.run(quartered_graph(matrix));
  CHECK(matrix.gather()[0] == 63 * 64 / 2 + 1);
}

TEST_CASE("operands that are missing, repeated or absent are errors in a run") {
  run_miswired(false, {1, 1, 1});
  CHECK_THROWS_WITH(run_miswired(false, {1, 0, 1}),
                    Contains("stuck: total(0) waits on flow X for part(1)"));
  CHECK_THROWS_WITH(run_miswired(false, {1, 2, 0}),
                    Contains("X of total(0) on line 30 is not sent what it waits for"));
  CHECK_THROWS_AS(run_miswired(false, {1, 2, 1}), furl::Error);
  CHECK_THROWS_WITH(run_miswired(false, {1, 1, 1}, 0), Contains("no input of its flow Y applies"));
}

TEST_CASE("FURL_CHECK knows reductions") {
  run_miswired(true, {1, 1, 1});
  CHECK_THROWS_WITH(run_miswired(true, {1, 0, 1}),
                    Contains("wrong: total(0) waits on flow X for part(1)"));
  CHECK_THROWS_WITH(run_miswired(true, {1, 2, 1}), Contains("X of total(0) more than once"));
  CHECK_THROWS_WITH(run_miswired(true, {1, 1, 1}, 0), Contains("no input of flow Y applies"));
  CHECK_THROWS_WITH(run_miswired(true, {1, 1, 1}, 1, true),
                    Contains("a race on shared data: writer(0) writes it in place"));
}

TEST_CASE("the simulator sends each operand, and runs no operation", "[one-rank]") {
  const Scratch scratch;
  const std::string machine = scratch.write("machine.json", R"({"nodes": 2, "architectures":
      {"cpu": {"workers": 2, "seconds": {"part": 1, "show": 1, "loose": 3}}}})");
  setenv(furl::sim::json_variable, "1", 1);
  unsetenv("FURL_THREADS");
  const auto report = nlohmann::json::parse(scratch.printed(stdout, [&] {
    Context context({.simulate = machine});
    Vector sums(context, 20, 10);
    context.run(folding_graph<double>(sums, 4, false, {}, {}, {}));
  }));
  CHECK(report["seconds"] == Approx(5).epsilon(0.01));
  CHECK(report["network_bytes"] == sizeof(double) * 2 * 10);
}
