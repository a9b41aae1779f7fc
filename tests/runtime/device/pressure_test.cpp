// The engine when memory is short, claims conflict, or much is ready at once.
#include <random>
#include <vector>

#include "crowd.jdf.hpp"
#include "doubled.jdf.hpp"
#include "flood.jdf.hpp"
#include "hops.jdf.hpp"
#include "patches.jdf.hpp"
#include "runtime/device/support.hpp"
#include "shared_parent.jdf.hpp"

using furl::Settings;

TEST_CASE("tiles that hop between GPUs with room for one come home right", "[gpu]") {
  Context context(on_all_gpus(256));
  for (int run = 0; run < 10; ++run) {
    furl::Vector<double> vector(context, 384, 32);
    context.run(hops_graph(vector, 6));
    REQUIRE(vector.gather() == std::vector<double>(384, 63));
  }
}

TEST_CASE("a split task and an in-place writer on a GPU neither hang nor lose anything", "[gpu]") {
  Settings settings = on_all_gpus();
  settings.threads = 2;
  settings.inner_tile = 1;
  settings.splitting = furl::Splitting::always;
  Context context(settings);
  const bool parent_writes = GENERATE(false, true);
  furl::TiledMatrix<double> matrix(
      context, {.rows = 2, .columns = 4, .tile_rows = 2, .owner = [](Index /*i*/, Index /*j*/) {
                  return 0;
                }});
  context.run(shared_parent_graph(matrix, parent_writes));
  CHECK(matrix.gather() == (parent_writes ? std::vector<double>{1, 1, 2, 2, 0, 0, 0, 0}
                                          : std::vector<double>{0, 0, 2, 2, 1, 1, 1, 1}));
  // The parts of a shared tile stay on the cores: their way back would undo others' writes.
  CHECK(sum_over_ranks(context, context.statistics().tiles_to_gpus) == (parent_writes ? 1 : 5));
}

TEST_CASE("a wrong graph leaves nothing on the GPUs for the next one", "[gpu]") {
  Context context(on_all_gpus());
  furl::Vector<double> vector(context, 1);
  for (int run = 0; run < 10; ++run) {
    CHECK_THROWS_WITH(context.run(doubled_graph(vector, true)), Contains("more tasks ran"));
    vector.fill([](Index /*i*/) { return 41.0; });
    context.run(doubled_graph(vector, false));
    REQUIRE(vector.gather()[0] == 42);
  }
}

TEST_CASE("a tile that another matrix has pinned in part is copied all the same", "[gpu]") {
  Context context(on_all_gpus());
  const auto on_first_rank = [](Index /*i*/, Index /*j*/) { return 0; };
  std::vector<double> memory(4096, 1);
  const std::size_t corner_entries = std::size_t{64} * 24;
  const furl::TiledMatrix<double> corner(context,
                                         {.rows = 64, .columns = 24, .owner = on_first_rank},
                                         std::span(memory).first(corner_entries));
  furl::TiledMatrix<double> whole(context, {.rows = 64, .columns = 64, .owner = on_first_rank},
                                  std::span(memory));
  context.run(patches_graph(whole, 2));
  CHECK(whole.gather() == std::vector<double>(4096, 7));
}

TEST_CASE("graphs whose start-up waits for the backlog do not keep it from moving", "[.][crowd]") {
  Context context(on_all_gpus());
  furl::Vector<double> vector(context, 1);
  const Index graphs = 80;
  const Index tasks = 600;
  std::vector<furl::Taskpool> running;
  for (Index i = 0; i < graphs; ++i) running.push_back(context.start(crowd_graph(vector, tasks)));
  for (furl::Taskpool& pool : running) pool.wait();
  CHECK(context.statistics().gpu_tasks == graphs * tasks);
}

// With --multiprocessors 1 the cores take part. --rng-seed gives other mixtures.
TEST_CASE("random mixtures of settings give the sequential result", "[.][random]") {
  const std::array schedulers{"auto", "steal", "eager", "priority", "dmda", "dmdas", "heteroprio"};
  std::mt19937 random(Catch::rngSeed());
  const auto up_to = [&](int most) { return std::uniform_int_distribution(1, most)(random); };
  const auto toss = [&] { return up_to(2) == 1; };
  for (int run = 0; run < 40; ++run) {
    CAPTURE(Catch::rngSeed(), run);
    Context context({.threads = up_to(2),
                     .scheduler = schedulers.at(random() % schedulers.size()),
                     .message_bytes = toss() ? 1 : 1 << 20,
                     .gpus = up_to(visible_gpus()),
                     .gpu_streams = up_to(4),
                     .gpu_bytes = up_to(toss() ? 8 : 60) * Churn::tile_bytes / 2,
                     .gpu_only = toss(),
                     .inner_tile = 8 + up_to(30),
                     .splitting = toss() ? furl::Splitting::always : furl::Splitting::when_idle});
    Churn{.tiles = 2 + up_to(20),
          .steps = up_to(8),
          .period = up_to(4),
          .hop = toss(),
          .ordered = toss(),
          .layout = toss() ? furl::Layout::tile : furl::Layout::lapack,
          .is_resident = toss()}
        .check(context);
  }
}

// In a process of its own, since it looks at the peak. Each graph makes 300 MiB of data.
TEST_CASE("a slow consumer and a value with many writers take bounded memory", "[.][flood]") {
  const Index tile_bytes = 512 << 10;
  for (const Index pool_bytes : {16 * tile_bytes, tile_bytes / 2}) {
    Settings settings = on_all_gpus(pool_bytes);
    settings.threads = 1;
    settings.message_bytes = 8 * tile_bytes;
    Context context(settings);
    furl::Vector<char> vector(context, 2 * tile_bytes, tile_bytes);
    const Index bytes_before = peak_memory_bytes();
    context.run(flood_graph(vector, 600, 0));
    context.run(flood_graph(vector, 0, 600));
    CHECK(peak_memory_bytes() - bytes_before < 150 * tile_bytes);
  }
}
