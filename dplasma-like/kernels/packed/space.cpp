// malloc would hand such blocks back to the system, and fault them in again by small pages, which
// takes longer than packing does. So they are cut from huge pages, and used again.
#include "kernels/packed/space.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <map>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include <furl/error.hpp>

namespace furl::la::packed {
namespace {

constexpr std::size_t line_bytes = 64;
constexpr std::size_t chunk_bytes = 16 << 20;

// Sixteen sizes to an octave, so that ragged tiles do not each keep blocks of their own.
std::size_t rounded(std::size_t size_bytes) {
  const std::size_t unit = std::max(std::bit_floor(size_bytes) / 16, line_bytes);
  return std::max((size_bytes + unit - 1) / unit * unit, line_bytes);
}

class Store {
 public:
  std::byte* take(std::size_t size_bytes) {
    const std::lock_guard lock(mutex_);
    Shelf& shelf = shelves_[size_bytes];
    std::byte* block = shelf.first;
    if (block != nullptr) {
      shelf = *std::launder(reinterpret_cast<Shelf*>(block));
    } else {
      block = cut(size_bytes);
    }
    ++taken_;
    return block;
  }

  void give_back(std::byte* block, std::size_t size_bytes) noexcept {
    const std::lock_guard lock(mutex_);
    Shelf& shelf = shelves_.find(size_bytes)->second;
    new (block) Shelf(shelf);
    shelf.first = block;
    if (--taken_ == 0 && mapped_bytes_ > chunk_bytes) shrink();
  }

 private:
  struct Shelf {
    std::byte* first = nullptr;  // Each free block begins with the Shelf of the rest.
  };

  std::byte* cut(std::size_t size_bytes) {
    if (rest_.size() < size_bytes) add_chunk(std::max(size_bytes, chunk_bytes));
    return std::exchange(rest_, rest_.subspan(size_bytes)).data();
  }

  void add_chunk(std::size_t size_bytes) {
    void* const pages =
        mmap(nullptr, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) {
      throw Error(fmt::format("no memory for {} bytes of packed tiles", size_bytes));
    }
    madvise(pages, size_bytes, MADV_HUGEPAGE);
    rest_ = chunks_.emplace_back(static_cast<std::byte*>(pages), size_bytes);
    mapped_bytes_ += size_bytes;
  }

  // Between routines, at most one chunk stays.
  void shrink() noexcept {
    const std::size_t kept = chunks_.front().size() == chunk_bytes ? 1 : 0;
    for (; chunks_.size() > kept; chunks_.pop_back()) {
      munmap(chunks_.back().data(), chunks_.back().size());
    }
    rest_ = kept == 1 ? chunks_.front() : std::span<std::byte>();
    mapped_bytes_ = rest_.size();
    shelves_.clear();
  }

  std::mutex mutex_;  // Guards the rest.
  std::map<std::size_t, Shelf> shelves_;
  std::vector<std::span<std::byte>> chunks_;
  std::span<std::byte> rest_;
  std::size_t mapped_bytes_ = 0;
  std::size_t taken_ = 0;
};

// Never destroyed, since a Context with static storage may outlive it.
Store& store() {
  static auto* const only = new Store;
  return *only;
}

}  // namespace

void GiveBack::operator()(std::byte* block) const noexcept { store().give_back(block, size_bytes); }

Space take_space(std::size_t size_bytes) {
  const std::size_t block_bytes = rounded(size_bytes);
  return {store().take(block_bytes), GiveBack{block_bytes}};
}

}  // namespace furl::la::packed
