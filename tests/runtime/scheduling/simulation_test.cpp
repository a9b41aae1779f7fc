// Simulations small enough to work out by hand, and machines' files that are wrong.
#include <nlohmann/json.hpp>

#include "costly.jdf.hpp"
#include "each.jdf.hpp"
#include "halves.jdf.hpp"
#include "runtime/scheduling/support.hpp"
#include "sim/report.hpp"
#include "sim/simulator.hpp"
#include "unordered.jdf.hpp"

namespace {

using Json = nlohmann::json;

template <typename F>
Json simulate(const std::string& machine, F program, furl::Settings settings = {}) {
  const Scratch scratch;
  settings.simulate = scratch.write("machine.json", machine);
  setenv(furl::sim::json_variable, "1", 1);
  for (const char* const name : {"FURL_THREADS", "FURL_GPUS"}) unsetenv(name);
  return Json::parse(scratch.printed(stdout, [&] {
    Context context(settings);
    program(context);
  }));
}

// Each step has 10^6 flops, on a tile of 8,000 bytes.
void four_steps(Context& context) {
  furl::Vector<double> values(context, Index{1000} * context.ranks(), 1000);
  context.run(costly_graph(values, 4, [](Index) { return 7; }));
}

}  // namespace

TEST_CASE("a task's time comes from the machine, or else from its cost function") {
  const auto [rates, seconds] = GENERATE(table<std::string, double>({
      {R"(, "gflops": {"hop": 0.001})", 4},
      {R"(, "gflops": {"hop": {"10": 0.001, "100": 0.003}})", 2},
      {R"(, "seconds": {"hop": 3})", 12},
      {"", 28},
  }));
  const Json report =
      simulate(R"({"architectures": {"cpu": {"workers": 2)" + rates + "}}}", four_steps);
  CHECK(report["seconds"] == Approx(seconds));
  CHECK(report["critical_path_seconds"] == Approx(seconds));
  CHECK(report["area_seconds"] == Approx(seconds / 2));
  CHECK(report["gflops"] == Approx(0.004 / seconds));
}

TEST_CASE("a simulated tile takes time between nodes") {
  const Json report = simulate(R"({"architectures": {"cpu": {"workers": 1}}, "nodes": 2,
      "network": {"latency_seconds": 1, "bytes_per_second": 800}})",
                               four_steps);
  // Each of three hops has an offer, its acceptance and the tile.
  CHECK(report["seconds"] == Approx(28 + 3 * (3 + 10)));
  CHECK(report["network_bytes"] == 3 * 8000);
}

TEST_CASE("a simulated tile goes to its GPU once, unless there is no room for it") {
  const bool fits = GENERATE(true, false);
  const Json report = simulate(R"({"architectures": {"cpu": {"workers": 1},
      "gpu": {"workers": 2, "seconds": {"hop": 1}, "bus": {"latency_seconds": 1, "bytes_per_second": 8000},
              "memory_bytes": )" + std::to_string(fits ? 8000 : 7999) +
                                   "}}}",
                               four_steps);
  CHECK(report["seconds"] == Approx(fits ? 2 + 4 : 28));
  CHECK(report["bus_bytes"] == (fits ? 8000 : 0));
  CHECK(report["gpu_share"]["hop"] == (fits ? 1 : 0));
}

TEST_CASE("under any policy, a GPU with room for one task's tiles evicts and finishes") {
  const std::string scheduler =
      GENERATE("steal", "eager", "priority", "dmda", "dmdas", "heteroprio", "multiprio");
  const auto factor = [](Context& context) {
    furl::TiledMatrix<double> matrix(context, {.rows = 80, .columns = 80, .tile_rows = 10});
    context.run(unordered_graph(matrix, [](Index) { FAIL("a body ran"); }));
  };
  const auto with_room_for = [&](Index tiles) {
    return simulate(R"({"nodes": 2, "architectures": {"cpu": {"workers": 1}, "gpu": {"workers": 2,
        "gflops": {"potrf": 1, "trsm": 1, "syrk": 1, "gemm": 1},
        "bus": {"latency_seconds": 0, "bytes_per_second": 1e9}}}})",
                    factor, {.scheduler = scheduler, .gpu_bytes = 800 * tiles});
  };
  const Json tight = with_room_for(3);
  CHECK(tight["tasks"]["gpu"] == 120);
  CHECK(tight["gflops"] < tight["bound_gflops"]);
  CHECK(tight["bus_bytes"] > with_room_for(64)["bus_bytes"]);
}

TEST_CASE("a simulated task is split by its own RECURSIVE body") {
  const Json report = simulate(
      R"({"architectures": {"cpu": {"workers": 8, "seconds": {"mark": 1}}}})",
      [](Context& context) {
        furl::TiledMatrix<long> matrix(context, {.rows = 8, .columns = 8, .tile_rows = 8});
        context.run(halves_graph(matrix, [](Index, furl::Tile<long>) { FAIL("a body ran"); }));
      },
      {.inner_tile = 2, .splitting = furl::Splitting::always});
  CHECK(report["tasks"]["nested"] == 4 + 16);
  CHECK(report["seconds"] == Approx(2));
}

TEST_CASE("the area bound gives the cores what the GPUs do worst") {
  furl::sim::AreaBound bound;
  bound.add(2, 1);
  bound.add(100, 10);
  bound.add(1, std::nullopt);
  // The core has 1 + 2 + 10 x, and the GPU 10 - x.
  CHECK(bound.seconds(1, 1) == Approx(10 - 7.0 / 11));
}

TEST_CASE("a kernel that the machine lacks is an error that names it") {
  const auto program = [](Context& context) {
    furl::Vector<long> place(context, 1);
    context.run(each_graph(place, 1, ignore));
  };
  CHECK_THROWS_WITH(simulate(R"({"architectures": {"cpu": {"workers": 1}}})", program),
                    Contains("work(0) cannot be simulated") && Contains("its kernel, 'work'"));
  CHECK_THROWS_WITH(
      simulate(R"({"architectures": {"cpu": {"workers": 1, "gflops": {"work": 1}}}})", program),
      Contains("needs 'flops' in the .jdf"));
}

TEST_CASE("a wrong machine is an error that names the field") {
  const std::string cpu = R"({"architectures": {"cpu": )";
  const auto [text, reason] = GENERATE_REF(table<std::string, std::string>({
      {"", "is not JSON"},
      {"[]", "it must be an object"},
      {"{}", "architectures is missing"},
      {R"({"version": 2, "later": 1})", "it has version 2"},
      {R"({"node": 2})", "node is unknown"},
      {cpu + R"({"workers": 0}}})", "architectures.cpu.workers must be a whole number from 1"},
      {cpu + R"({"workers": 1.5}}})", "not 1.5"},
      {cpu + R"({"workers": 1, "gflops": {"a": "9"}}}})", "cpu.gflops.a must be a number above 0"},
      {cpu + R"({"workers": 1, "gflops": {"a": {"big": 1}}}}})", "a.big is not the side of a tile"},
      {cpu + R"({"workers": 1}}, "network": {"latency_seconds": 0}})",
       "bytes_per_second is missing"},
  }));
  CHECK_THROWS_WITH(simulate(text, four_steps), Contains("machine.json") && Contains(reason));
}

TEST_CASE("a machine's file may come from Windows") {
  const std::string text =
      "\xef\xbb\xbf{\r\n\"architectures\": {\"cpu\": {\"workers\": 1.0}}\r\n}\r\n";
  CHECK(simulate(text, four_steps)["seconds"] == Approx(28));
}
