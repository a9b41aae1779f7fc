// A piece of data and the counted handle through which tasks and transfers hold it.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include <furl/detail/spin_lock.hpp>
#include <furl/tile.hpp>

namespace furl::data {
class GpuCopies;
}

namespace furl::detail {

struct Extent {
  Index rows = 0;
  Index columns = 0;
  Index entry_bytes = 0;

  [[nodiscard]] Index bytes() const { return rows * columns * entry_bytes; }
  bool operator==(const Extent&) const = default;
};

/// A datum's bytes in one memory.
struct Copy {
  void* data = nullptr;
  Index ld = 1;
};

inline constexpr int no_gpu = -1;

struct Derivative;
struct Element;

struct Datum {
  /// The collection counts as a holder, so no edge's consumer may write over this element.
  static constexpr std::uint64_t kept = std::uint64_t{1} << 62;
  /// The element's value is now elsewhere; this is an old one, for the tasks that hold it.
  static constexpr std::uint64_t outdated = std::uint64_t{1} << 61;
  /// `derived` is set. That counts as a hold, which ends with the last of the others.
  static constexpr std::uint64_t has_derived = std::uint64_t{1} << 60;
  static constexpr std::uint64_t holders = has_derived - 1;
  static constexpr std::uint64_t holds = holders | has_derived;

  /// The number of tasks and transfers that can reach the bytes, and the flags above.
  std::atomic<std::uint64_t> state{0};
  /// Set for good on a stand-in: see data/element.cpp. Read with `state` when a hold ends.
  Element* home = nullptr;
  Extent extent;
  Copy host;
  /// Set, while GPUs may have copies. `host` may then be out of date, or absent.
  std::atomic<data::GpuCopies*> gpu_copies{nullptr};
  bool is_element = false;
  SpinLock derived_lock;
  /// The GPU of a resident element: one in the program's memory there. It has memory on the host
  /// only while a graph needs that.
  int resident_on = no_gpu;
  std::shared_ptr<Derivative> derived;  ///< Guarded by `derived_lock`: see data/derived.cpp.

  [[nodiscard]] bool is_resident() const { return resident_on != no_gpu; }

  // Relaxed: the edges order a writer after the readers whose values it must forget.
  [[nodiscard]] bool carries_derived() const {
    return (state.load(std::memory_order_relaxed) & has_derived) != 0;
  }

  // Only a holder can add another along an edge, so a count of one cannot rise behind us.
  // Acquire pairs with the release in Handle::reset(): the others' reads end before our write.
  [[nodiscard]] bool may_write_in_place() const {
    return (state.load(std::memory_order_acquire) & ~has_derived) == 1;
  }
};

void forget_derived(Datum& datum);

/// For a holder that is about to write the datum's entries.
inline Datum* will_write(Datum* datum) {
  if (datum != nullptr && datum->carries_derived()) [[unlikely]] {
    forget_derived(*datum);
  }
  return datum;
}

/// After a body that wrote in place, beside which a reader of another region may have derived.
void has_written(Datum* datum);

void last_holder_left(Datum& datum) noexcept;
void drop_stand_in(Datum& datum) noexcept;

/// One hold on a datum, or none.
class Handle {
 public:
  Handle() = default;
  /// Takes over a hold that is already counted.
  explicit Handle(Datum* datum) : datum_(datum) {}
  Handle(Handle&& other) noexcept : datum_(other.release()) {}
  Handle& operator=(Handle&& other) noexcept {
    Datum* const incoming = other.release();
    reset();
    datum_ = incoming;
    return *this;
  }
  ~Handle() { reset(); }

  [[nodiscard]] Datum* get() const { return datum_; }
  Datum* operator->() const { return datum_; }
  Datum& operator*() const { return *datum_; }
  explicit operator bool() const { return datum_ != nullptr; }
  [[nodiscard]] Datum* release() { return std::exchange(datum_, nullptr); }

  [[nodiscard]] Handle share() const {
    // Relaxed: our own hold keeps the datum alive, and the edge publishes the new one.
    if (datum_ != nullptr) datum_->state.fetch_add(1, std::memory_order_relaxed);
    return Handle(datum_);
  }

  /// Our own hold if this is its last use, and otherwise one more.
  [[nodiscard]] Handle pass(bool last_use) { return last_use ? Handle(release()) : share(); }

  void reset() noexcept {
    Datum* const datum = release();
    if (datum == nullptr) return;
    if (datum->home != nullptr) [[unlikely]] {
      return drop_stand_in(*datum);
    }
    // Acquire and release: every holder's accesses end before the last one disposes of it.
    const std::uint64_t before = datum->state.fetch_sub(1, std::memory_order_acq_rel);
    if ((before & Datum::holders) == 1 && before != (Datum::kept | 1)) last_holder_left(*datum);
  }

 private:
  Datum* datum_ = nullptr;
};

/// A tile of a collection: a datum in memory that the collection owns.
struct Element : Datum {
  /// Has the value while `outdated` is set. Guarded by the lock in data/element.cpp.
  Datum* stand_in = nullptr;
  Copy on_gpu;  ///< Where a resident element is.

  void attach(void* data, const Extent& size, Index ld, int gpu = no_gpu) {
    extent = size;
    is_element = true;
    resident_on = gpu;
    if (is_resident()) host.ld = size.rows;
    (is_resident() ? on_gpu : host) = {.data = data, .ld = ld};
  }

  /// Where its collection keeps it. The host and the GPUs share one space of addresses.
  [[nodiscard]] const Copy& memory() const { return is_resident() ? on_gpu : host; }
};

/// What a task does with an element that it names.
enum class Intent { read, write, replace };

/// An uninitialised, contiguous datum that lives as long as it is held.
Handle allocate(const Extent& extent);
/// The same without its memory, which it gets where it is first used.
Handle allocate_later(const Extent& extent);

/// What a body sees of a datum in some memory: a Tile, or a bare pointer in an untyped flow.
template <typename T>
auto view(const Datum* datum, const Copy& copy) {
  if constexpr (std::is_void_v<T>) {
    return copy.data;
  } else {
    if (datum == nullptr) return Tile<T>{};
    return Tile<T>{static_cast<T*>(copy.data), datum->extent.rows, datum->extent.columns, copy.ld};
  }
}

/// The same on the host.
template <typename T>
auto view(const Datum* datum) {
  return view<T>(datum, datum != nullptr ? datum->host : Copy{});
}

}  // namespace furl::detail
