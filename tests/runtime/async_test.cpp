// Actions that run beside the caller. Catch2 is not thread-safe, so they return what is checked.
#include <algorithm>
#include <atomic>
#include <memory>
#include <optional>
#include <random>

#include "each.jdf.hpp"
#include "relay.jdf.hpp"
#include "runtime/support.hpp"

namespace {

using Flag = std::atomic<bool>;

bool comes_true(const Flag& flag) {
  return eventually([&] { return flag.load(); });
}

bool is_last_rank(const Context& context) { return context.rank() == context.ranks() - 1; }

// Every kind of collective call, with sizes that are the same for all values of `mark`: calls that
// were mixed up would not be refused, but give a wrong result.
bool collectives_keep(Context& context, Index mark) {
  furl::Vector<long> values(context, Index{500} * context.ranks(), 500);
  values.fill([&](Index /*entry*/) { return mark; });
  context.run(relay_graph(values, 10, ignore));
  Index told = is_last_rank(context) ? mark : -1;
  context.broadcast(std::as_writable_bytes(std::span(&told, 1)), context.ranks() - 1);
  context.fail_together([] {});
  const Index sum = sum_over_ranks(context, mark);
  const long relayed = values.gather()[0];
  return told == mark && sum == mark * context.ranks() && relayed == mark + 45;
}

}  // namespace

TEST_CASE("async returns at once, and wait gives the result once", "[async]") {
  Context context;
  Flag has_returned = false;
  auto pending = context.async([&, owned = std::make_unique<Index>(0)]() mutable {
    *owned = sum_over_ranks(context, comes_true(has_returned) ? 1 : 0);
    return std::move(owned);
  });
  context.barrier();
  has_returned = true;
  CHECK(*pending.wait() == context.ranks());
  CHECK_THROWS_WITH(pending.wait(), Contains("taken already"));
}

TEST_CASE("async does not wait for the other ranks", "[async]") {
  Context context;
  Context beside;
  if (context.rank() != 0) beside.barrier();
  auto pending = context.async([&] { return collectives_keep(context, 1); });
  if (context.rank() == 0) beside.barrier();
  CHECK(pending.wait());
}

TEST_CASE("actions and their caller each have their own order of collectives", "[async]") {
  Context context;
  std::vector<furl::Pending<bool>> actions;
  for (Index mark = 1; mark <= 5; ++mark) {
    actions.push_back(context.async([&context, mark] {
      std::this_thread::sleep_for((mark + context.rank()) % 3 * 300us);
      auto inner = context.async([&] { return collectives_keep(context, 10 * mark); });
      const bool is_right = collectives_keep(context, mark);
      return inner.wait() && is_right;
    }));
  }
  CHECK(collectives_keep(context, 1000));
  std::ranges::shuffle(actions, std::mt19937(context.rank()));
  for (furl::Pending<bool>& action : actions) CHECK(action.wait());
}

TEST_CASE("an action may return a matrix, a taskpool or an action", "[async]") {
  Context context;
  auto values = context.async([&] { return furl::Vector<long>(context, context.ranks()); }).wait();
  context.async([&] { return context.start(relay_graph(values, 100, ignore)); }).wait().wait();
  CHECK(values.gather()[0] == 4950);
  const auto inner = [&] { return collectives_keep(context, 1); };
  CHECK(context.async([&] { return context.async(inner); }).wait().wait());
}

TEST_CASE("what an action throws on every rank keeps its type", "[async]") {
  Context context;
  auto pending = context.async([]() -> int { throw std::out_of_range("too far"); });
  CHECK_THROWS_AS(pending.wait(), std::out_of_range);
  CHECK_THROWS_WITH(pending.wait(), "too far");
}

