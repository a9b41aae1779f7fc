#include <unistd.h>

#include <algorithm>
#include <bitset>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>

#include "drawn.jdf.hpp"
#include "edges.jdf.hpp"
#include "endless.jdf.hpp"
#include "open_ended.jdf.hpp"
#include "outer.jdf.hpp"
#include "parsec_style.jdf.hpp"
#include "races.jdf.hpp"
#include "regions.jdf.hpp"
#include "runtime/support.hpp"

bool slips(Slip which) { return slip == which; }

namespace {

using Matrix = furl::TiledMatrix<long>;
using Vector = furl::Vector<long>;

constexpr furl::Grid by_rows{.columns = 1};

// The error, without the folder of its file, or nothing.
template <typename G>
std::string verdict(Context& context, const G& graph, Slip made = Slip::nothing) {
  slip = made;
  bodies_run = 0;
  try {
    context.run(graph);
    return "";
  } catch (const furl::Error& error) {
    const std::string text = error.what();
    return text.substr(text.rfind('/', text.find(".jdf")) + 1);
  }
}

template <typename F>
std::string stderr_of(F action) {
  std::FILE* const file = std::tmpfile();
  REQUIRE(file != nullptr);
  const int original = dup(STDERR_FILENO);
  dup2(fileno(file), STDERR_FILENO);
  action();
  dup2(original, STDERR_FILENO);
  close(original);
  std::string text(4096, 0);
  std::rewind(file);
  text.resize(std::fread(text.data(), 1, text.size(), file));
  std::fclose(file);
  return text;
}

void add_task(Drawing& drawing, Index element, bool writes, const std::vector<Index>& before) {
  for (const Index task : before) drawing.after[task].push_back(std::ssize(drawing.before));
  drawing.before.push_back(before);
  drawing.after.emplace_back();
  drawing.element.push_back(element);
  drawing.writes.push_back(writes);
}

constexpr Index random_tasks = 600;

// Conflicts are ordered by the random edges where those happen to, and else by an edge of their
// own, but for the conflict that is `left_out`. True if that leaves a race.
bool draw_at_random(Drawing& drawing, Index elements, unsigned seed, Index left_out) {
  std::mt19937 random(seed);
  const auto below = [&](Index limit) { return static_cast<Index>(random()) % limit; };
  // Repeated edges use up a short search, so that the paths are left to the sweeps.
  const std::size_t repeats = seed % 8 == 0 ? 40 : 1;
  std::vector<std::bitset<random_tasks>> ancestors(random_tasks);
  bool has_race = false;
  for (Index task = 0; task < random_tasks; ++task) {
    const Index element = below(elements);
    const bool writes = below(3) == 0;
    std::vector<Index> before;
    const auto wait_for = [&](Index earlier) {
      before.insert(before.end(), repeats, earlier);
      (ancestors[task] |= ancestors[earlier]).set(earlier);
    };
    const auto is_unordered = [&](Index earlier) {
      return drawing.element[earlier] == element && (writes || drawing.writes[earlier]) &&
             !ancestors[task][earlier];
    };
    for (Index i = task == 0 ? 0 : below(4); i > 0; --i) {
      wait_for(task - 1 - below(std::min<Index>(task, 30)));
    }
    for (Index earlier = task - 1; earlier >= 0; --earlier) {
      if (is_unordered(earlier) && left_out-- != 0) wait_for(earlier);
    }
    for (Index earlier = 0; earlier < task; ++earlier) has_race |= is_unordered(earlier);
    add_task(drawing, element, writes, before);
  }
  return has_race;
}

}  // namespace

