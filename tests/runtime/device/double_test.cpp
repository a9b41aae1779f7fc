// What only the test double can show: the calls that the engine makes, and what it does when they
// fail.
#include <fmt/core.h>

#include <array>

#include "each_on_gpu.jdf.hpp"
#include "patches.jdf.hpp"
#include "runtime/device/double.hpp"
#include "runtime/device/support.hpp"

namespace {

Index live_objects(const fake_gpu::Counters& counters) {
  return counters.live_allocations + counters.live_host_allocations +
         counters.live_registered_ranges + counters.live_streams + counters.live_events +
         counters.live_handles;
}

}  // namespace

TEST_CASE("all copies are from pinned memory, and nothing outlives the context", "[double]") {
  const Double gpus;
  {
    furl::Settings settings = on_all_gpus();
    settings.scheduler = "steal";  // The others may first time the bus.
    Context context(settings);
    Churn{.hop = true}.check(context);
    CHECK(gpus->totals().copies_to_device == context.statistics().tiles_to_gpus);
    CHECK(gpus->totals().copies_to_host == context.statistics().tiles_from_gpus);
    CHECK(gpus->totals().copies_device_to_device == context.statistics().tiles_between_gpus);
    CHECK(gpus->totals().blas_calls_without_workspace == 0);
    // Small tiles arrive from other ranks inside a message, and are not worth pinning.
    if (context.ranks() == 1) CHECK(gpus->totals().pageable_copies == 0);
  }
  CHECK(live_objects(gpus->totals()) == 0);
}

TEST_CASE("no device memory is allocated while tasks run", "[double]") {
  const Double gpus;
  Context context(on_all_gpus(3 * Churn::tile_bytes));
  gpus->reset_counters();
  Churn{}.check(context);
  CHECK(gpus->calls("cudaMalloc") == 0);
  CHECK(gpus->calls("cudaDeviceSynchronize") == 0);
  CHECK(gpus->calls("cudaStreamSynchronize") == 0);
}

TEST_CASE("ranks share what is free on a half-full device", "[double]") {
  const Double gpus;
  std::size_t free = 0;
  std::size_t total = 0;
  furl::check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
  const auto half = static_cast<Index>(total / 2);
  gpus->set_used_bytes(half);
  Context context({.gpus = visible_gpus(), .gpu_only = true});
  const Index own_bytes = gpus->counters(0).live_device_bytes;
  CHECK(own_bytes > half / context.ranks() * 9 / 10);
  CHECK(sum_over_ranks(context, own_bytes) < half);
  Churn{}.check(context);
  CHECK(sum_over_ranks(context, context.statistics().gpu_tasks) > 0);
}

TEST_CASE("a failing call ends the graph on every rank, and the next graph works", "[double]") {
  const auto [call, nth] = GENERATE(table<const char*, int>({{"cudaMemcpyAsync", 1},
                                                             {"cudaMemcpyAsync", 9},
                                                             {"cudaEventRecord", 1},
                                                             {"cudaEventRecord", 20},
                                                             {"cudaEventQuery", 1},
                                                             {"cudaEventQuery", 40},
                                                             {"cudaSetDevice", 12},
                                                             {"cublasDaxpy", 5},
                                                             {"async", 1},
                                                             {"async", 30}}));
  CAPTURE(call, nth);
  const Double gpus;
  {
    Context context(on_all_gpus(4 * Churn::tile_bytes));
    if (context.rank() == context.ranks() - 1) gpus->fail(fmt::format("{}:{}", call, nth).c_str());
    CHECK_THROWS_WITH((Churn{.steps = 9, .hop = true}.check(context)),
                      Contains("cudaError") || Contains("CUBLAS_STATUS"));
    gpus->repair();
    Churn{}.check(context);
  }
  CHECK(live_objects(gpus->totals()) == 0);
}

TEST_CASE("a workspace that does not fit beside the pool is an error with advice", "[double]") {
  Context context(on_all_gpus());
  furl::Vector<double> vector(context, 1);
  const auto greedy = [](furl::CudaStream& stream, auto /*tile*/, Index /*i*/) {
    stream.workspace(std::size_t{1} << 40);
  };
  CHECK_THROWS_WITH(context.run(each_on_gpu_graph(vector, greedy)),
                    Contains("1099511627776 bytes") && Contains("lower FURL_GPU_BYTES"));
}

TEST_CASE("a failure of the very last write-back is not lost", "[double]") {
  const Double gpus;
  Context context(on_all_gpus());
  furl::TiledMatrix<double> matrix(context, {.rows = 8, .columns = 8});
  if (context.rank() == 0) gpus->fail("cudaMemcpyAsync:2");
  CHECK_THROWS_WITH(context.run(patches_graph(matrix, 1)), Contains("cudaMemcpyAsync failed"));
}

TEST_CASE("a GPU that cannot be opened is an error only if it was asked for", "[double]") {
  const char* const call = GENERATE("cudaMalloc", "cudaStreamCreateWithPriority", "cublasCreate",
                                    "cusolverDnCreate", "cudaMemGetInfo", "cudaHostAlloc");
  const Double gpus;
  gpus->fail(fmt::format("{}:every", call).c_str());
  CHECK_THROWS_WITH(Context(on_all_gpus()), Contains("cannot use its GPUs") && Contains(call));
  CHECK(live_objects(gpus->totals()) == 0);
  CHECK(Context().gpus() == 0);
}

TEST_CASE("memory that cannot be pinned is copied all the same", "[double]") {
  const Double gpus;
  Context context(on_all_gpus());
  gpus->fail("cudaHostRegister:every");
  gpus->fail("cudaHostAlloc:every");
  Churn{.hop = true}.check(context);
  CHECK(gpus->totals().pageable_copies > 0);
}

// Needs --devices 2 --multiprocessors 4,1: 1,013 and 253 GFlop/s, beside 64 for two cores.
TEST_CASE("cores and unequal GPUs get tasks in proportion to their rates", "[.][unequal]") {
  Context context({.threads = 2, .scheduler = "steal", .gpus = 2});
  furl::Vector<double> vector(context, 100);
  std::array<Index, 2> tasks{};
  context.run(each_on_gpu_graph(
      vector, [&](furl::CudaStream& stream, auto /*tile*/, Index) { ++tasks.at(stream.gpu()); }));
  CHECK(tasks == std::array<Index, 2>{80, 20});

  Churn{.tiles = 200, .steps = 1}.check(context);
  const furl::Statistics done = context.statistics();
  CHECK(done.gpu_tasks < done.tasks);
  CHECK(done.gpu_tasks > done.tasks / 2);
}
