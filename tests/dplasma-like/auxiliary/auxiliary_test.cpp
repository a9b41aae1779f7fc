#include <catch2/catch.hpp>

#include <furl/la/auxiliary.hpp>

#include "auxiliary/windows.hpp"

namespace furl::la::test {
namespace {

constexpr std::array parts{Part::all, Part::lower, Part::upper};

TEMPLATE_LIST_TEST_CASE("lacpy moves a part between any views", "[auxiliary][anywhere]", Scalars) {
  const auto [m, n] = GENERATE(table<Index, Index>({{0, 3}, {3, 0}, {1, 1}, {23, 37}, {37, 11}}));
  const Dense values = random_matrix<TestType>(m, n);
  const auto targets = placements(3, 7);
  std::size_t turn = m;
  for (const Placement& source : placements(5, 2)) {
    const Window<TestType> a(values, source);
    for (const Part part : parts) {
      CAPTURE(m, n, part, turn);
      Window<TestType> b(filled(m, n, 5), targets[turn++ % targets.size()]);
      lacpy(world(), part, a.view, b.view);
      CHECK(b.holds(part, values));
    }
    CHECK(a.holds(Part::all, values));
  }
}

}  // namespace
}  // namespace furl::la::test
