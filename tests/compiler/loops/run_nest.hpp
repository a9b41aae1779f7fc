// For the program that `random-nests` puts together.
#pragma once

#include <cstdio>

#include <furl/detail/generated.hpp>

#include "nests/mix.hpp"
#include "twins.hpp"

/// Whether the graph gives the result of the loops, at several sizes. Collective.
template <typename Graph>
bool nest_agrees(int seed, void (*loops)(Matrix&, Vector&, const Matrix&, int, int)) {
  using furl::Index;
  using namespace furl::test;
  for (const auto& sizes : {std::pair(6, 5), {7, 7}, {3, 6}, {5, 2}, {1, 0}, {0, 4}}) {
    const auto [n, m] = sizes;
    Matrices<Bits> a(96, 96, 1, [](Index i, Index j) { return 96 * i + j; });
    const Matrices<Bits> b(96, 96, 1, [](Index i, Index j) { return 97 * i - j; });
    auto v = vectors<Bits>(96, 1);
    v.fill([](Index i) { return -i; });
    run_both([&] { loops(a.sequential, v.sequential, b.sequential, sizes.first, sizes.second); },
             Graph(a.spread, v.spread, b.spread, n, m));
    if (a.agree() && v.agree()) continue;
    std::printf("FAILED: seed %d with N = %d, M = %d\n", seed, n, m);
    return false;
  }
  return true;
}
