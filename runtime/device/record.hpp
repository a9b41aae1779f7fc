// What is known of a datum that GPUs use: where its value is, and who is at it.
//
// The states of MOESI follow from the versions. A copy is invalid if it is older than the record.
// The owner's is modified, or owned once another GPU has read it; it alone must be written back.
// Any other is shared or exclusive, and may simply be dropped.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include <furl/detail/task.hpp>

#include "device/driver.hpp"

namespace furl::device {

using Version = std::uint64_t;
using detail::no_gpu;

struct Record;

/// A datum's copy on one GPU.
struct Replica {
  Record* record = nullptr;
  int gpu = no_gpu;
  std::byte* data = nullptr;  ///< Null if there is none.
  Index ld = 1;
  bool is_residence = false;       ///< The program's own memory, which is no part of the pool.
  Version version = 0;             ///< That it has, or will have after `arrival`.
  std::shared_ptr<Event> arrival;  ///< Set while it is being filled.
  int users = 0;                   ///< Tasks and transfers, which keep it from being evicted.
  std::uint64_t last_use = 0;

  [[nodiscard]] bool is_current() const;
  [[nodiscard]] bool is_dirty() const;
  [[nodiscard]] detail::Copy copy() const { return {data, ld}; }
};

struct Claims {
  int readers = 0;
  int writers = 0;

  int& of(bool writes) { return writes ? writers : readers; }
  [[nodiscard]] bool excludes(bool writes) const { return writers > 0 || (writes && readers > 0); }
};

struct Record {
  detail::Datum* datum = nullptr;
  const core::Pool* pool = nullptr;  ///< The last that used it; null if that has ended.
  std::vector<Replica> replicas;     ///< One for each GPU.

  Version version = 1;  ///< Rises when a writer ends.
  Version host_version = 1;
  int owner = no_gpu;  ///< The GPU that wrote it last, unless a core did.

  // Edges keep tasks apart, except those of in_place flows, which may use different regions at the
  // same time. That is safe on the host. With a copy for each, one's changes would be lost.
  Claims on_host;
  Claims on_gpus;
  int transfers = 0;
  bool is_coming_home = false;
  bool is_due_home = false;  ///< The program will want it, so write it back when the bus is free.

  // For a resident element: see residents.cpp.
  std::vector<const core::Pool*> visitors;
  detail::Handle backing;  ///< Owns its memory on the host.
  bool is_lost = false;    ///< A GPU has failed, so nothing may be copied to its residence.

  Replica& residence() { return replicas[datum->resident_on]; }
  void note_write_on_host() {
    host_version = ++version;
    owner = no_gpu;
  }

  [[nodiscard]] bool is_home() const { return host_version == version; }
  [[nodiscard]] bool is_claimed() const { return on_host.excludes(true) || on_gpus.excludes(true); }
};

inline bool Replica::is_current() const { return data != nullptr && version == record->version; }
inline bool Replica::is_dirty() const { return record->owner == gpu && !record->is_home(); }

/// One datum of a task, however many of its flows carry it.
struct Use {
  detail::Datum* datum;
  bool writes;
};

}  // namespace furl::device
