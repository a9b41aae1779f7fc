#include "data/allocation.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <atomic>
#include <cerrno>
#include <system_error>
#include <vector>

#include <furl/error.hpp>

#include "core/engine.hpp"
#include "core/limits.hpp"

namespace furl::detail {
namespace {

// Relaxed: it is only a figure for check_fit().
std::atomic<std::size_t> allocated_bytes{0};

constexpr double gibibyte = 1 << 30;

}  // namespace

std::byte* map_pages(std::size_t size_bytes, bool may_exceed_memory) {
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | (may_exceed_memory ? MAP_NORESERVE : 0);
  void* const pages = mmap(nullptr, size_bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
  // Only a hint: huge pages spare a kernel most of its page faults and TLB misses.
  madvise(pages, size_bytes, MADV_HUGEPAGE);
  return static_cast<std::byte*>(pages);
}

void unmap_pages(void* pages, std::size_t size_bytes) { munmap(pages, size_bytes); }

Allocation::Allocation(std::size_t size_bytes, bool may_exceed_memory) : size_bytes_(size_bytes) {
  if (size_bytes == 0) return;
  data_ = map_pages(size_bytes, may_exceed_memory);
  if (data_ == nullptr) {
    throw Error(fmt::format("cannot allocate {:.3g} GiB: {}",
                            static_cast<double>(size_bytes) / gibibyte,
                            std::generic_category().message(errno)));
  }
  allocated_bytes.fetch_add(size_bytes, std::memory_order_relaxed);
}

Allocation::~Allocation() {
  if (data_ == nullptr) return;
  unmap_pages(data_, size_bytes_);
  allocated_bytes.fetch_sub(size_bytes_, std::memory_order_relaxed);
}

void check_fit(Context& context, double bytes, const std::string& what) {
  if (context.is_simulated()) return;
  const core::Placement& placement = context.engine().placement();
  std::vector<double> by_host(placement.hosts);
  double& needed = by_host[placement.host];
  needed = bytes + static_cast<double>(allocated_bytes.load(std::memory_order_relaxed));
  context.all_reduce(by_host, Reduction::sum);
  context.fail_together([&] {
    const double limit = core::memory_limit_bytes();
    if (needed <= limit) return;
    throw Error(fmt::format(
        "{} does not fit: with it, the collections on one host need {:.3g} GiB of memory, and "
        "that host has {:.3g} GiB",
        what, needed / gibibyte, limit / gibibyte));
  });
}

}  // namespace furl::detail
