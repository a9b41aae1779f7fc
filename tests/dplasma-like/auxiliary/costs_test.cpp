// What the walks over blocks touch, hold and visit.
#include <sys/mman.h>

#include <catch2/catch.hpp>

#include <atomic>
#include <chrono>
#include <thread>

#include <furl/la/auxiliary.hpp>

#include "algorithms/auxiliary/blocks.hpp"
#include "support/reference.hpp"

namespace furl::la::test {
namespace {

TEST_CASE("tiles outside the part are never touched", "[auxiliary]") {
  constexpr Index side = 128;  // A tile is a whole number of pages.
  constexpr Index tile = side * side;
  constexpr std::size_t bytes = 4 * tile * sizeof(double);
  void* const pages =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  REQUIRE(pages != MAP_FAILED);
  const std::span memory(static_cast<double*>(pages), 4 * tile);
  REQUIRE(mprotect(&memory[2 * tile], tile * sizeof(double), PROT_NONE) == 0);
  {
    MatrixSpec spec{.rows = 2 * side, .columns = 2 * side, .tile_rows = side};
    TiledMatrix<double> spread(world(), spec);
    spec.grid = {1, 1};
    TiledMatrix<double> a(world(), spec, memory);
    generate_hermitian(world(), Part::lower, 1, 0, a);
    laset(world(), Part::lower, 1, 1, a);
    lacpy(world(), Part::lower, a, spread);
    geadd(world(), Part::lower, Op::none, 1, spread, 1, a);
    CHECK(lansy(world(), Norm::one, Uplo::lower, a) == 4 * side);
  }
  munmap(pages, bytes);
}

TEST_CASE("what stays on its rank goes from tile to tile", "[auxiliary]") {
  const TiledMatrix<double> a(world(), {.rows = 40, .columns = 40, .tile_rows = 4});
  const TiledMatrix<double> b(world(), a.spec());
  std::vector<const double*> tiles;
  a.for_each_local([&](Index i, Index j) { tiles.push_back(a.tile(i, j).data); });
  std::atomic<Index> in_place = 0;
  pair_blocks(Part::all, Op::none, a, b, [&](const Block& from, const Block& /*to*/) {
    in_place += std::ranges::count(tiles, from.as<const double>().data);
  });
  CHECK(in_place == std::ssize(tiles));
}

TEST_CASE("a rank sends only 16 pieces ahead of their receivers", "[auxiliary]") {
  if (world().ranks() == 1) return;
  const auto [m, n] = GENERATE(table<Index, Index>({{40, 40}, {400, 1}, {1, 400}}));
  const TiledMatrix<double> a(world(), {.rows = m, .columns = n, .tile_rows = 2, .grid{1, 1}});
  const TiledMatrix<double> b(
      world(), {.rows = m, .columns = n, .tile_rows = 2, .owner = [](Index, Index) { return 1; }});
  const Index before = total(world(), &Statistics::tasks);
  const auto never_done = [](const Block& /*from*/, const Block& /*to*/) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    throw Error("the receiver gave up");
  };
  CHECK_THROWS_WITH(pair_blocks(Part::all, Op::none, a, b, never_done), Catch::Contains("gave up"));
  const Index sent = total(world(), &Statistics::tasks) - before;
  CHECK(sent > 0);
  CHECK(sent <= 16);
}

TEST_CASE("a rank visits only its share of a redistribution", "[auxiliary]") {
  const int ranks = world().ranks();
  const TiledMatrix<float> a(world(), {.rows = 144, .columns = 144, .tile_rows = 4});
  TiledMatrix<float> b(world(),
                       {.rows = 144, .columns = 144, .tile_rows = 6, .grid{.rows = ranks}});
  constexpr Index pieces = Index{48} * 48;
  const Index before = world().statistics().points_visited;
  lacpy(world(), Part::all, a, b);
  // Each piece takes 7 steps in all. Scanning the whole matrix would take every rank 2 for each.
  CHECK(world().statistics().points_visited - before <= 8 * pieces / ranks);
}

}  // namespace
}  // namespace furl::la::test
