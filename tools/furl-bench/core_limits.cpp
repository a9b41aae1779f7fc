// What the cores can do without any runtime.
#include <atomic>
#include <thread>

#include "binding.hpp"
#include "body.hpp"
#include "probes.hpp"

namespace furl::bench {
namespace {

// Enough to hide the latency of two pipelines, and few enough for sixteen registers.
constexpr int sums = 12;
constexpr int steps_at_a_time = 100'000;

// Returns the flops done, which the sums themselves count. `one` is unknown to the compiler.
template <typename Vector>
[[gnu::always_inline]] inline double multiply_and_add(double one) {
  constexpr int lanes = sizeof(Vector) / sizeof(double);
  Vector sum[sums];
  for (int i = 0; i < sums; ++i) sum[i] = Vector{} + i * one;
  for (int step = 0; step < steps_at_a_time; ++step) {
#pragma GCC unroll sums
    for (Vector& each : sum) each = each * one + one;
  }
  double done = 0;
  for (int i = 0; i < sums; ++i) {
    for (int lane = 0; lane < lanes; ++lane) done += sum[i][lane] - i;
  }
  return 2 * done;
}

using Vector128 [[gnu::vector_size(16)]] = double;
double with_128_bits(double one) { return multiply_and_add<Vector128>(one); }

#ifdef __x86_64__
using Vector256 [[gnu::vector_size(32)]] = double;
using Vector512 [[gnu::vector_size(64)]] = double;
[[gnu::target("fma")]] double with_256_bits(double one) { return multiply_and_add<Vector256>(one); }
[[gnu::target("avx512f")]] double with_512_bits(double one) {
  return multiply_and_add<Vector512>(one);
}
#endif

struct Kernel {
  int bits;
  double (*run)(double one);
};

Kernel widest_kernel() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return {512, with_512_bits};
  if (__builtin_cpu_supports("fma")) return {256, with_256_bits};
#endif
  return {128, with_128_bits};
}

}  // namespace

Figures fma_limit(Index flops) {
  const std::vector<cpu_set_t> places = places_of_workers();
  const Kernel kernel = widest_kernel();
  const volatile double one = 1;
  const auto wanted = static_cast<double>(flops);
  // Relaxed, since only the count is shared. A core that is held up leaves its part to the others.
  std::atomic<double> done = 0;
  const auto work = [&](const cpu_set_t& place) {
    bind_this_thread(place);
    while (done.fetch_add(kernel.run(one), std::memory_order_relaxed) < wanted) continue;
  };
  const double seconds = seconds_of([&] {
    std::vector<std::jthread> threads;
    for (const cpu_set_t& place : places) threads.emplace_back(work, place);
  });
  return {{"seconds", seconds * wanted / done}, {"vector_bits", kernel.bits}};
}

Figures body_iteration() {
  constexpr Index iterations = 1'000'000;
  const double seconds =
      warm_median_of(30, [] { return seconds_of([] { keep_busy(iterations); }); });
  return {{"seconds", seconds / iterations}};
}

}  // namespace furl::bench
