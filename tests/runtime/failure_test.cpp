// Whatever goes wrong ends in an Error on every rank, and the context stays usable.
#include <atomic>
#include <cstdlib>

#include "broken.jdf.hpp"
#include "each.jdf.hpp"
#include "elements.jdf.hpp"
#include "pipeline.jdf.hpp"
#include "relay.jdf.hpp"
#include "runtime/support.hpp"

namespace {

void check_still_works(Context& context) {
  furl::Vector<long> values(context, context.ranks());
  context.run(relay_graph(values, 10, ignore));
  CHECK(values.gather()[0] == 45);
}

void throw_at_five(Index task) {
  if (task == 5) throw std::domain_error("five is out");
}

}  // namespace

TEST_CASE("an exception in a body reaches the waiter on every rank") {
  Context context({.threads = GENERATE(1, 3)});
  furl::Vector<long> values(context, context.ranks());
  try {
    context.run(relay_graph(values, 100, throw_at_five));
    FAIL("nothing was thrown");
  } catch (const furl::Error& error) {
    CHECK_THAT(error.what(), Contains("relay.jdf:12: step(5) failed") && Contains("five is out"));
    if (values.is_local(5 % values.nt))
      CHECK_THROWS_AS(std::rethrow_if_nested(error), std::domain_error);
  }
  check_still_works(context);
}

