// The policies' arithmetic, on the worked examples of their papers.
#include <deque>

#include "runtime/scheduling/support.hpp"
#include "sched/dispatcher.hpp"
#include "sched/policies/dmda.hpp"
#include "sched/policies/multiprio.hpp"
#include "uneven.jdf.hpp"
#include "unfolding.jdf.hpp"
#include "unordered.jdf.hpp"

namespace {

using namespace furl::sched;

constexpr int potrf = 0;
constexpr int trsm = 1;
constexpr int syrk = 2;
constexpr int gemm = 3;

// Cholesky's tasks on 3 x 3 tiles, with whatever times and data a test gives them.
class Bench {
 public:
  class Task final : public Job {
   public:
    Task(Bench& bench, const furl::core::TaskId& id, Index priority)
        : Job(bench.dispatcher, bench.graph_, id, priority) {}

    double on_core = 1;
    double on_gpu = 1;
    std::vector<Operand> operands;

    [[nodiscard]] bool can_run_on(int worker) const override {
      return roster().seats[worker].unit != Unit::all_cores;
    }
    void fail() override { throw; }

   private:
    [[nodiscard]] bool suits(const furl::detail::ClassInfo& other, Unit unit) const override {
      return unit != Unit::gpu || std::string_view(other.name) != "syrk";
    }
    furl::model::Prediction predict(const Seat& seat) override {
      return {seat.unit == Unit::gpu ? on_gpu : on_core, true};
    }
    std::vector<Operand> locate() override { return operands; }
  };

  // One core. A byte takes a second on a bus.
  Bench(const std::string& scheduler, int gpus) : dispatcher(roster_of(gpus), scheduler) {}

  Dispatcher dispatcher;
  static constexpr int core = 0;
  static constexpr int first_gpu = 2;

  Task& task(int task_class, std::vector<Index> key, Index priority = 0) {
    return tasks_.emplace_back(*this, ids_.emplace_back(task_class, std::move(key)), priority);
  }

  Task& timed(double on_core, double on_gpu, Index priority = 0) {
    Task& made = task(gemm, {2, 1, 0}, priority);
    made.on_core = on_core;
    made.on_gpu = on_gpu;
    return made;
  }

  /// What each worker gets now.
  std::map<int, Job*> dispatch() {
    std::map<int, Job*> given;
    dispatcher.dispatch(0, [&](Job& job, int worker) { given[worker] = &job; });
    return given;
  }

 private:
  static Roster roster_of(int gpus) {
    Roster roster(1);
    for (int gpu = 0; gpu < gpus; ++gpu) roster.add_gpu("GPU", 100, 1, {{0, 1}, {0, 1}});
    return roster;
  }

  Context context_{{.threads = 1}};
  furl::TiledMatrix<double> matrix_{context_, {.rows = 3, .columns = 3, .tile_rows = 1}};
  furl::detail::Graph graph_ = furl_instantiate(unordered_graph(matrix_, ignore));
  std::deque<furl::core::TaskId> ids_;
  std::deque<Task> tasks_;
};

Operand tile(Index bytes, bool writes, bool is_on_gpu) {
  return {nullptr, bytes, writes, true, is_on_gpu ? 1U : 0U};
}

}  // namespace

TEST_CASE("dmda weighs a transfer beside the end") {
  const std::array<Offer, 2> offers{{{.free = 2, .transfer = 0, .run = 10}, {5, 8, 1}}};
  CHECK(offers[0].end() == 12);
  CHECK(offers[1].end() == 9);
  CHECK(cheapest(offers) == 0);
  CHECK(cheapest(offers, 0) == 1);
}

TEST_CASE("dmda counts on data that a queued task will have fetched") {
  Bench bench("dmda", 1);
  Bench::Task& first = bench.timed(100, 1);
  Bench::Task& second = bench.timed(12, 1);
  first.operands = second.operands = {tile(8, false, false)};
  bench.dispatcher.push(first, 0);
  bench.dispatcher.push(second, 0);
  CHECK(bench.dispatch() == std::map<int, Job*>{{Bench::first_gpu, &first}});
  CHECK(bench.dispatcher.busy_seconds(Bench::first_gpu) == 9);
}

