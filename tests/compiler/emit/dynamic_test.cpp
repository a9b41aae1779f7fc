// A typed graph with `termdet = "dynamic"`. It passes on any ranks.
#include <array>

#include <catch2/catch.hpp>

#include "collatz.jdf.hpp"

TEST_CASE("a dynamic graph ends where its data says") {
  furl::Context context;
  furl::Vector<long> values(context, 5);
  values.fill([](furl::Index i) { return i == 0 ? 27 : 0; });
  std::array<bool, 200> goes_on{};
  context.run(collatz_graph(values, goes_on.data()));
  CHECK(values.gather().back() == 111);
  std::array tasks{context.statistics().tasks};
  context.all_reduce(tasks, furl::Reduction::sum);
  CHECK(tasks[0] == 111);
}
