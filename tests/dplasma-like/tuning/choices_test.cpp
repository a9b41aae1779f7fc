// What the library chooses, with and without a profile.
#include <catch2/catch.hpp>
#include <cstdlib>

#include "kernels/packed/choice.hpp"
#include "support/reference.hpp"
#include "tuning/in_use.hpp"
#include "tuning/location.hpp"
#include "tuning/rules.hpp"
#include "tuning/tiles.hpp"

namespace furl::la::tuning {
namespace {

using test::world;

class Using {
 public:
  explicit Using(const Profile& profile) { use(profile); }
  Using(const Using&) = delete;
  ~Using() { use(before_); }

 private:
  Profile before_ = in_use().profile;
};

Profile for_doubles(const PrecisionChoices& choices) {
  Profile profile;
  profile.precisions[precision_index<double>] = choices;
  return profile;
}

constexpr KernelRows doubles{.band = 24, .vector = 8};
constexpr KernelRows floats{.band = 48, .vector = 16};

TEST_CASE("default tiles grow with the matrix and shrink with the workers", "[tuning]") {
  const auto family = GENERATE(Family::blas, Family::cholesky, Family::lu, Family::qr);
  const auto kernels = GENERATE(std::optional(doubles), std::optional<KernelRows>());
  const auto tile = [&](Index order, Index workers) {
    return tile_for_cores(family, order, {.workers = workers}, kernels);
  };
  CHECK(tile(500, 2) < tile(2000, 2));
  CHECK(tile(2000, 2) < tile(8000, 2));
  CHECK(tile(8000, 64) < tile(8000, 2));
  CHECK(tile(0, 1) >= 48);
  CHECK(tile(std::numeric_limits<Index>::max(), 1) <= 512);
}

TEST_CASE("default tiles are whole bands, or else whole vectors", "[tuning]") {
  for (const KernelRows rows : {doubles, floats, KernelRows{6, 2}}) {
    for (Index order = 1; order < 100'000; order += 1 + order / 8) {
      const Index tile = tile_for_cores(Family::cholesky, order, {.workers = 2}, rows);
      REQUIRE(tile % (tile > 2 * rows.band ? rows.band : rows.vector) == 0);
    }
  }
}

TEST_CASE("LU has smaller default tiles across ranks", "[tuning]") {
  CHECK(tile_for_cores(Family::lu, 8000, {.ranks = 2, .workers = 2}, doubles) <
        tile_for_cores(Family::lu, 8000, {.ranks = 1, .workers = 2}, doubles));
}

TEST_CASE("the default tile is larger with GPUs", "[tuning]") {
  CHECK(tile_for_gpus(Family::lu, 40'000, {.gpus = 1}) == 2048);
  CHECK(tile_for_gpus(Family::qr, 40'000, {.gpus = 1}) == 1024);
  CHECK(tile_for_gpus(Family::lu, 8000, {.gpus = 1}) == 1024);
  CHECK(tile_for_gpus(Family::lu, 16'000, {.gpus = 4}) == 1024);
  CHECK(tile_for_gpus(Family::lu, 0, {.gpus = 1}) == 512);
  CHECK(tile_for_gpus(Family::lu, 8000, {.gpus = 1}, {1.5}) == 1536);
  CHECK(tile_for_gpus(Family::lu, 0, {.gpus = 1}, {0.25}) == 256);
}

TEST_CASE("a correction fades beyond the tile at which it was measured", "[tuning]") {
  const Correction correction{.scale = 4, .up_to = 100};
  CHECK(correction.for_tile(50) == Approx(4));
  CHECK(correction.for_tile(100) == Approx(4));
  CHECK(correction.for_tile(200) == Approx(2));
  CHECK(Correction{.scale = 4}.for_tile(200) == Approx(4));
  CHECK(Correction{}.for_tile(200) == 1);
}

TEST_CASE("ranks whose profiles differ get the same default tile", "[tuning]") {
  const auto tile = [](Family family) { return default_tile<double>(world(), family, 8000); };
  const Using none({});
  const Index usual = tile(Family::cholesky);
  const Index usual_qr = tile(Family::qr);
  const bool is_last = world().rank() == world().ranks() - 1;
  const Using halved(for_doubles({.cholesky_tile = {is_last ? 0.5 : 1}}));
  CHECK(tile(Family::cholesky) == Approx(usual / 2.0).margin(32));
  CHECK(tile(Family::qr) == usual_qr);
}

TEST_CASE("default_tile checks its arguments", "[tuning]") {
  CHECK_THROWS_WITH(default_tile<float>(world(), Family::lu, -1),
                    Catch::Contains("order must not be negative"));
  if (world().ranks() == 1) return;
  CHECK_THROWS_WITH(default_tile<float>(world(), Family::lu, world().rank()),
                    Catch::Contains("order is not the same on every rank"));
}

TEST_CASE("a profile's look-ahead holds on one rank, and its inner block anywhere", "[tuning]") {
  const Using none({});
  const Index usual = qr_inner_block<double>(200);
  const Index usual_for_floats = qr_inner_block<float>(200);
  Profile profile = for_doubles({.qr_block = {2}});
  profile.cholesky_lookahead = 7;
  profile.lu_lookahead = 5;
  const Using changed(profile);
  CHECK(qr_inner_block<double>(200) == 2 * usual);
  CHECK(qr_inner_block<float>(200) == usual_for_floats);
  CHECK((cholesky_lookahead(world()) == 7) == (world().ranks() == 1));
  CHECK((lu_lookahead(world()) == 5) == (world().ranks() == 1));
}

TEST_CASE("a profile chooses the kernels and their blocks", "[tuning]") {
  for (const auto& variant : packed::variants<double>()) {
    const Using named(for_doubles({.kernels = {variant.name, 64, 8192}}));
    const auto& chosen = packed::chosen<double>();
    REQUIRE(chosen);
    CHECK(chosen->variant == &variant);
    CHECK(chosen->most_depth == 64);
    CHECK(chosen->block_bytes == 8192);
    CHECK(packed::find_variant<double>(variant.name.substr(0, 2)) == nullptr);
  }
  const Using vendor(for_doubles({.kernels = {"vendor"}}));
  CHECK_FALSE(packed::chosen<double>());
  CHECK(packed::chosen<float>().has_value() == !packed::variants<float>().empty());
}

TEST_CASE("tuned() fills only what neither the program nor a variable sets", "[tuning][alone]") {
  const Using profile({.inner_tile = 96, .gpu_streams = 7});
  for (const char* name : {"FURL_INNER_TILE", "FURL_GPU_STREAMS"}) REQUIRE_FALSE(variable(name));
  CHECK(tuned().inner_tile == 96);
  CHECK(tuned().gpu_streams == 7);
  const Settings given = tuned({.threads = 3, .gpu_streams = 2, .inner_tile = 40});
  CHECK(given.threads == 3);
  CHECK(given.gpu_streams == 2);
  CHECK(given.inner_tile == 40);
  setenv("FURL_INNER_TILE", "30", 1);
  setenv("FURL_GPU_STREAMS", "1", 1);
  CHECK_FALSE(tuned().inner_tile);
  CHECK_FALSE(tuned().gpu_streams);
  unsetenv("FURL_INNER_TILE");
  unsetenv("FURL_GPU_STREAMS");
}

}  // namespace
}  // namespace furl::la::tuning
