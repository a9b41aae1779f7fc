// The temporary file to which a rank's binary records are streamed.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <furl/tile.hpp>

namespace furl::trace {

/// It has no name, and so goes with its process. Any thread may call it.
class Spool {
 public:
  struct Block {
    Index offset_bytes;
    Index words;
  };

  /// In that folder if it can be, since /tmp may be memory. Throws if there is no room anywhere.
  /// `on_loss` is told the cause whenever a block cannot be written.
  explicit Spool(const std::string& folder, std::function<void(const std::string&)> on_loss = {});
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool();

  /// After a failure the block is empty, and error() says why.
  Block write(std::span<const std::uint64_t> words);
  [[nodiscard]] std::vector<std::uint64_t> read(const Block& block) const;
  /// Relaxed: it is asked once the writers have stopped.
  [[nodiscard]] int error() const { return error_.load(std::memory_order_relaxed); }

 private:
  int file_ = -1;
  std::function<void(const std::string&)> on_loss_;
  std::atomic<Index> size_bytes_{0};  // Relaxed: it only deals out places.
  std::atomic<int> error_{0};
};

}  // namespace furl::trace
