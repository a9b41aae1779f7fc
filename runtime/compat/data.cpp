// Collections and their data.
#include <fmt/format.h>

#include <atomic>
#include <cstdlib>
#include <new>

#include <furl/error.hpp>

#include "compat/buffers.hpp"
#include "compat/run.hpp"

using furl::compat::Data;

namespace {

void construct_data(parsec_object_t* object) {
  const parsec_object_t counted = *object;
  auto* const data = new (object) Data{};
  data->super = counted;
  data->own_copy.super = {&parsec_data_copy_t_class, INT32_MAX / 2};  // No release may free it.
  data->is_element = true;
  data->state.store(Data::kept, std::memory_order_relaxed);  // It is not shared yet.
}

}  // namespace

parsec_class_t parsec_data_t_class{"parsec_data_t", nullptr, construct_data, nullptr, sizeof(Data)};
PARSEC_OBJ_CLASS_INSTANCE(parsec_data_copy_t, parsec_object_t, nullptr, nullptr);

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
  auto* const data = parsec_data_new();
  data->key = key;
  data->dc = collection;
  data->nb_elts = size_bytes;
  parsec_data_copy_new(data, 0, type, 0)->device_private = bytes;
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

int parsec_data_copy_attach(parsec_data_t* data, parsec_data_copy_t* copy, uint8_t device) {
  if (device != 0) parsec_fatal("a copy cannot be on device %d: there is only 0", device);
  data->device_copies[0] = copy;
  copy->original = data;
  return PARSEC_SUCCESS;
}

parsec_data_copy_t* parsec_data_copy_new(parsec_data_t* data, uint8_t device,
                                         parsec_datatype_t type, parsec_data_flag_t /*flags*/) {
  auto* const copy =
      data != nullptr ? &static_cast<Data*>(data)->own_copy : PARSEC_OBJ_NEW(parsec_data_copy_t);
  copy->dtt = type;
  if (data != nullptr) parsec_data_copy_attach(data, copy, device);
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

detail::Element& Collection::element_of(parsec_data_s& data) const {
  if (data.super.obj_class != &parsec_data_t_class || data.device_copies[0] == nullptr) {
    refuse("has a data_of that gives no parsec_data_t with a copy", {});
  }
  return static_cast<Data&>(data);
}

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
