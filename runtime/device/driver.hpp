// What the GPU engine needs of CUDA. The module in cuda/ provides it and links nothing of Furl's,
// so that libfurl needs no CUDA. Every failure is an Error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <furl/cuda_stream.hpp>
#include <furl/detail/datum.hpp>

namespace furl::device {

struct GpuInfo {
  int ordinal = 0;       ///< CUDA's number for it in this process.
  std::uint64_t id = 0;  ///< The same in every process, and not 0.
  std::string name;
  std::string pci_address;  ///< "0000:3b:00.0"
  Index peak_gflops = 1;    ///< In double precision, without tensor cores.
};

/// A point in a stream. Any thread may ask.
class Event {
 public:
  virtual ~Event() = default;
  virtual bool has_passed() = 0;
};

/// One task's turn on a kernel stream.
class Launch : public CudaStream {
 public:
  virtual ~Launch() = default;

  /// Work that is enqueued from now on starts after `event`.
  virtual void wait_for(Event& event) = 0;
  /// Throws if the body has left an error of CUDA's unchecked.
  virtual void check_body() = 0;
  /// Marks the end of the task's work.
  virtual void end() = 0;
  virtual bool is_done() = 0;
  /// Once done, calls the functions that were given to info().
  virtual void report() = 0;
};

/// An open device. It outlives its events and launches. Calls make it the thread's current device,
/// except those that a program's own thread makes: opening, sizing, pinning, closing, and those for
/// its own memory.
class Gpu {
 public:
  virtual ~Gpu() = default;

  [[nodiscard]] virtual Index free_bytes() = 0;
  /// The pool, which lasts as long as we do; or null if that much is not free.
  virtual std::byte* reserve(Index size_bytes) = 0;
  /// Lets copies from `peer` bypass the host, where the hardware can. True if so.
  virtual bool connect_to(Gpu& peer) = 0;

  // Asynchronous if the host's memory is pinned.
  virtual std::unique_ptr<Event> copy_in(const detail::Extent& extent, const detail::Copy& host,
                                         const detail::Copy& to) = 0;
  virtual std::unique_ptr<Event> copy_out(const detail::Extent& extent, const detail::Copy& from,
                                          const detail::Copy& host) = 0;
  virtual std::unique_ptr<Event> copy_from(Gpu& peer, const detail::Extent& extent,
                                           const detail::Copy& from, const detail::Copy& to) = 0;

  /// CUDA's number of the device, be it this one or not, whose memory that is.
  virtual std::optional<int> ordinal_at(const void* address) = 0;
  /// Waits for the legacy default stream, and so for every stream but the non-blocking ones.
  virtual void wait_for_default_stream() = 0;
  /// On that stream, and waits.
  virtual void copy_now(const detail::Extent& extent, const detail::Copy& here,
                        const detail::Copy& host, bool goes_in) = 0;

  /// Stream 0 takes precedence on the device. A stream has at most `launches_per_stream` at a time.
  virtual std::unique_ptr<Launch> launch(int stream) = 0;
  static constexpr std::size_t launches_per_stream = 2;

  /// After a failure: returns when nothing that was enqueued can still touch memory.
  virtual void come_to_rest() noexcept = 0;

  // Pinned for all devices, while the result lives.
  virtual std::shared_ptr<void> allocate_pinned(Index size_bytes) = 0;
  /// Null if some of the memory is pinned already.
  virtual std::shared_ptr<void> pin(std::span<std::byte> bytes) = 0;
};

class Driver {
 public:
  /// Throws if there is no device, with CUDA's reason.
  [[nodiscard]] virtual std::vector<GpuInfo> list() const = 0;
  /// `index` is what CudaStream::gpu() will say.
  [[nodiscard]] virtual std::unique_ptr<Gpu> open(const GpuInfo& info, int index,
                                                  int streams) const = 0;

 protected:
  ~Driver() = default;
};

}  // namespace furl::device

extern "C" const furl::device::Driver* furl_cuda_driver();
