// Matrices in the program's memory on a GPU. The same graph on the host's matrices is the oracle.
#include <fmt/core.h>

#include "add_tiles.jdf.hpp"
#include "on_cores.jdf.hpp"
#include "runtime/device/device_array.hpp"
#include "runtime/device/double.hpp"
#include "runtime/device/support.hpp"

namespace {

using furl::DeviceMemory;
using furl::Layout;
using furl::MatrixSpec;
using Matrix = furl::TiledMatrix<double>;

double numbered(Index row, Index column) { return static_cast<double>(row * 37 + column); }

/// A matrix on a GPU, with room to spare, and an equal one on the host.
struct Twins {
  Twins(Context& context, const MatrixSpec& spec, int gpu = 0)
      : ld(spec.rows + 3),
        array(context, ld * spec.columns, gpu),
        on_gpu(context, spec, array.memory(), ld),
        on_host(context, spec) {
    array.fill_with_nan();
    on_gpu.fill(numbered);
    on_host.fill(numbered);
  }

  [[nodiscard]] bool agree() const { return on_gpu.gather() == on_host.gather(); }

  Index ld;
  DeviceArray<double> array;
  Matrix on_gpu;
  Matrix on_host;
};

MatrixSpec ragged(Layout layout = Layout::lapack) {
  return {.rows = 27, .columns = 18, .tile_rows = 6, .tile_columns = 5, .layout = layout};
}

MatrixSpec one_column(Layout layout = Layout::lapack) {
  return {.rows = 48, .columns = 4, .tile_rows = 6, .grid{.columns = 1}, .layout = layout};
}

void add(Twins& from, Twins& to) {
  Context& context = to.on_gpu.context();
  context.run(add_tiles_graph(from.on_gpu, to.on_gpu));
  context.run(add_tiles_graph(from.on_host, to.on_host));
}

Index tiles_moved(const Context& context) {
  const furl::Statistics done = context.statistics();
  return done.tiles_to_gpus + done.tiles_from_gpus + done.tiles_between_gpus;
}

}  // namespace

TEST_CASE("resident tiles pass between cores, GPUs and ranks", "[gpu][churn][resident]") {
  const Layout layout = GENERATE(Layout::tile, Layout::lapack);
  const bool ordered = GENERATE(true, false);
  Context context(on_all_gpus(4 * Churn::tile_bytes));
  Churn{.hop = true, .ordered = ordered, .layout = layout, .is_resident = true}.check(context);
}

TEST_CASE("resident tiles are used in place, need no pool and stay off the cores",
          "[gpu][resident]") {
  const Layout layout = GENERATE(Layout::tile, Layout::lapack);
  furl::Settings settings = on_all_gpus(1);
  settings.gpu_only = false;
  Context context(settings);
  const int gpu = context.gpus() - 1;
  Twins a(context, ragged(layout), gpu);
  Twins b(context, ragged(layout), gpu);
  context.run(add_tiles_graph(a.on_gpu, b.on_gpu));
  CHECK(tiles_moved(context) == 0);
  CHECK(sum_over_ranks(context, context.statistics().gpu_tasks) == 20);
  b.on_host.fill([](Index i, Index j) { return numbered(i, j) * (j % 5 == 0 ? 2 : 1); });
  CHECK(b.agree());
}

TEST_CASE("a view of a resident matrix changes its own entries alone", "[gpu][resident]") {
  Context context(on_all_gpus());
  const Layout layout = GENERATE(Layout::tile, Layout::lapack);
  Twins a(context, ragged(layout));
  Twins b(context, ragged(layout), context.gpus() - 1);
  for (const auto place : {&Twins::on_gpu, &Twins::on_host}) {
    Matrix to = (b.*place).submatrix(8, 1, 15, 12);
    context.run(add_tiles_graph((a.*place).submatrix(2, 6, 15, 12), to));
    CHECK(to.is_on_gpu() == (place == &Twins::on_gpu));
  }
  CHECK(a.agree());
  CHECK(b.agree());
  const auto numbers = std::ranges::count_if(b.array.download(), [](double x) { return x == x; });
  CHECK(sum_over_ranks(context, numbers) == Index{27} * 18);
}