TEST_CASE("dmdas takes the most urgent task, and of those the one that lacks least") {
  Bench bench("dmdas", 1);
  Bench::Task& patient = bench.timed(1000, 1, 0);
  Bench::Task& lacking = bench.timed(1000, 1, 1);
  Bench::Task& whole = bench.timed(1000, 1, 1);
  lacking.operands = {tile(1, false, false)};
  for (Job* const job : {&patient, &lacking, &whole}) bench.dispatcher.push(*job, 0);
  for (Job* const expected : {&whole, &lacking, &patient}) {
    REQUIRE(bench.dispatch()[Bench::first_gpu] == expected);
    bench.dispatcher.finished(*expected);
  }
}

TEST_CASE("under heteroprio a core that is 16.6 times slower than 3 GPUs needs 50 tasks") {
  Bench bench("heteroprio", 3);
  for (int i = 0; i < 3 + 49; ++i) bench.dispatcher.push(bench.timed(16.6, 1), 0);
  CHECK_FALSE(bench.dispatch().contains(Bench::core));
  bench.dispatcher.push(bench.timed(16.6, 1), 0);
  CHECK(bench.dispatch().contains(Bench::core));
}

TEST_CASE("multiprio's gains are those of its authors' example") {
  Gains gains(2);
  const auto check = [&](const Times& times, double first, double second) {
    CHECK(gains.of(times, 0) == Approx(first).margin(1e-3));
    CHECK(gains.of(times, 1) == Approx(second).margin(1e-3));
  };
  check({{3, 3}}, 0.5, 0.5);
  check({{1, 20}}, 1, 0);
  check({{5, 10}}, 0.631, 0.368);
  check({{20, 10}}, 0.236, 0.763);
  CHECK(gains.of({{7, never}}, 0) == 1);
}

TEST_CASE("NOD comes from the formulas, for the tasks that an architecture can run") {
  Bench bench("multiprio", 1);
  CHECK(bench.task(potrf, {0}).nod_on(Bench::core) == 2);
  CHECK(bench.task(trsm, {1, 0}).nod_on(Bench::core) == 1.5);
  CHECK(bench.task(trsm, {2, 0}).nod_on(Bench::core) == 1.5);
  CHECK(bench.task(gemm, {2, 1, 0}).nod_on(Bench::core) == 0.5);
  CHECK(bench.task(trsm, {1, 0}).nod_on(Bench::first_gpu) == 0.5);
}

TEST_CASE("locality counts what is written squared") {
  Bench bench("multiprio", 1);
  const auto score = [&](bool has_factors, bool has_result) {
    Bench::Task& task = bench.timed(1, 1);
    task.operands = {tile(10, false, has_factors), tile(10, false, has_factors),
                     tile(10, true, has_result)};
    return locality_score(task.locality_on(Bench::first_gpu));
  };
  CHECK(score(true, false) == 20);
  CHECK(score(false, true) == 100);
  CHECK(score(true, true) == 120);
}

TEST_CASE("under multiprio a core helps a busy GPU, with what that does worst") {
  Bench bench("multiprio", 1);
  Bench::Task& modest = bench.timed(4, 1);
  Bench::Task& best = bench.timed(50, 1);
  bench.dispatcher.push(modest, 0);
  bench.dispatcher.push(best, 0);
  CHECK(bench.dispatch() == std::map<int, Job*>{{Bench::first_gpu, &best}});
  bench.dispatcher.push(bench.timed(50, 1), 0);
  CHECK(bench.dispatch() == std::map<int, Job*>{{Bench::core, &modest}});
}

TEST_CASE("without priorities, an affine schedule gives the order") {
  Bench bench("priority", 0);
  const std::vector<Job*> chain{&bench.task(potrf, {0}),      &bench.task(trsm, {2, 0}),
                                &bench.task(gemm, {2, 1, 0}), &bench.task(trsm, {2, 1}),
                                &bench.task(syrk, {2, 1}),    &bench.task(potrf, {2})};
  for (std::size_t i = 1; i < chain.size(); ++i)
    CHECK(chain[i - 1]->urgency() > chain[i]->urgency());
}

TEST_CASE("no policy reads a guard that the task's body has yet to decide") {
  const Scratch scratch;
  Context context({.threads = 1, .scheduler = GENERATE("priority", "multiprio")});
  furl::Vector<long> place(context, 1);
  std::vector<bool> goes_on;
  context.run(unfolding_graph(place, goes_on));
  CHECK(goes_on == std::vector{true, true, false});
}

TEST_CASE("without an affine schedule, NOD gives the order") {
  Context context({.threads = 1, .scheduler = "priority"});
  furl::Vector<long> place(context, 1);
  std::vector<Index> order;
  context.run(uneven_graph(place, [&](Index k) { order.push_back(k); }));
  CHECK(order == std::vector<Index>{3, 2, 1, 0});
}
