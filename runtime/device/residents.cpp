// The part of the Directory that serves resident elements: those in the program's memory on a GPU.
//
// That memory is the element's replica there, and the host's copy is the one that comes and goes.
// It stays until the last pool that reached the element has ended, since sends and the tasks of a
// pool without GPUs use it without a claim.
#include <algorithm>
#include <array>

#include <furl/error.hpp>

#include "device/directory.hpp"

namespace furl::device {
namespace {

bool was_reached(const Record& record, const core::Pool& pool) {
  return std::ranges::count(record.visitors, &pool) > 0;
}

}  // namespace

void Directory::visit(detail::Element& element, const core::Pool& pool) {
  const Access access(*this);
  Record& record = record_for(element, pool);
  if (record.is_lost) throw Error(last_failure_);
  if (record.visitors.empty()) {
    Replica& residence = record.residence();
    residence.is_residence = true;
    residence.data = static_cast<std::byte*>(element.on_gpu.data);
    residence.ld = element.on_gpu.ld;
    residence.version = record.version;
    record.host_version = 0;
    record.owner = residence.gpu;
  }
  if (!was_reached(record, pool)) record.visitors.push_back(&pool);
}

void Directory::lend_to_host(detail::Element& element, bool writes) {
  bring_to_host(element);
  const Access access(*this);
  Record& record = *find(element);
  if (record.is_lost) throw Error(last_failure_);
  if (writes) record.note_write_on_host();
}

void Directory::provide_host_memory(Record& record, data::HostMemory* memory) {
  detail::Datum& datum = *record.datum;
  if (!datum.is_resident()) return data::provide_memory(datum, memory);
  if (datum.host.data != nullptr) return;
  record.backing = detail::allocate_later(datum.extent);
  data::provide_memory(*record.backing, memory);
  datum.host.data = record.backing->host.data;
}

// This waits for the copy, so that a failure is known before the writer hears that it has landed.
void Directory::overwrite(detail::Element& element, const detail::Copy& value) noexcept {
  wait_until([&] {
    Record& record = *find(element);
    if (record.transfers > 0) return false;
    provide_host_memory(record, &host_memory_);
    ++record.on_host.writers;
    return true;
  });
  data::copy_entries(element.extent, value, element.host);
  release_host(std::array{Use{&element, true}});
  wait_until([&] { return try_restore(*find(element)); });
}

bool Directory::try_restore(Record& record) {
  if (record.is_lost) return true;
  if (record.on_host.writers > 0 || record.on_gpus.writers > 0) return false;
  Replica& residence = record.residence();
  if (!residence.is_current()) fetch(residence);
  return !residence.arrival;
}

bool Directory::try_restore_all(const core::Pool& pool) {
  bool has_all = true;
  for (auto& [datum, record] : records_) {
    if (was_reached(record, pool)) has_all &= try_restore(record);
  }
  return has_all;
}

std::optional<std::string> Directory::end_visits(const core::Pool& pool) {
  wait_until([&] { return try_restore_all(pool); });
  std::optional<std::string> failure;
  wait_until([&] {
    for (auto next = records_.begin(); next != records_.end();) {
      Record& record = (next++)->second;
      if (!was_reached(record, pool)) continue;
      if (record.is_lost) failure = last_failure_;
      if (record.visitors.size() > 1) {
        std::erase(record.visitors, &pool);
      } else if (record.transfers > 0) {
        return false;
      } else {
        record.datum->host.data = nullptr;
        erase(record);
      }
    }
    relax_if_empty();
    return true;
  });
  return failure;
}

}  // namespace furl::device