TEST_CASE("a graph without CUDA bodies moves just the resident tiles that it needs",
          "[gpu][resident]") {
  Context context(on_all_gpus());
  const MatrixSpec spec = one_column(GENERATE(Layout::tile, Layout::lapack));
  Twins a(context, spec);
  Twins b(context, spec, context.gpus() - 1);
  Twins c(context, spec);
  for (const Index runs : {1, 2}) {
    context.run(on_cores_graph(a.on_gpu, b.on_gpu, c.on_gpu, 4));
    context.run(on_cores_graph(a.on_host, b.on_host, c.on_host, 4));
    CHECK((a.agree() && b.agree() && c.agree()));
    // Four tiles of A go both ways. Two of C only come, and two of B only go.
    CHECK(sum_over_ranks(context, context.statistics().tiles_from_gpus) == 6 * runs);
    CHECK(sum_over_ranks(context, context.statistics().tiles_to_gpus) == 6 * runs);
  }
}

TEST_CASE("graphs on cores and on GPUs read one resident matrix at once", "[gpu][resident]") {
  Context context(on_all_gpus());
  Twins a(context, one_column());
  Twins b(context, one_column());
  Twins sum(context, one_column(), context.gpus() - 1);
  Twins shared(context, one_column());
  for (int round = 0; round < 5; ++round) {
    for (const auto place : {&Twins::on_gpu, &Twins::on_host}) {
      furl::Taskpool first = context.start(on_cores_graph(a.*place, b.*place, shared.*place, 8));
      context.run(add_tiles_graph(shared.*place, sum.*place));
      first.wait();
    }
  }
  CHECK((a.agree() && b.agree() && sum.agree() && shared.agree()));
}

TEST_CASE("a graph waits for the program's work on the default stream", "[gpu][resident]") {
  Context context(on_all_gpus());
  Twins a(context, ragged());
  Twins b(context, ragged());
  a.on_host.fill([](Index, Index) { return 0; });
  furl::check(cudaMemsetAsync(a.array.data(), 0, a.array.memory().size * sizeof(double)), "memset");
  add(a, b);
  CHECK(b.agree());
}

TEST_CASE("wrong device memory is an error on every rank", "[gpu][resident]") {
  furl::Settings settings = on_all_gpus();
  settings.gpus = 1;
  Context context(settings);
  const MatrixSpec spec = ragged();
  constexpr std::size_t size = 600;
  const DeviceArray<double> array(context, size);
  const bool is_last = context.rank() == context.ranks() - 1;
  const auto make = [&](double* data, std::size_t entries) {
    const Matrix matrix(context, spec,
                        is_last ? DeviceMemory<double>{data, entries} : array.memory());
  };
  std::vector<double> on_host(size);
  CHECK_THROWS_WITH(make(on_host.data(), size), Contains("is not memory from cudaMalloc"));
  CHECK_THROWS_WITH(make(nullptr, size), Contains("is not memory from cudaMalloc"));
  CHECK_THROWS_WITH(make(array.data(), 3), Contains("the memory given has 3"));
  CHECK_THROWS_WITH(make(array.data(), size << 30), Contains("ends before its"));
  auto* const odd = reinterpret_cast<double*>(reinterpret_cast<std::byte*>(array.data()) + 4);
  CHECK_THROWS_WITH(make(odd, size - 1), Contains("must be aligned to 8 bytes"));
  CHECK_THROWS_WITH(Matrix(context, spec, std::span(array.data(), size)),
                    Contains("pass it as DeviceMemory"));
  CHECK_THROWS_WITH(furl::cuda_device(context, 1), Contains("has no GPU 1: it uses 1"));

  Matrix matrix(context, spec, array.memory());
  matrix.for_each_local([&](Index i, Index j) {
    CHECK_THROWS_WITH(matrix.tile(i, j), Contains("is in a GPU's memory"));
  });
  Context without({.gpus = 0});
  CHECK_THROWS_WITH(Matrix(without, spec, array.memory()), Contains("needs a GPU"));

  if (visible_gpus() == 1) return;
  Context with_all(on_all_gpus());
  const int other = furl::cuda_device(with_all) == furl::cuda_device(context) ? 1 : 0;
  const DeviceArray<double> elsewhere(with_all, size, other);
  CHECK_THROWS_WITH(make(elsewhere.data(), size), Contains("but that rank uses only"));
}