TEST_CASE("a failure stops the other tasks, with tiles on their way") {
  Context context({.message_bytes = 1 << 20});
  furl::Vector<long> places(context, context.ranks());
  pipeline_graph graph(
      places, 1'000'000, [](Index /*task*/, auto& tile) { tile.resize(50'000); },
      [](Index task, auto /*tile*/) { throw_at_five(task); });
  graph.all_to_all = true;
  CHECK_THROWS_WITH(context.run(graph), Contains("five is out"));
  CHECK(context.statistics().tasks < 200'000);
  check_still_works(context);
}

TEST_CASE("a failure leaves other taskpools alone") {
  Context context;
  furl::Vector<long> good(context, context.ranks());
  furl::Vector<long> bad(context, context.ranks());
  furl::Taskpool failing = context.start(relay_graph(bad, 10, [](Index /*task*/) { throw 42; }));
  context.run(relay_graph(good, 100, ignore));
  CHECK_THROWS_WITH(failing.wait(), Contains("no std::exception"));
  CHECK(good.gather()[0] == 4950);
}

TEST_CASE("a wrong graph names a task, its flow and its line") {
  const auto [fault, expected] = GENERATE(table<Fault, std::string>({
      {short_guard,
       "broken.jdf:13: the graph is stuck: cell(3, 0) waits on flow Up for cell(2, 0), whose flow "
       "T on line 16 does not send to it"},
      {short_chain, "broken.jdf:28: the graph is stuck: link(5) waits on flow C for link(4)"},
      {no_producer,
       "broken.jdf:30: the graph is stuck: link(0) waits on flow C for link(10), which does not "
       "exist"},
      {cycle, "which in turn waits for it: the graph has a cycle"},
      {no_input, "no input of its flow Left applies"},
      {fed_twice, "cell(1, 1)"},
      {not_awaited, "flow Up of cell(0, 1) on line 13, which does not name it as an input"},
      {wrong_sender,
       "it sends to flow C of link(3) on line 28, which does not name it as an input"},
      {sent_twice, "more tasks ran than the graph has"},
      {outside, "there is no tile (4, 0) in a collection of 4 x 4 tiles"},
      {division, "a formula divides by zero"},
  }));
  Context context;
  furl::TiledMatrix<long> matrix(context,
                                 {.rows = 4, .columns = 4, .tile_rows = 1, .grid{1, 0, 1, 2}});
  context.run(broken_graph(matrix, no_fault));
  CHECK_THROWS_WITH(context.run(broken_graph(matrix, fault)), Contains(expected));
  check_still_works(context);
}

TEST_CASE("reading another rank's element is an error, never a wrong value") {
  Context context;
  if (context.ranks() == 1) return;
  furl::TiledMatrix<long> matrix(context, {.rows = 4, .columns = 4, .tile_rows = 1});
  CHECK_THROWS_WITH(context.run(broken_graph(matrix, remote_read)),
                    Contains("cannot be reached from rank"));
}

TEST_CASE("all ranks agree on the outcome when a failure comes late") {
  Context context;
  // The second row of tiles is too short for what is written back to it.
  furl::TiledMatrix<long> matrix(
      context, {.rows = 3, .columns = 4, .tile_rows = 2, .tile_columns = 1, .grid{.columns = 1}});
  Index reported = 0;
  for (int round = 0; round < 300; ++round) {
    try {
      context.run(elements_graph(matrix));
    } catch (const furl::Error& error) {
      reported += Contains("cannot be written to one of 1 x 1").match(error.what()) ? 1 : 0;
    }
  }
  CHECK(reported == 300);
}

TEST_CASE("a long task is no stall") {
  Context context;
  furl::Vector<long> values(context, context.ranks());
  context.run(relay_graph(values, 3, [](Index /*task*/) { std::this_thread::sleep_for(100ms); }));
  CHECK(values.gather()[0] == 3);
}

TEST_CASE("an assumption is checked when the graph starts") {
  Context context;
  furl::Vector<long> values(context, 1);
  CHECK_THROWS_WITH(
      context.run(relay_graph(values, 0, ignore)),
      Contains("relay.jdf:10 assumes N >= 1, which is false with") && Contains("N = 0"));
}

TEST_CASE("misuse of a context is an error") {
  Context context;
  furl::Vector<long> values(context, 1);
  Context other;
  CHECK_THROWS_WITH(other.run(relay_graph(values, 1, ignore)),
                    Contains("V belongs to another context"));
  const auto nest = [&](Index /*task*/) { context.run(each_graph(values, 1, ignore)); };
  CHECK_THROWS_WITH(context.run(each_graph(values, 1, nest)),
                    Contains("must not wait for its own context"));
}

TEST_CASE("an exception in the program gives up its taskpools") {
  Context context;
  furl::Vector<long> values(context, context.ranks());
  const auto leave_early = [&] {
    const furl::Taskpool endless = context.start(
        relay_graph(values, 1'000'000, [](Index /*task*/) { std::this_thread::sleep_for(1ms); }));
    throw std::logic_error("early");
  };
  CHECK_THROWS_WITH(leave_early(), "early");
  check_still_works(context);
}

TEST_CASE("a bad setting lists the good ones") {
  CHECK_THROWS_WITH(Context({.scheduler = "fifo"}),
                    Contains("the schedulers are auto, steal, eager, priority"));
  CHECK_THROWS_WITH(Context({.threads = 0}),
                    Contains("Settings::threads must be a whole number from 1"));
  const auto [name, value, expected] = GENERATE(table<const char*, const char*, const char*>({
      {"FURL_THREADS", "2x", "FURL_THREADS must be a whole number from 1 to 4096, not '2x'"},
      {"FURL_BROADCAST", "ring", "star, chain or binomial, not 'ring'"},
      {"FURL_STATS", "yes", "FURL_STATS is 0 or 1"},
  }));
  setenv(name, value, 1);
  CHECK_THROWS_WITH(Context(), Contains(expected));
  unsetenv(name);
}

TEST_CASE("ranks that disagree get an error, not a hang") {
  Context context;
  if (context.ranks() == 1) return;
  furl::Vector<long> values(context, context.ranks());
  const bool is_odd = context.rank() == 1;
  SECTION("on a size") {
    CHECK_THROWS_WITH(context.run(relay_graph(values, is_odd ? 11 : 10, ignore)),
                      Contains("the ranks disagree") && Contains("N = 10") && Contains("N = 11"));
  }
  SECTION("on the graph") {
    CHECK_THROWS_WITH(is_odd ? context.run(each_graph(values, 10, ignore))
                             : context.run(relay_graph(values, 10, ignore)),
                      Contains("relay_graph") && Contains("each_graph"));
  }
  SECTION("on a collection") {
    CHECK_THROWS_WITH(furl::Vector<long>(context, is_odd ? 3 : 4), Contains("the ranks disagree"));
  }
  SECTION("on a collective") {
    CHECK_THROWS_WITH(is_odd ? context.barrier() : void(sum_over_ranks(context, 1)),
                      Contains("in a barrier"));
  }
  SECTION("on going on") {
    if (is_odd) return;
    CHECK_THROWS_WITH(context.run(relay_graph(values, 10, ignore)),
                      Contains("rank 1 is destroying its context"));
    return;
  }
  check_still_works(context);
}