TEST_CASE("what an action throws on one rank reaches all", "[async]") {
  Context context;
  furl::Vector<long> values(context, context.ranks());
  const int when = GENERATE(0, 1, 2, 3);
  const auto slip_at = [&](int now) {
    if (now == when && is_last_rank(context)) throw std::runtime_error("a slip");
  };
  auto sound = context.async([&] { return collectives_keep(context, 1); });
  auto faulty = context.async([&] {
    slip_at(0);
    furl::Taskpool pool = context.start(relay_graph(values, 50, ignore));
    slip_at(1);
    pool.wait();
    slip_at(2);
    context.barrier();
    slip_at(3);
    return 1;
  });
  CHECK_THROWS_WITH(faulty.wait(), "a slip");
  CHECK(sound.wait());
  CHECK(collectives_keep(context, 2));
}

TEST_CASE("an action that ends early on one rank fails on all", "[async]") {
  Context context;
  if (context.ranks() == 1) return;
  const bool swallows = GENERATE(false, true);
  auto pending = context.async([&] {
    for (int i = 0; i < 3 && !is_last_rank(context); ++i) {
      try {
        context.barrier();
      } catch (const furl::Error&) {
        if (!swallows) throw;
      }
    }
  });
  CHECK_THROWS_WITH(pending.wait(), Contains("the ranks disagree") && Contains("ending an action"));
  CHECK(collectives_keep(context, 1));
}

TEST_CASE("an action that only one rank starts does not run", "[async]") {
  Context context;
  if (context.ranks() == 1) return;
  Flag has_run = false;
  const auto lone_action = [&] { context.async([&] { has_run = true; }).wait(); };
  CHECK_THROWS_WITH(is_last_rank(context) ? lone_action() : context.barrier(),
                    Contains("is starting an action") && Contains("is in a barrier"));
  CHECK(context.async([&] { return collectives_keep(context, 1); }).wait());
  if (context.rank() == 0) CHECK_THROWS_WITH(lone_action(), Contains("destroying its context"));
  CHECK(!has_run);
}

TEST_CASE("an action that nobody waits for is waited for when it is dropped", "[async]") {
  Context context;
  std::array<bool, 2> is_right{};
  {
    auto pending = context.async([&] { is_right[0] = collectives_keep(context, 1); });
    pending = context.async([&] { is_right[1] = collectives_keep(context, 2); });
    CHECK(is_right[0]);
  }
  CHECK(is_right[1]);
}

TEST_CASE("an exception that passes an action stops its graphs on all ranks", "[async]") {
  Context context;
  furl::Vector<long> values(context, context.ranks());
  const bool awaits_first_task = GENERATE(false, true);
  const bool is_nested = GENERATE(false, true);
  const auto start_and_leave = [&] {
    Flag has_begun = false;
    const auto dawdle = [&](Index /*task*/) {
      has_begun = true;
      std::this_thread::sleep_for(1ms);
    };
    const auto work = [&] { context.run(each_graph(values, 1'000'000, dawdle)); };
    auto pending = context.async([&] { is_nested ? context.async(work).wait() : work(); });
    if (!is_last_rank(context)) return pending.wait();
    if (awaits_first_task) comes_true(has_begun);
    throw std::runtime_error("left");
  };
  CHECK_THROWS_WITH(start_and_leave(), Contains(is_last_rank(context) ? "left" : "gave up"));
  CHECK(collectives_keep(context, 1));
}

TEST_CASE("a context outlasts its actions", "[async]") {
  std::optional<furl::Pending<bool>> pending;
  {
    Context context;
    pending = context.async([&context] {
      std::this_thread::sleep_for(context.rank() * 5ms + 5ms);
      return collectives_keep(context, 1);
    });
  }
  CHECK(pending->wait());
}

TEST_CASE("a task body can neither start an action nor wait for one", "[async]") {
  Context context;
  furl::Vector<long> values(context, 1);
  Flag may_end = false;
  auto pending = context.async([&] { return comes_true(may_end); });
  const auto starts = [&](Index /*task*/) { context.async([] {}).wait(); };
  const auto waits = [&](Index /*task*/) { pending.wait(); };
  CHECK_THROWS_WITH(context.run(each_graph(values, 1, starts)), Contains("must not wait"));
  CHECK_THROWS_WITH(context.run(each_graph(values, 1, waits)), Contains("must not wait"));
  may_end = true;
  CHECK(pending.wait());
}
