/* Contexts, taskpools, and what a body sees of its task and its worker. A call that fails, and a
 * wait for a taskpool that has failed, print the reason and end the program with status 1. */
#pragma once

#include <furl_parsec/data.h>

BEGIN_C_DECLS

typedef struct parsec_context_s parsec_context_t;
typedef struct parsec_vp_s parsec_vp_t;
typedef struct parsec_taskpool_s parsec_taskpool_t;

typedef struct parsec_execution_stream_s {
  int32_t th_id;
  parsec_vp_t* virtual_process;
} parsec_execution_stream_t;

/* There is one, with all the workers. */
struct parsec_vp_s {
  parsec_context_t* parsec_context;
  int32_t vp_id;
  int32_t nb_cores;
  parsec_execution_stream_t** execution_streams;
};

struct parsec_context_s {
  int32_t my_rank;
  int32_t nb_nodes;
  int32_t nb_vp;
  parsec_vp_t* virtual_processes[1];
};

typedef enum parsec_hook_return_e {
  PARSEC_HOOK_RETURN_DONE = 0,
  PARSEC_HOOK_RETURN_AGAIN = -1,
  PARSEC_HOOK_RETURN_NEXT = -2,
  PARSEC_HOOK_RETURN_DISABLE = -3,
  PARSEC_HOOK_RETURN_ASYNC = -4,
  PARSEC_HOOK_RETURN_ERROR = -5
} parsec_hook_return_t;

typedef struct parsec_termdet_base_module_s {
  int (*taskpool_set_nb_tasks)(parsec_taskpool_t* taskpool, int count);
  int (*taskpool_addto_nb_tasks)(parsec_taskpool_t* taskpool, int change);
} parsec_termdet_base_module_t;

typedef int (*parsec_event_cb_t)(parsec_taskpool_t* taskpool, void* argument);
#define PARSEC_UNDETERMINED_NB_TASKS 0x0fffffff

struct parsec_taskpool_s {
  parsec_object_t super;
  uint32_t taskpool_id;
  const char* taskpool_name;
  int32_t priority;
  parsec_context_t* context;
  struct {
    const parsec_termdet_base_module_t* module;
  } tdm;
  parsec_event_cb_t on_enqueue;
  void* on_enqueue_data;
  parsec_event_cb_t on_complete; /* Called by the thread that waits. */
  void* on_complete_data;
  void* furl_state;
};

PARSEC_OBJ_CLASS_DECLARATION(parsec_taskpool_t);

typedef struct parsec_task_class_s {
  const char* name;
  int task_class_id;
  int nb_parameters;
  int nb_locals;
} parsec_task_class_t;

typedef struct parsec_assignment_s {
  int value;
} parsec_assignment_t;

typedef struct parsec_data_pair_s {
  parsec_data_copy_t* data_in;
  parsec_data_copy_t* data_out;
} parsec_data_pair_t;

#define MAX_LOCAL_COUNT 20

/* `this_task` starts like this, but has its locals and flows by name. */
typedef struct __attribute__((may_alias)) parsec_task_s {
  parsec_taskpool_t* taskpool;
  const parsec_task_class_t* task_class;
  int32_t priority;
  parsec_assignment_t locals[MAX_LOCAL_COUNT];
} parsec_task_t;

/* With `cores` below 1, as Furl chooses. The arguments are not read. Collective, like the next. */
parsec_context_t* parsec_init(int cores, int* argc, char** argv[]);
int parsec_fini(parsec_context_t** context);
/* Moves a context with no taskpools to another MPI_Comm. */
int parsec_remote_dep_set_ctx(parsec_context_t* context, intptr_t communicator);

/* All ranks add their taskpools in the same order. */
int parsec_context_add_taskpool(parsec_context_t* context, parsec_taskpool_t* taskpool);
#define parsec_enqueue parsec_context_add_taskpool
int parsec_context_start(parsec_context_t* context);
int parsec_context_wait(parsec_context_t* context);
int parsec_taskpool_wait(parsec_taskpool_t* taskpool);
void parsec_taskpool_free(parsec_taskpool_t* taskpool);

/* A taskpool that runs `first` and then `second`. Either may be null. */
parsec_taskpool_t* parsec_compose(parsec_taskpool_t* first, parsec_taskpool_t* second);
/* Returns the former priority. */
int32_t parsec_taskpool_set_priority(parsec_taskpool_t* taskpool, int32_t priority);
int parsec_taskpool_set_enqueue_callback(parsec_taskpool_t* taskpool, parsec_event_cb_t callback,
                                         void* argument);
int parsec_taskpool_set_complete_callback(parsec_taskpool_t* taskpool, parsec_event_cb_t callback,
                                          void* argument);

typedef int parsec_context_query_cmd_t;
enum {
  PARSEC_CONTEXT_QUERY_NODES,
  PARSEC_CONTEXT_QUERY_RANK,
  PARSEC_CONTEXT_QUERY_DEVICES, /* Followed by a PARSEC_DEV_ kind. */
  PARSEC_CONTEXT_QUERY_CORES
};
int parsec_context_query(parsec_context_t* context, parsec_context_query_cmd_t question, ...);

#define PARSEC_DEV_NONE 0x00
#define PARSEC_DEV_CPU 0x01
#define PARSEC_DEV_RECURSIVE 0x02
#define PARSEC_DEV_CUDA 0x04
#define PARSEC_DEV_HIP 0x08
#define PARSEC_DEV_ALL 0x3f
/* All bodies run on the cores anyway. */
#define parsec_mca_device_taskpool_restrict(taskpool, kinds) ((void)(taskpool), (void)(kinds))
#define parsec_vpmap_get_nb_vp() 1
#define vpmap_get_nb_vp() 1

END_C_DECLS
