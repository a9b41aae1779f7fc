// Counted objects.
#include <parsec.h>

#include <atomic>
#include <cstdlib>

parsec_class_t parsec_object_t_class = {"parsec_object_t", nullptr, nullptr, nullptr,
                                        sizeof(parsec_object_t)};

namespace {

void construct_as(parsec_object_t* object, const parsec_class_t* type) {
  if (type == nullptr) return;
  construct_as(object, type->cls_parent);
  if (type->cls_construct != nullptr) type->cls_construct(object);
}

}  // namespace

parsec_object_t* furl_parsec_object_new(const parsec_class_t* type) {
  auto* const object = static_cast<parsec_object_t*>(std::calloc(1, type->cls_sizeof));
  if (object == nullptr) parsec_fatal("no memory for a %s", type->cls_name);
  furl_parsec_object_construct(object, type);
  return object;
}

void furl_parsec_object_construct(parsec_object_t* object, const parsec_class_t* type) {
  *object = {type, 1};
  construct_as(object, type);
}

void furl_parsec_object_destruct(parsec_object_t* object) {
  for (const parsec_class_t* type = object->obj_class; type != nullptr; type = type->cls_parent) {
    if (type->cls_destruct != nullptr) type->cls_destruct(object);
  }
}

// Relaxed: the caller's own reference keeps the object alive.
void furl_parsec_object_retain(parsec_object_t* object) {
  std::atomic_ref(object->obj_reference_count).fetch_add(1, std::memory_order_relaxed);
}

// Acquire and release: every holder's accesses end before the last one frees it.
bool furl_parsec_object_release(parsec_object_t* object) {
  if (std::atomic_ref(object->obj_reference_count).fetch_sub(1, std::memory_order_acq_rel) != 1) {
    return false;
  }
  furl_parsec_object_destruct(object);
  std::free(object);
  return true;
}
