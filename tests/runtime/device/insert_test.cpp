// Inserted tasks with CUDA bodies.
#include "arithmetic.hpp"
#include "runtime/device/device_array.hpp"
#include "runtime/device/support.hpp"
#include "runtime/insert/random_program.hpp"

namespace {

struct OnGpu {
  furl::CudaStream& stream;

  void stir(furl::Tile<double> tile, double kept, Index added) const {
    arithmetic::stir(stream, tile, kept, added);
  }
  void add(furl::Tile<const double> from, furl::Tile<double> to) const {
    if (from.data != to.data) arithmetic::add(stream, from, to);
  }

  template <typename F>
  static auto body(F work) {
    return furl::Variants{OnCore::body(work), [work](furl::CudaStream& on, auto... tiles) {
                            work(OnGpu{on}, tiles...);
                          }};
  }
};

const auto stir = [](const auto& math, furl::Tile<double> tile) { math.stir(tile, 2, 1); };

}  // namespace

TEST_CASE("random inserted programs give their sequential result on GPUs", "[gpu][insert]") {
  const unsigned seed = GENERATE(range(0U, 8U));
  CAPTURE(seed);
  constexpr Index few_tiles_bytes = 20'000;
  furl::Settings settings = on_all_gpus(seed % 4 == 1 ? few_tiles_bytes : 16 << 20);
  settings.gpu_only = seed % 4 != 2;
  Context context(settings);
  const furl::MatrixSpec spec = spec_for(seed);
  const DeviceArray<double> array(context, spec.rows * spec.columns);
  using Matrix = furl::TiledMatrix<double>;
  Matrix matrix = seed < 5 ? Matrix(context, spec) : Matrix(context, spec, array.memory());
  matrix.fill(numbered_entry);
  CHECK(RandomProgram<OnGpu>(matrix, seed).run(60));
  CHECK(sum_over_ranks(context, context.statistics().gpu_tasks) > 0);
}

TEST_CASE("a tile stays on its GPU between inserted tasks", "[gpu][insert]") {
  Context context(on_all_gpus());
  furl::Vector<double> values(context, 1);
  furl::Inserter tasks(context);
  for (int i = 0; i < 10; ++i)
    tasks.insert({.gpu = 0}, OnGpu::body(stir), furl::read_write(values(0)));
  tasks.wait();
  const furl::Statistics done = context.statistics();
  CHECK(values.gather()[0] == 1023);
  CHECK(sum_over_ranks(context, done.gpu_tasks) == 10);
  CHECK(sum_over_ranks(context, done.tiles_to_gpus + done.tiles_from_gpus) == 2);
}

TEST_CASE("an inserted task with only a CUDA body needs a GPU", "[gpu][insert]") {
  Context context({.gpus = 0});
  furl::Vector<double> values(context, 1);
  furl::Inserter tasks(context);
  tasks.insert("lonely", furl::Variants{nullptr, OnGpu::body(stir).cuda},
               furl::read_write(values(0)));
  CHECK_THROWS_WITH(tasks.wait(), Contains("lonely(0)") && Contains("this rank uses no GPU"));
}
