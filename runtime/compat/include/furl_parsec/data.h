/* Collections, and the records through which they lend their memory to tasks. */
#pragma once

#include <furl_parsec/datatype.h>

BEGIN_C_DECLS

typedef uint64_t parsec_data_key_t;
typedef uint8_t parsec_data_flag_t;
typedef struct parsec_data_s parsec_data_t;
typedef struct parsec_data_copy_s parsec_data_copy_t;
typedef struct parsec_data_collection_s parsec_data_collection_t;
typedef parsec_data_collection_t parsec_dc_t;
struct parsec_device_module_s;

#define PARSEC_DATA_FLAG_PARSEC_MANAGED ((parsec_data_flag_t)(1 << 6))
#define PARSEC_DATA_COHERENCY_OWNED 1
#define PARSEC_MEMORY_STATUS_UNREGISTERED 0
#define PARSEC_MEMORY_STATUS_REGISTERED 1

/* Furl calls rank_of and data_of, from any thread. The other callbacks are the program's own. */
struct parsec_data_collection_s {
  uint32_t myrank;
  uint32_t nodes;
  parsec_data_key_t (*data_key)(parsec_data_collection_t*, ...);
  uint32_t (*rank_of)(parsec_data_collection_t*, ...);
  uint32_t (*rank_of_key)(parsec_data_collection_t*, parsec_data_key_t);
  parsec_data_t* (*data_of)(parsec_data_collection_t*, ...);
  parsec_data_t* (*data_of_key)(parsec_data_collection_t*, parsec_data_key_t);
  int32_t (*vpid_of)(parsec_data_collection_t*, ...);
  int32_t (*vpid_of_key)(parsec_data_collection_t*, parsec_data_key_t);
  int (*register_memory)(parsec_data_collection_t*, struct parsec_device_module_s*);
  int (*unregister_memory)(parsec_data_collection_t*, struct parsec_device_module_s*);
  uint8_t memory_registration_status;
  int (*key_to_string)(parsec_data_collection_t*, parsec_data_key_t, char*, uint32_t);
  char* key_base;
  char* key_dim;
  char* key;
  parsec_datatype_t default_dtt; /* Of the data that parsec_data_create() makes from now on. */
};

void parsec_data_collection_init(parsec_data_collection_t* collection, int nodes, int myrank);
void parsec_data_collection_destroy(parsec_data_collection_t* collection);
/* The name is for PaRSEC's traces. */
#define parsec_data_collection_set_key(collection, name) ((void)0)

struct parsec_data_copy_s {
  parsec_object_t super;
  parsec_data_t* original; /* Lasts only for the body, unless it is a collection's. */
  void* device_private;    /* The bytes. */
  parsec_datatype_t dtt;
  uint8_t coherency_state; /* Not read, like owner_device below. */
};

struct parsec_data_s {
  parsec_object_t super;
  parsec_data_key_t key;
  parsec_data_collection_t* dc;
  union {
    size_t nb_elts; /* In bytes. */
    size_t span;    /* Its name after release 4.0. */
  };
  int8_t owner_device;
  parsec_data_copy_t* device_copies[1];
};

PARSEC_OBJ_CLASS_DECLARATION(parsec_data_t);
PARSEC_OBJ_CLASS_DECLARATION(parsec_data_copy_t);

/* Returns *holder, which it fills first if it is null. Threads may race to do that. */
parsec_data_t* parsec_data_create(parsec_data_t** holder, parsec_data_collection_t* collection,
                                  parsec_data_key_t key, void* bytes, size_t size_bytes,
                                  parsec_data_flag_t flags);
parsec_data_t* parsec_data_create_with_type(parsec_data_collection_t* collection,
                                            parsec_data_key_t key, void* bytes, size_t size_bytes,
                                            parsec_datatype_t type);
/* The bytes stay the caller's. */
void parsec_data_destroy(parsec_data_t* data);

/* The same in steps. The program sets `nb_elts` and `device_private`; `device` must be 0. A copy
 * that was made for a parsec_data_t goes with it, and any other is the program's to release. */
#define parsec_data_new() PARSEC_OBJ_NEW(parsec_data_t)
int parsec_data_copy_attach(parsec_data_t* data, parsec_data_copy_t* copy, uint8_t device);
parsec_data_copy_t* parsec_data_copy_new(parsec_data_t* data, uint8_t device,
                                         parsec_datatype_t type, parsec_data_flag_t flags);
#define PARSEC_DATA_COPY_RELEASE PARSEC_OBJ_RELEASE

static inline parsec_data_copy_t* parsec_data_get_copy(parsec_data_t* data, uint32_t device) {
  return device == 0 ? data->device_copies[0] : NULL;
}
static inline void* parsec_data_copy_get_ptr(const parsec_data_copy_t* copy) {
  return copy != NULL ? copy->device_private : NULL;
}
#define PARSEC_DATA_COPY_GET_PTR parsec_data_copy_get_ptr
#define parsec_data_get_ptr(data, device) \
  parsec_data_copy_get_ptr(parsec_data_get_copy(data, device))

/* malloc and free, unless the program sets them. */
extern void* (*parsec_data_allocate)(size_t size_bytes);
extern void (*parsec_data_free)(void* bytes);

END_C_DECLS
