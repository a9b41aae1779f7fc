#include <set>
#include <vector>

#include "each_on_gpu.jdf.hpp"
#include "patches.jdf.hpp"
#include "regions.jdf.hpp"
#include "runtime/device/device_array.hpp"
#include "runtime/device/support.hpp"
#include "scratch.jdf.hpp"
#include "snapshot.jdf.hpp"
#include "summed.jdf.hpp"

using arithmetic::Tile;
using furl::CudaStream;
using furl::Settings;

TEST_CASE("tiles keep their values between cores, GPUs and ranks", "[gpu][churn]") {
  Settings settings = on_all_gpus();
  settings.gpu_streams = GENERATE(1, 4);
  Context context(settings);
  for (const bool hop : {false, true}) {
    for (const auto layout : {furl::Layout::tile, furl::Layout::lapack}) {
      Churn{.hop = hop, .layout = layout}.check(context);
    }
  }
  CHECK(sum_over_ranks(context, context.statistics().gpu_tasks) == Index{4} * 7 * 6 * 3);
  CHECK(context.statistics().hidden_copies == 0);
  CHECK((sum_over_ranks(context, context.statistics().tiles_between_gpus) > 0) ==
        (context.gpus() > 1));
}

TEST_CASE("a writer on a GPU leaves the value that readers still hold", "[gpu]") {
  Context context(on_all_gpus());
  furl::Vector<double> vector(context, 2, 1, [](Index /*tile*/) { return 0; });
  context.run(snapshot_graph(vector));
  CHECK(vector.gather() == std::vector<double>{110, 10});
  CHECK(sum_over_ranks(context, context.statistics().hidden_copies) == 1);
  for (const bool hop : {false, true}) Churn{.hop = hop, .ordered = false}.check(context);
}

// The messages have all sizes, so that the free space is also split in every way.
TEST_CASE("a pool of three tiles is enough", "[gpu]") {
  Context context(on_all_gpus(3 * Churn::tile_bytes));
  Churn{.tiles = 9, .steps = 12, .period = 5, .hop = GENERATE(false, true)}.check(context);
  CHECK(sum_over_ranks(context, context.statistics().gpu_tasks) == Index{9} * 12 * 3);
}

TEST_CASE("a task that exceeds the pool runs on a core", "[gpu]") {
  Context context(on_all_gpus(Churn::tile_bytes / 2));
  Churn{}.check(context);
  CHECK(context.statistics().gpu_tasks == 0);
}

TEST_CASE("a task that exceeds the pool and has no CPU body is an error with the bytes", "[gpu]") {
  Context context(on_all_gpus(4096));
  furl::Vector<double> vector(context, 2048, 1024);
  CHECK_THROWS_WITH(context.run(scratch_graph(vector)),
                    Contains("take 8192 bytes") && Contains("pool has 4096"));
}

TEST_CASE("sub-tiles are split, updated on every GPU and merged", "[gpu]") {
  Settings settings = on_all_gpus();
  settings.inner_tile = 13;
  settings.splitting = furl::Splitting::always;
  Context context(settings);
  const int runs = 5;
  for (int run = 0; run < runs; ++run) Churn{.steps = 5, .period = 2, .hop = true}.check(context);
  CHECK(sum_over_ranks(context, context.statistics().nested_tasks) == Index{runs} * 7 * 2 * 4 * 3);
}

TEST_CASE("NEW data four times the pool runs 50 times in flat memory", "[gpu]") {
  const Index entries = 4096;
  const Index tiles = 16;
  const Index runs = 50;
  Context context(on_all_gpus(tiles / 4 * entries * Index{sizeof(double)}));
  furl::Vector<double> vector(context, tiles * entries, entries);
  Index settled_bytes = 0;
  for (Index run = 0; run < runs; ++run) {
    context.run(scratch_graph(vector));
    if (run == 9) settled_bytes = peak_memory_bytes();
  }
#ifndef __SANITIZE_ADDRESS__  // It keeps freed memory aside.
  // Each run makes 1 MiB of data.
  CHECK(peak_memory_bytes() - settled_bytes < 10 << 20);
#endif
  CHECK(settled_bytes > 0);
  std::vector<double> expected(tiles * entries);
  for (Index i = 0; i < tiles * entries; ++i) {
    const Index added = i % entries + i / entries;
    expected[i] = static_cast<double>(runs * added);
  }
  CHECK((vector.gather() == expected));
}

