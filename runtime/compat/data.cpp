// Collections and their data.
#include <fmt/format.h>

#include <atomic>
#include <cstdlib>
#include <new>

#include <furl/error.hpp>

#include "compat/buffers.hpp"
#include "compat/run.hpp"

void* (*parsec_data_allocate)(size_t) = std::malloc;
void (*parsec_data_free)(void*) = std::free;

void parsec_data_collection_init(parsec_data_collection_t* collection, int nodes, int myrank) {
  *collection = {};
  collection->nodes = nodes;
  collection->myrank = myrank;
  collection->default_dtt = PARSEC_DATATYPE_NULL;
}

void parsec_data_collection_destroy(parsec_data_collection_t* /*collection*/) {}

parsec_data_t* parsec_data_create_with_type(parsec_data_collection_t* collection,
                                            parsec_data_key_t key, void* bytes, size_t size_bytes,
                                            parsec_datatype_t type) {
  using furl::compat::Data;
  // From malloc(), since the last PARSEC_OBJ_RELEASE frees it.
  void* const memory = std::malloc(sizeof(Data));
  if (memory == nullptr) parsec_fatal("no memory for a parsec_data_t");
  auto* const data = new (memory) Data{};
  const parsec_object_t object{&parsec_object_t_class, 1};
  static_cast<parsec_data_t&>(*data) = {object, key, collection, size_bytes, {&data->copy}};
  // No release may free the copy by itself.
  data->copy = {{&parsec_object_t_class, INT32_MAX / 2}, data, bytes, type};
  data->is_element = true;
  data->state.store(Data::kept, std::memory_order_relaxed);  // It is not shared yet.
  return data;
}

parsec_data_t* parsec_data_create(parsec_data_t** holder, parsec_data_collection_t* collection,
                                  parsec_data_key_t key, void* bytes, size_t size_bytes,
                                  parsec_data_flag_t /*flags*/) {
  // Acquire pairs with the release of whoever filled the holder.
  const std::atomic_ref held(*holder);
  parsec_data_t* winner = held.load(std::memory_order_acquire);
  if (winner != nullptr) return winner;
  parsec_data_t* const made = parsec_data_create_with_type(
      collection, key, bytes, size_bytes,
      collection != nullptr ? collection->default_dtt : PARSEC_DATATYPE_NULL);
  if (held.compare_exchange_strong(winner, made, std::memory_order_acq_rel)) return made;
  parsec_data_destroy(made);
  return winner;
}

parsec_data_t* parsec_data_new() {
  return parsec_data_create_with_type(nullptr, 0, nullptr, 0, PARSEC_DATATYPE_NULL);
}

parsec_data_copy_t* parsec_data_copy_new(parsec_data_t* data, uint8_t device,
                                         parsec_datatype_t type, parsec_data_flag_t /*flags*/) {
  if (device != 0) parsec_fatal("a copy cannot be made on device %d: there is only 0", device);
  static const parsec_class_t loose{"parsec_data_copy_t", nullptr, nullptr, nullptr,
                                    sizeof(parsec_data_copy_t)};
  auto* const copy = data != nullptr
                         ? data->device_copies[0]
                         : reinterpret_cast<parsec_data_copy_t*>(furl_parsec_object_new(&loose));
  copy->dtt = type;
  return copy;
}

void parsec_data_destroy(parsec_data_t* data) {
  if (data != nullptr) furl_parsec_object_release(&data->super);
}

namespace furl::compat {

Collection::Collection(const Run& run, const char* name, parsec_data_collection_s* source)
    : run_(&run), name_(name), source_(source), rank_(run.context.rank()), own_rank_(rank_) {
  if (source == nullptr) return;
  rank_of_ = source->rank_of;
  data_of_ = source->data_of;
  // A collection for one rank is each rank's own.
  if (source->nodes == 1 && source->myrank == 0) own_rank_ = 0;
  ranks_ = source->myrank == own_rank_ ? run.context.ranks() : 0;
  if (ranks_ == 0) own_rank_ = ~0U;  // So that any use is refused.
}

detail::Element& Collection::element_of(parsec_data_s& data) { return static_cast<Data&>(data); }

Context& Collection::context() const { return run_->context; }

void Collection::refuse(const std::string& problem, Indices indices) const {
  if (source_ == nullptr) throw Error(fmt::format("the collection {} is a null pointer", name_));
  if (indices.size() == 0) throw Error(fmt::format("the collection {} {}", name_, problem));
  throw Error(fmt::format("{}({}) {}", name_, fmt::join(indices, ", "), problem));
}

void Collection::refuse_owner(std::uint32_t owner, Indices indices) const {
  if (ranks_ == 0) refuse(fmt::format("has myrank = {} on rank {}", source_->myrank, rank_), {});
  refuse(
      fmt::format("is given to rank {} by rank_of, of {} ranks", static_cast<int>(owner), ranks_),
      indices);
}

}  // namespace furl::compat