TEST_CASE("a wrong edge is refused before any task runs, and the context stays usable") {
  const auto [made, line, text] = GENERATE(table<Slip, int, std::string>({
      {Slip::no_input, 13, "no input of flow Left applies to cell(0, 0)"},
      {Slip::short_guard, 12,
       "cell(3, 0) waits on flow Up for cell(2, 0), whose flow T on line 15 does not send to it"},
      {Slip::fed_twice, 18,
       "cell(1, 0) sends flow T to flow Left of cell(1, 1) more than once, and line 13 waits for "
       "it only once"},
      {Slip::not_awaited, 19,
       "cell(1, 1) sends flow T to flow Up of cell(0, 1), which on line 12 does not wait for it"},
      {Slip::wrong_flow, 20,
       "cell(0, 1) sends flow T to flow Left of cell(1, 1), which on line 13 waits for flow T of "
       "cell(1, 0) instead"},
      {Slip::outside, 21, ""},
      {Slip::no_producer, 32, "link(0) waits on flow C for link(10), which does not exist"},
      {Slip::sent_twice, 35, "link(4) sends flow C to flow C of link(5) more than once"},
      {Slip::awaited_twice, 33,
       "link(5) waits on flow C for link(4), whose flow C on line 30 does not send to it twice"},
      {Slip::defined_twice, 41, "spot(0) is defined twice"},
      {Slip::short_cycle, 30,
       "it has a cycle of 2 tasks: link(1) waits on flow C (line 30) for link(0), which waits on "
       "flow C (line 31) for link(1)"},
      {Slip::long_cycle, 31,
       "it has a cycle of 10 tasks: link(0) waits on flow C (line 31) for link(9), "},
      {Slip::division, 26, "in the outputs of link(0): a formula divides by zero"},
  }));
  Context context({.check = true});
  Matrix d(context, {.rows = 4, .columns = 4, .tile_rows = 1, .grid = by_rows});
  const std::string error = verdict(context, edges_graph(d), made);
  CHECK_THAT(error, Catch::StartsWith("edges.jdf:" + std::to_string(line) +
                                      ": the graph is wrong: " + text));
  if (made == Slip::outside) CHECK_THAT(error, Contains("in flow T, but there is no tile (4, "));
  if (made == Slip::long_cycle) CHECK_THAT(error, Contains("and so on to link(1), which waits"));
  CHECK(bodies_run == 0);
  CHECK(verdict(context, edges_graph(d), Slip::both_twice).empty());
  CHECK(sum_over_ranks(context, bodies_run) == 30);
}

TEST_CASE("an input from another rank is refused") {
  Context context({.check = true});
  if (context.ranks() == 1) return;
  Matrix d(context, {.rows = 2, .columns = 1, .tile_rows = 1, .grid = by_rows});
  CHECK(verdict(context, edges_graph(d), Slip::remote_read) ==
        "edges.jdf:15: the graph is wrong: cell(0, 0) runs on rank 0, but its flow T takes "
        "D(1, 0), which lives on rank 1");
}

TEST_CASE("a race names both tasks") {
  const auto [made, one, other] = GENERATE(table<Slip, std::string, std::string>({
      {Slip::early_reader, "first(0) writes V(0) (flow X, line 12)",
       "reads V(0) (flow X, line 22)"},
      {Slip::early_writer, "reader(1) reads V(0)", "second(0) writes V(0) (flow X, line 32)"},
      {Slip::early_store, "store(0) writes V(0) (flow X, line 44)", "no path of edges"},
      {Slip::early_in_place, "change(0) writes it in place (flow X, line 62)", "look(0) reads it"},
  }));
  Context context({.check = true});
  Vector v(context, 2);
  Vector w(context, 2);
  CHECK_THAT(verdict(context, races_graph(v, w), made),
             Contains("the graph is wrong: a race") && Contains(one) && Contains(other));
  CHECK(bodies_run == 0);
  CHECK(verdict(context, races_graph(v, w)).empty());
}

TEST_CASE("two globals may be one collection, or share its memory") {
  Context context({.check = true});
  std::vector<long> memory(2);
  Vector v(context, 2, 1, std::span(memory));
  Vector w(context, 2, 1, std::span(memory));
  CHECK_THAT(verdict(context, races_graph(v, v)), Contains("other(0) reads W(0)"));
  CHECK(bodies_run == 0);
  CHECK_THAT(verdict(context, races_graph(v, w)), Contains("other(0) reads W(0)"));
}

TEST_CASE("only the upper and the lower region are disjoint") {
  Context context({.check = true});
  Matrix a(context, {.rows = 2, .columns = 2});
  CHECK(verdict(context, regions_graph(a)).empty());
  CHECK_THAT(verdict(context, regions_graph(a), Slip::same_half),
             Contains("above(0) writes it in place") && Contains("above(1) writes it in place"));
  CHECK_THAT(verdict(context, regions_graph(a), Slip::whole_reader), Contains("whole(0) reads it"));
}