TEST_CASE("in-place writers of one tile lose nothing on different devices", "[gpu]") {
  Context context(on_all_gpus());
  furl::TiledMatrix<double> matrix(context, {.rows = 16, .columns = 24});
  matrix.fill([](Index row, Index /*column*/) { return static_cast<double>(row); });
  context.run(regions_graph(matrix));
  const std::vector<double> result = matrix.gather();
  for (Index i = 0; i < std::ssize(result); ++i) {
    const Index expected = 2 * (i % 16) + i / 16;
    REQUIRE(result[i] == static_cast<double>(expected));
  }
}

TEST_CASE("a tile goes to its GPU once and comes back once", "[gpu]") {
  Settings settings = on_all_gpus();
  settings.gpus = 1;
  Context context(settings);
  furl::TiledMatrix<double> matrix(context, {.rows = 50, .columns = 30, .tile_rows = 10});
  context.run(patches_graph(matrix, 1));
  CHECK(sum_over_ranks(context, context.statistics().tiles_to_gpus) == 15);
  CHECK(sum_over_ranks(context, context.statistics().tiles_from_gpus) == 15);
}

TEST_CASE("a graph sees what the program changed since the last one", "[gpu]") {
  Context context(on_all_gpus());
  furl::TiledMatrix<double> matrix(context, {.rows = 4, .columns = 4, .tile_rows = 2});
  for (const double value : {1.0, 2.0}) {
    matrix.fill([&](Index /*row*/, Index /*column*/) { return value; });
    context.run(patches_graph(matrix, 1));
    CHECK(matrix.gather() == std::vector<double>(16, 5 * value + 1));
  }
}

TEST_CASE("several graphs use the GPUs at once", "[gpu]") {
  Context context(on_all_gpus(1024));
  const furl::MatrixSpec spec{.rows = 20, .columns = 20, .tile_rows = 4};
  furl::TiledMatrix<double> first(context, spec);
  furl::TiledMatrix<double> second(context, spec);
  furl::Taskpool running = context.start(patches_graph(first, 1));
  context.run(patches_graph(second, 2));
  CHECK(second.gather() == std::vector<double>(400, 2));
  running.wait();
  CHECK(first.gather() == std::vector<double>(400, 1));
}

TEST_CASE("tasks use every stream and GPU, the most urgent first", "[gpu]") {
  Settings settings = on_all_gpus();
  settings.gpu_streams = 3;
  settings.scheduler = "steal";  // The others go by timing, and may leave a GPU out.
  Context context(settings);
  furl::Vector<double> vector(context, 200, 1, [](Index /*tile*/) { return 0; });
  std::set<cudaStream_t> streams;
  std::vector<std::vector<Index>> order(context.gpus());
  context.run(each_on_gpu_graph(vector, [&](CudaStream& stream, Tile /*tile*/, Index i) {
    streams.insert(stream.handle());
    order[stream.gpu()].push_back(i);
  }));
  if (context.rank() != 0) return;
  CHECK(std::ssize(streams) > context.gpus());
  CHECK(std::ssize(streams) <= Index{3} * context.gpus());
  for (const std::vector<Index>& tasks : order) {
    // One whose data comes first may overtake those that were prefetched with it.
    const Index prefetched = 3 + 2;
    REQUIRE(std::ssize(tasks) > 2 * prefetched);
    for (Index i = 2 * prefetched; i < std::ssize(tasks); ++i) {
      CHECK(tasks[i] < tasks[i - 2 * prefetched]);
    }
  }
}

TEST_CASE("a body gets workspace, and its infos come back", "[gpu]") {
  Context context(on_all_gpus());
  furl::Vector<double> vector(context, 40);
  Index sum = 0;
  context.run(each_on_gpu_graph(vector, [&](CudaStream& stream, Tile /*tile*/, Index i) {
    const std::size_t bytes = 100 * (i + 1);
    void* const scratch = stream.workspace(bytes);
    furl::check(cudaMemsetAsync(scratch, static_cast<int>(i), bytes, stream), "memset");
    furl::check(cudaMemsetAsync(stream.workspace(bytes), 99, bytes, stream), "memset");
    stream.info([&](int untouched) { sum += untouched; });
    int* const info = stream.info([&](int low_byte) { sum += low_byte; });
    furl::check(cudaMemcpyAsync(info, scratch, 1, cudaMemcpyDeviceToDevice, stream), "copy");
  }));
  CHECK(sum_over_ranks(context, sum) == 39 * 40 / 2);
}

