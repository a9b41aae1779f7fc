/* Counted objects: structs that start with their parent, down to parsec_object_t. */
#pragma once

#include <furl_parsec/config.h>

BEGIN_C_DECLS

typedef struct parsec_class_t parsec_class_t;

typedef struct parsec_object_t {
  const parsec_class_t* obj_class;
  int32_t obj_reference_count;
} parsec_object_t;

typedef void (*parsec_construct_t)(parsec_object_t*);
typedef void (*parsec_destruct_t)(parsec_object_t*);

struct parsec_class_t {
  const char* cls_name;
  const parsec_class_t* cls_parent;
  parsec_construct_t cls_construct;
  parsec_destruct_t cls_destruct;
  size_t cls_sizeof;
};

parsec_object_t* furl_parsec_object_new(const parsec_class_t* type);
void furl_parsec_object_construct(parsec_object_t* object, const parsec_class_t* type);
void furl_parsec_object_destruct(parsec_object_t* object);
void furl_parsec_object_retain(parsec_object_t* object);
/* True if that was the last reference, and the object is gone. */
bool furl_parsec_object_release(parsec_object_t* object);

#define PARSEC_OBJ_CLASS(type) (&type##_class)
#define PARSEC_OBJ_CLASS_DECLARATION(type) extern parsec_class_t type##_class
#define PARSEC_OBJ_CLASS_INSTANCE(type, parent, construct, destruct)                      \
  parsec_class_t type##_class = {#type, &parent##_class, (parsec_construct_t)(construct), \
                                 (parsec_destruct_t)(destruct), sizeof(type)}

#define PARSEC_OBJ_NEW(type) ((type*)furl_parsec_object_new(&type##_class))
#define PARSEC_OBJ_CONSTRUCT(object, type) \
  furl_parsec_object_construct((parsec_object_t*)(object), &type##_class)
#define PARSEC_OBJ_DESTRUCT(object) furl_parsec_object_destruct((parsec_object_t*)(object))
#define PARSEC_OBJ_RETAIN(object) furl_parsec_object_retain((parsec_object_t*)(object))
#define PARSEC_OBJ_RELEASE(object)                                               \
  do {                                                                           \
    if (furl_parsec_object_release((parsec_object_t*)(object))) (object) = NULL; \
  } while (0)

PARSEC_OBJ_CLASS_DECLARATION(parsec_object_t);

END_C_DECLS
