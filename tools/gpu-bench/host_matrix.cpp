#include "host_matrix.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <furl/cuda.hpp>

#include "parallel.hpp"

namespace furl::gpu_bench {

HostMatrix::HostMatrix(Index order, Index tile) : order_(order), tile_(tile) {
  constexpr Index page_entries = (2 << 20) / sizeof(double);
  const Index pages = (order * order - 1) / page_entries + 1;
  const std::size_t size_bytes = pages * page_entries * sizeof(double);
  entries_.reset(
      static_cast<double*>(std::aligned_alloc(page_entries * sizeof(double), size_bytes)));
  if (!entries_) throw Error(fmt::format("cannot allocate {} bytes", size_bytes));
  // Huge pages, as a TiledMatrix asks for. Pinning would otherwise fault them in on one thread.
  madvise(entries_.get(), size_bytes, MADV_HUGEPAGE);
  parallel_for(pages, [&](Index page, int /*thread*/) {
    std::fill_n(entries_.get() + page * page_entries, page_entries, 0.0);
  });
  check(cudaHostRegister(entries_.get(), entries().size_bytes(), cudaHostRegisterPortable),
        "cudaHostRegister");
}

HostMatrix::~HostMatrix() { cudaHostUnregister(entries_.get()); }

}  // namespace furl::gpu_bench