TEST_CASE("resident tiles take pinned memory only if they go to the host", "[double][resident]") {
  const Double gpus;
  Context context(on_all_gpus());
  Twins a(context, one_column());
  Twins b(context, one_column());
  Twins c(context, one_column());
  gpus->reset_counters();
  context.run(add_tiles_graph(a.on_gpu, b.on_gpu));
  CHECK(gpus->calls("cudaHostAlloc") == 0);
  CHECK(gpus->totals().copies_to_host + gpus->totals().copies_to_device == 0);
  context.run(on_cores_graph(a.on_gpu, b.on_gpu, c.on_gpu, 8));
  CHECK(gpus->totals().pageable_copies == 0);
  a.on_gpu.for_each_local([&](Index i, Index j) { CHECK(!a.on_gpu.element(i, j).host.data); });
}

// Needs two devices with 2 GiB each, of which it touches little.
TEST_CASE("resident columns may lie beyond CUDA's largest pitch", "[.][pitch]") {
  Context context(on_all_gpus());
  const MatrixSpec spec{.rows = 12, .columns = 2, .tile_rows = 6, .layout = Layout::lapack};
  constexpr Index ld = Index{1} << 28;
  const DeviceArray<double> array(context, ld + spec.rows);
  Matrix wide(context, spec, array.memory(), ld);
  wide.fill(numbered);
  Twins a(context, spec, 1);
  Twins b(context, spec, 1);
  Matrix expected(context, spec);
  expected.fill(numbered);
  context.run(on_cores_graph(wide, b.on_gpu, a.on_gpu, 2));
  context.run(on_cores_graph(expected, b.on_host, a.on_host, 2));
  context.run(add_tiles_graph(wide, a.on_gpu));
  context.run(add_tiles_graph(expected, a.on_host));
  CHECK(context.statistics().tiles_between_gpus == 2);
  CHECK(wide.gather() == expected.gather());
  CHECK((a.agree() && b.agree()));
}

TEST_CASE("a failed copy of a resident tile is never lost, and spares what is only read",
          "[double][resident]") {
  const Double gpus;
  Context context(on_all_gpus());
  Twins a(context, one_column(Layout::tile));
  Twins b(context, one_column(Layout::tile));
  Twins c(context, one_column(Layout::tile));
  gpus->reset_counters();
  context.run(on_cores_graph(a.on_gpu, b.on_gpu, c.on_gpu, 8));
  const bool is_last = context.rank() == context.ranks() - 1;
  const Index copies = sum_over_ranks(context, is_last ? gpus->calls("cudaMemcpyAsync") : 0);
  REQUIRE(copies > 0);
  for (Index nth = 1; nth <= copies; ++nth) {
    CAPTURE(nth);
    if (is_last) gpus->fail(fmt::format("cudaMemcpyAsync:{}", nth).c_str());
    CHECK_THROWS_WITH(context.run(on_cores_graph(a.on_gpu, b.on_gpu, c.on_gpu, 8)),
                      Contains("cudaMemcpyAsync failed"));
    gpus->repair();
    CHECK(c.agree());
  }
  b.on_gpu.fill(numbered);
  add(c, b);
  CHECK(b.agree());
}

TEST_CASE("a GPU's failure leaves the resident tiles that its graph only reads",
          "[double][resident]") {
  const Double gpus;
  Context context(on_all_gpus());
  Twins a(context, ragged());
  Twins b(context, ragged(), context.gpus() - 1);
  const int nth = GENERATE(1, 2, 3);
  if (context.rank() == 0) gpus->fail(fmt::format("async:{}", nth).c_str());
  CHECK_THROWS_WITH(context.run(add_tiles_graph(a.on_gpu, b.on_gpu)),
                    Contains("cudaError") || Contains("CUBLAS_STATUS"));
  gpus->repair();
  b.on_gpu.fill(numbered);
  add(a, b);
  CHECK((a.agree() && b.agree()));
}
