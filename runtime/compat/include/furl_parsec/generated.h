/* Where the two halves of a compiled file meet: the C, which has all of the user's code, and the
 * C++, which has the graph. Only generated code uses this. */
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct parsec_arena_datatype_s;
struct parsec_class_t;
struct parsec_data_copy_s;
struct parsec_execution_stream_s;
struct parsec_taskpool_s;

/* When a taskpool ends. All but the first run until no rank has anything left to do. */
enum furl_parsec_ending {
  FURL_PARSEC_COUNTED,  /* All its tasks have run. */
  FURL_PARSEC_DYNAMIC,  /* Nothing more is asked. */
  FURL_PARSEC_ADJUSTED, /* The count, as tasks have changed it, must be used up. */
  FURL_PARSEC_SET,      /* The same, unless a task has set it to 0, which stops its own rank. */
  FURL_PARSEC_TRIGGERED /* Some task must have set the count to 0, which stops all ranks. */
};

struct furl_parsec_graph {
  const char* name;
  enum furl_parsec_ending ending;
  int slots;
  const char* const* slot_names;
  uintptr_t slots_offset; /* Of `arenas_datatypes` in the taskpool. */
  /* From a furl::compat::Run, makes a furl::detail::Graph. */
  void (*instantiate)(void* run, void* graph);
};

struct parsec_taskpool_s* furl_parsec_taskpool_new(const struct parsec_class_t* type,
                                                   const struct furl_parsec_graph* graph);

/* One run of a body. */
struct furl_parsec_call {
  struct parsec_taskpool_s* taskpool;
  struct parsec_execution_stream_s* es;
  int32_t priority;
  int* locals;                              /* The callee may change some. */
  struct parsec_data_copy_s* const* copies; /* For each data flow; null for NULL. */
  const char* refusal;                      /* Set by the callee to fail the task. */
};

#ifdef __cplusplus
}
#endif
