/* Messages, atomics, and the types that PaRSEC's ignored hooks are declared with. */
#pragma once

#include <furl_parsec/config.h>

BEGIN_C_DECLS

void parsec_warning(const char* format, ...) __attribute__((format(printf, 1, 2)));
#define parsec_inform parsec_warning
/* Ends the program with status 1. */
void parsec_fatal(const char* format, ...) __attribute__((format(printf, 1, 2), noreturn));
#define parsec_debug_verbose(...) ((void)0)
#define PARSEC_DEBUG_VERBOSE(...) ((void)0)

#define PARSEC_CHECK_ERROR(status, what)                                                           \
  do {                                                                                             \
    const int furl_status = (status);                                                              \
    if (furl_status < 0) parsec_fatal("%s:%d: %s gave %d", __FILE__, __LINE__, what, furl_status); \
  } while (0)

static inline int parsec_imin(int a, int b) { return a < b ? a : b; }
static inline int parsec_imax(int a, int b) { return a < b ? b : a; }

/* Each returns the former value, but `cas` whether it has stored. */
#define FURL_PARSEC_ATOMICS(name, type)                                                 \
  static inline type parsec_atomic_fetch_add_##name(volatile type* at, type value) {    \
    return __sync_fetch_and_add(at, value);                                             \
  }                                                                                     \
  static inline type parsec_atomic_fetch_sub_##name(volatile type* at, type value) {    \
    return __sync_fetch_and_sub(at, value);                                             \
  }                                                                                     \
  static inline type parsec_atomic_fetch_or_##name(volatile type* at, type value) {     \
    return __sync_fetch_and_or(at, value);                                              \
  }                                                                                     \
  static inline type parsec_atomic_fetch_and_##name(volatile type* at, type value) {    \
    return __sync_fetch_and_and(at, value);                                             \
  }                                                                                     \
  static inline type parsec_atomic_fetch_inc_##name(volatile type* at) {                \
    return __sync_fetch_and_add(at, 1);                                                 \
  }                                                                                     \
  static inline type parsec_atomic_fetch_dec_##name(volatile type* at) {                \
    return __sync_fetch_and_sub(at, 1);                                                 \
  }                                                                                     \
  static inline int parsec_atomic_cas_##name(volatile type* at, type old, type value) { \
    return __sync_bool_compare_and_swap(at, old, value);                                \
  }
FURL_PARSEC_ATOMICS(int32, int32_t)
FURL_PARSEC_ATOMICS(int64, int64_t)

static inline int parsec_atomic_cas_ptr(volatile void* at, const void* old, const void* value) {
  return __sync_bool_compare_and_swap((const void* volatile*)at, old, value);
}
#define parsec_mfence() __sync_synchronize()
#define parsec_atomic_wmb() __sync_synchronize()
#define parsec_atomic_rmb() __sync_synchronize()

typedef volatile int parsec_atomic_lock_t;
#define PARSEC_ATOMIC_UNLOCKED 0
static inline void parsec_atomic_unlock(parsec_atomic_lock_t* lock) { __sync_lock_release(lock); }
#define parsec_atomic_lock_init parsec_atomic_unlock
static inline int parsec_atomic_trylock(parsec_atomic_lock_t* lock) {
  return __sync_lock_test_and_set(lock, 1) == 0;
}
static inline void parsec_atomic_lock(parsec_atomic_lock_t* lock) {
  while (!parsec_atomic_trylock(lock)) {
  }
}

typedef uintptr_t parsec_key_t;
typedef int32_t parsec_dependency_t;
typedef struct parsec_key_fn_s {
  int (*key_equal)(parsec_key_t, parsec_key_t, void*);
  char* (*key_print)(char*, size_t, parsec_key_t, void*);
  uint64_t (*key_hash)(parsec_key_t, void*);
} parsec_key_fn_t;

int parsec_hash_table_generic_64bits_key_equal(parsec_key_t a, parsec_key_t b, void* unused);
char* parsec_hash_table_generic_64bits_key_print(char* text, size_t size, parsec_key_t key,
                                                 void* unused);
uint64_t parsec_hash_table_generic_64bits_key_hash(parsec_key_t key, void* unused);

END_C_DECLS
