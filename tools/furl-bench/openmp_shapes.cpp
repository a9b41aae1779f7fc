// The four graph shapes as OpenMP tasks with `depend`.
#include <stdexcept>
#include <vector>

#include "probes.hpp"

namespace furl::bench {
namespace {

// The compiler would delete an empty task.
void nothing() { asm volatile(""); }

// GCC's runtime slows down without bound as dependent tasks pile up, so it is given a window.
void drain_after(Index inserted, Index window) {
  if (inserted % window == 0) {
#pragma omp taskwait
  }
}

void chain(double* value, Index n) {
  for (Index k = 0; k < n; ++k) {
#pragma omp task depend(inout : value[0])
    value[0] += 1;
    drain_after(k, 64);
  }
}

void independent([[maybe_unused]] double* values, Index n) {
  for (Index k = 0; k < n; ++k) {
#pragma omp task depend(in : values[k % 2])
    nothing();
    drain_after(k, 64);
  }
}

// Two rows of 64 with a border, used in turn.
void stencil(double* rows, Index n) {
  for (Index t = 0; t < n; ++t) {
    [[maybe_unused]] double* const before = rows + 66 * (t % 2);
    [[maybe_unused]] double* const now = rows + 66 * (1 - t % 2);
    for (Index x = 1; x <= 64; ++x) {
#pragma omp task depend(in : before[x - 1], before[x], before[x + 1]) depend(out : now[x])
      nothing();
    }
    drain_after(t, 2);
  }
}

void cholesky([[maybe_unused]] double* a, Index n) {
  for (Index k = 0; k < n; ++k) {
#pragma omp task depend(inout : a[k * n + k])
    nothing();
    for (Index i = k + 1; i < n; ++i) {
#pragma omp task depend(in : a[k * n + k]) depend(inout : a[k * n + i])
      nothing();
    }
    for (Index j = k + 1; j < n; ++j) {
#pragma omp task depend(in : a[k * n + j]) depend(inout : a[j * n + j])
      nothing();
      for (Index i = j + 1; i < n; ++i) {
#pragma omp task depend(in : a[k * n + i], a[k * n + j]) depend(inout : a[j * n + i])
        nothing();
      }
      drain_after(j, 2);
    }
  }
}

}  // namespace

Figures openmp_shape(const std::string& shape, Index n, int threads) {
  std::vector<double> values(shape == "cholesky_shape" ? n * n : 132);
  const auto insert = shape == "chain"         ? chain
                      : shape == "independent" ? independent
                      : shape == "stencil"     ? stencil
                                               : cholesky;
  // Starts the threads, which is not timed for Furl either.
#pragma omp parallel num_threads(threads)
  nothing();
  const double seconds = seconds_of([&] {
#pragma omp parallel num_threads(threads)
#pragma omp single
    insert(values.data(), n);
  });
  if (shape == "chain" && values[0] != static_cast<double>(n)) {
    throw std::runtime_error("OpenMP did not run every task of the chain");
  }
  return {{"seconds", seconds}};
}

}  // namespace furl::bench
