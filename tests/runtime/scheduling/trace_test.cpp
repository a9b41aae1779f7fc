// What FURL_TRACE and FURL_STATS give.
#include <map>
#include <nlohmann/json.hpp>

#include "costly.jdf.hpp"
#include "each.jdf.hpp"
#include "halves.jdf.hpp"
#include "runtime/scheduling/support.hpp"
#include "trace/recorder.hpp"

namespace {

using Json = nlohmann::json;

// By name, and of one category: "" for tasks.
std::multimap<std::string, Json> slices_in(const std::string& path, const std::string& category) {
  const Json trace = Json::parse(text_of(path));
  CHECK(trace["otherData"]["furl_trace_version"] == 1);
  std::multimap<std::string, Json> slices;
  for (const Json& event : trace["traceEvents"]) {
    if (event["ph"] == "X" && event.value("cat", "") == category)
      slices.emplace(event["name"], event);
  }
  return slices;
}

Index start_of(const Json& slice) { return std::llround(1000 * slice["ts"].get<double>()); }
Index end_of(const Json& slice) {
  return start_of(slice) + std::llround(1000 * slice["dur"].get<double>());
}

double no_price(Index /*task*/) { return -1; }

}  // namespace

TEST_CASE("a trace has every task and message, with all ranks on one clock", "[ranks]") {
  const Scratch scratch;
  constexpr Index steps = 3000;
  const Index tile = GENERATE(1, 1000);
  int ranks = 0;
  {
    // Each rank names a file of its own, and the first one's counts.
    Context context({.threads = 2, .trace = scratch / "run.json"});
    furl::Vector<double> values(context, tile * context.ranks(), tile);
    context.run(costly_graph(values, steps, no_price));
    ranks = context.rank() == 0 ? context.ranks() : 0;
  }
  if (ranks == 0) return;
  const auto tasks = slices_in(scratch / "run.json", "");
  REQUIRE(std::ssize(tasks) == steps);
  const auto step = [&](Index k) { return tasks.find("step(" + std::to_string(k) + ")")->second; };
  Index wrong = 0;
  for (Index k = 1; k < steps; ++k) {
    const Index ready =
        start_of(step(k)) - std::llround(1000 * step(k)["args"]["wait"].get<double>());
    wrong += step(k)["pid"] != k % ranks ? 1 : 0;
    // A message may leave before its task has ended.
    wrong += (ranks == 1 ? ready == end_of(step(k - 1)) : ready > start_of(step(k - 1))) ? 0 : 1;
  }
  CHECK(wrong == 0);
  const auto messages = slices_in(scratch / "run.json", "message");
  CHECK(std::ssize(messages) == (ranks == 1 ? 0 : steps - 1));
  if (ranks > 1) CHECK(messages.begin()->second["args"]["bytes"] == 8 * tile);
  CHECK(std::ssize(slices_in(scratch / "run.json", "graph")) == ranks);
}

TEST_CASE("a nested task names its parent, and lies within it") {
  const Scratch scratch;
  {
    Context context(
        {.inner_tile = 2, .splitting = furl::Splitting::always, .trace = scratch / "run.json"});
    furl::TiledMatrix<long> matrix(context, {.rows = 4, .columns = 12, .tile_rows = 4});
    context.run(halves_graph(matrix, [](Index, furl::Tile<long>) {}));
  }
  const auto parents = slices_in(scratch / "run.json", "split");
  REQUIRE(parents.size() == 3);
  std::map<std::string, int> parts;
  for (const auto& [name, task] : slices_in(scratch / "run.json", "")) {
    if (!task.contains("args") || !task["args"].contains("parent")) continue;
    const Json& parent = parents.find(task["args"]["parent"])->second;
    CHECK(start_of(parent) <= start_of(task));
    CHECK(end_of(task) <= end_of(parent));
    ++parts[parent["name"]];
  }
  CHECK(parts ==
        std::map<std::string, int>{{"mark(0, 0)", 4}, {"mark(0, 1)", 4}, {"mark(0, 2)", 4}});
}

TEST_CASE("the contexts of a process share a trace") {
  const Scratch scratch;
  for (int run = 0; run < 2; ++run) {
    Context context({.trace = scratch / "run.json"});
    furl::Vector<long> place(context, 1);
    context.run(each_graph(place, 1, ignore));
  }
  const auto tasks = slices_in(scratch / "run.json", "");
  REQUIRE(tasks.size() == 2);
  CHECK(end_of(tasks.begin()->second) < start_of(tasks.rbegin()->second));
}

TEST_CASE("a trace that cannot be written is an error before anything runs", "[ranks]") {
  CHECK_THROWS_WITH(Context({.trace = "/no/such/folder/run.json"}),
                    Contains("cannot write a trace to /no/such/folder/run.json"));
  CHECK_THROWS_WITH(Context({.trace = "."}), Contains("not a regular file"));
}

TEST_CASE("any name stays text in a trace") {
  const Scratch scratch;
  furl::trace::Spool spool(scratch / "");
  furl::trace::Recorder recorder(&spool, 1);
  furl::detail::GraphInfo graph{};
  graph.name = "\"},{\\\n<&\xff";
  recorder.add_graph(graph, 0, 1);
  std::string text = "[0";
  recorder.write_json(0, 0, {}, [&](std::string_view piece) { text += piece; });
  const Json events = Json::parse(text + "]");
  CHECK(std::ranges::count_if(events, [](const Json& event) {
          return event.contains("name") && event["name"] == "\"},{\\\n<&\uFFFD";
        }) == 1);
}

TEST_CASE("statistics say where the time went") {
  const Scratch scratch;
  const std::string text = scratch.printed(stderr, [] {
    Context context({.threads = 2, .stats = true});
    furl::Vector<long> place(context, 1);
    context.run(each_graph(place, 1, [](Index) { std::this_thread::sleep_for(50ms); }));
  });
  const auto row = [&](const std::string& last_word) {
    return text.substr(text.rfind("cores", text.find(last_word)) + 5);
  };
  Index tasks = 0;
  double busy = 0;
  double idle = 0;
  std::istringstream(row("each_graph.work")) >> tasks >> busy;
  std::istringstream(row("idle")) >> idle;
  CAPTURE(text);
  CHECK(tasks == 1);
  CHECK(busy >= 0.049);
  CHECK(idle >= busy);
}

TEST_CASE("ten million events are streamed", "[.][ten-million]") {
  const Scratch scratch;
  constexpr Index steps = 10'000'000;
  {
    Context context({.trace = scratch / "run.json"});
    furl::Vector<double> value(context, 1);
    context.run(costly_graph(value, steps, no_price));
  }
  CHECK(peak_memory_bytes() < 100 << 20);
  Index tasks = 0;
  std::ifstream file(scratch / "run.json");
  for (std::string line; std::getline(file, line);)
    tasks += line.find("step(") != std::string::npos ? 1 : 0;
  CHECK(tasks == steps);
}