TEST_CASE("an error in a CUDA body reaches every rank, and the next graph works", "[gpu]") {
  Context context(on_all_gpus());
  furl::Vector<double> vector(context, 40);
  const auto failing = [&](auto fault) {
    return each_on_gpu_graph(vector, [=](CudaStream& stream, Tile tile, Index i) {
      arithmetic::stir(stream, tile, 0, i);
      if (i == 17) fault(stream);
    });
  };
  CHECK_THROWS_WITH(context.run(failing([](CudaStream&) { throw furl::Error("out of luck"); })),
                    Contains("act(17) failed") && Contains("out of luck"));
  CHECK_THROWS_WITH(context.run(failing([](CudaStream& stream) {
    stream.info([](int /*info*/) { throw furl::Error("bad news"); });
  })),
                    Contains("act(17) failed") && Contains("bad news"));
  CHECK_THROWS_WITH(context.run(failing([](CudaStream&) { cudaSetDevice(1000); })),
                    Contains("act(17) failed") && Contains("cudaErrorInvalidDevice"));
  CHECK_THROWS_WITH(context.run(failing([&](CudaStream&) { context.run(scratch_graph(vector)); })),
                    Contains("must not wait for its own context"));
  Churn{}.check(context);
}

TEST_CASE("GPUs that are not there, and pools that cannot be, are clear errors", "[gpu]") {
  CHECK_THROWS_WITH(Context({.gpus = visible_gpus() + 1}),
                    Contains("were asked for, but rank 0 finds " + std::to_string(visible_gpus())));
  CHECK_THROWS_WITH(Context(on_all_gpus(Index{1} << 50)),
                    Contains("a pool of 1125899906842624 bytes was asked for"));
}

TEST_CASE("a program with a CUDA body uses GPUs unless told otherwise", "[gpu]") {
  CHECK(Context().gpus() >= 1);
  Context context({.gpus = 0});
  CHECK(context.gpus() == 0);
  Churn{}.check(context);
  furl::Vector<double> vector(context, 4);
  CHECK_THROWS_WITH(context.run(scratch_graph(vector)), Contains("has no CPU body"));
}

TEST_CASE("operands come back from GPUs to be reduced, and the result goes there",
          "[gpu][reduce]") {
  constexpr Index rows = 500;
  constexpr Index tiles = 9;
  Context context(on_all_gpus(GENERATE(3 * 4096, 1 << 20)));
  const bool is_resident = GENERATE(false, true);
  const auto column_in = [&](const DeviceArray<double>& array, Index size) {
    const furl::MatrixSpec spec{.rows = size, .columns = 1, .tile_rows = rows, .grid{.columns = 1}};
    if (is_resident) return furl::TiledMatrix<double>(context, spec, array.memory());
    return furl::TiledMatrix<double>(context, spec);
  };
  const DeviceArray<double> for_values(context, tiles * rows);
  const DeviceArray<double> for_sums(context, 2 * rows, context.gpus() - 1);
  auto values = column_in(for_values, tiles * rows);
  auto sums = column_in(for_sums, 2 * rows);
  values.fill([](Index /*row*/, Index /*column*/) { return 2.0; });
  sums.fill([](Index /*row*/, Index /*column*/) { return 100.0; });
  context.run(summed_graph(values, sums));
  std::vector<double> expected(2 * rows, 2 * (100 + 3 * tiles));
  for (Index row = 0; row < rows; ++row) {
    const Index sum = 100 + tiles * (3 + row) + tiles * (tiles - 1) / 2;
    expected[row] = static_cast<double>(sum);
  }
  CHECK(sums.gather() == expected);
  CHECK(values.gather() == std::vector<double>(tiles * rows, 3));
  CHECK(sum_over_ranks(context, context.statistics().gpu_tasks) == tiles + 2);
}