TEST_CASE("a race in untyped flows is one warning") {
  Context context({.check = true});
  Vector v(context, 4);
  std::string errors;
  CHECK(stderr_of([&] { errors += verdict(context, parsec_style_graph(v, true)); }).empty());
  const std::string printed = stderr_of([&] {
    for (int i = 0; i < 2; ++i) errors += verdict(context, parsec_style_graph(v, false));
  });
  CHECK(errors.empty());
  CHECK(sum_over_ranks(context, std::ranges::count(printed, '\n')) == 1);
  if (printed.empty()) return;
  CHECK_THAT(printed, Contains("furl: warning: ") && Contains("writer(0) writes it in place"));
}

TEST_CASE("races are found exactly where brute force finds them") {
  Context context({.check = true});
  Vector v(context, 200);
  Index races = 0;
  for (unsigned seed = 0; seed < 120; ++seed) {
    CAPTURE(seed);
    Drawing drawing;
    const bool has_race = draw_at_random(drawing, v.nt, seed, seed % 3 == 0 ? -1 : Index{seed} / 2);
    const std::string error = verdict(context, drawn_graph(v, drawing));
    CHECK_THAT(error, Catch::Matches(has_race ? ".*: a race: .*" : ""));
    races += has_race ? 1 : 0;
  }
  CHECK(races > 40);
}

// A search from each use, or a sweep for each 64, would not end before the test's timeout.
TEST_CASE("long paths and wide barriers do not take quadratic time", "[.large]") {
  constexpr Index width = 500'000;
  Context context({.check = true});
  Vector v(context, width + 1);
  Drawing drawing;
  std::vector<Index> layer;
  for (Index round = 0; round < 3; ++round) {
    const std::vector<Index> gate = round == 0 ? std::vector<Index>{} : layer;
    layer.clear();
    for (Index i = 0; i < width; ++i) {
      layer.push_back(std::ssize(drawing.before));
      add_task(drawing, i, round != 1, gate);
    }
    for (Index i = 0; i < (round == 0 ? width : 1); ++i) {
      add_task(drawing, width, true, layer);
      layer = {std::ssize(drawing.before) - 1};
    }
  }
  CHECK(verdict(context, drawn_graph(v, drawing)).empty());
  add_task(drawing, 7, false, {width});
  CHECK_THAT(verdict(context, drawn_graph(v, drawing)), Contains("reads V(7)"));
}

TEST_CASE("a graph that is too large runs after a warning", "[.large]") {
  Context context({.check = true});
  Vector v(context, 1);
  std::string error;
  CHECK_THAT(stderr_of([&] { error = verdict(context, endless_graph(v)); }),
             Contains("runs unchecked, since it has more than 20000000 tasks"));
  CHECK_THAT(error, Contains("it has begun"));
}

TEST_CASE("a graph that ends dynamically runs after a warning") {
  Context context({.check = true});
  Vector v(context, 1);
  std::string error;
  const std::string printed = stderr_of([&] { error = verdict(context, open_ended_graph(v, 3)); });
  CHECK(error.empty());
  CHECK(sum_over_ranks(context, bodies_run) == 4);
  if (context.rank() == 0) CHECK_THAT(printed, Contains("the graph runs unchecked"));
}

TEST_CASE("nested graphs are checked") {
  Context context({.inner_tile = 1, .splitting = furl::Splitting::always, .check = true});
  Matrix a(context, {.rows = 4, .columns = 4});
  CHECK_THAT(verdict(context, outer_graph(a), Slip::no_input),
             Contains("parent(0) failed") && Contains("edges.jdf:13: the graph is wrong"));
  CHECK(bodies_run == 0);
  CHECK(verdict(context, outer_graph(a)).empty());
  CHECK(sum_over_ranks(context, bodies_run) == 30);
}

TEST_CASE("FURL_CHECK on one rank checks on all, and a bad value is refused") {
  const bool is_last = [] {
    const Context context;
    return context.rank() == context.ranks() - 1;
  }();
  const auto verdict_with = [&](const char* value) {
    setenv("FURL_CHECK", is_last ? value : "0", 1);
    Context context;
    Matrix d(context, {.rows = 4, .columns = 4, .tile_rows = 1, .grid = by_rows});
    return verdict(context, edges_graph(d), Slip::short_guard);
  };
  CHECK_THAT(verdict_with("1"), Contains("the graph is wrong"));
  CHECK(bodies_run == 0);
  CHECK_THAT(verdict_with("0"), Contains("the graph is stuck"));
  CHECK_THROWS_WITH(verdict_with("yes"), "FURL_CHECK is 0 or 1, not 'yes'");
  unsetenv("FURL_CHECK");
}
