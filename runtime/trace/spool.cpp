#include "trace/spool.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include <furl/error.hpp>

namespace furl::trace {
namespace {

int open_nameless(const std::filesystem::path& folder) {
  std::string name = folder / ".furl-trace-XXXXXX";
  const int file = mkostemp(name.data(), O_CLOEXEC);
  if (file >= 0) unlink(name.c_str());
  return file;
}

}  // namespace

// Only the first rank's host need have the trace's folder.
Spool::Spool(const std::string& folder, std::function<void(const std::string&)> on_loss)
    : file_(open_nameless(folder)), on_loss_(std::move(on_loss)) {
  if (file_ < 0) file_ = open_nameless(std::filesystem::temp_directory_path());
  if (file_ < 0) {
    throw Error("there is nowhere to stream a trace: " + std::generic_category().message(errno));
  }
}

Spool::~Spool() { close(file_); }

Spool::Block Spool::write(std::span<const std::uint64_t> words) {
  const auto bytes = static_cast<Index>(words.size_bytes());
  const Index offset = size_bytes_.fetch_add(bytes, std::memory_order_relaxed);
  const Index written = pwrite(file_, words.data(), bytes, offset);
  if (written == bytes) return {offset, std::ssize(words)};
  const int cause = written < 0 ? errno : ENOSPC;
  error_.store(cause, std::memory_order_relaxed);
  if (on_loss_) on_loss_(std::generic_category().message(cause));
  return {offset, 0};
}

std::vector<std::uint64_t> Spool::read(const Block& block) const {
  std::vector<std::uint64_t> words(block.words);
  const Index bytes = block.words * Index{sizeof(std::uint64_t)};
  if (pread(file_, words.data(), bytes, block.offset_bytes) != bytes) {
    throw Error("its records cannot be read back");
  }
  return words;
}

}  // namespace furl::trace
