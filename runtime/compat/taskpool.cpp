#include "compat/taskpool.hpp"

#include <atomic>
#include <utility>

namespace furl::compat {
namespace {

Run& run_of(const parsec_taskpool_t* taskpool) {
  Run* const run = state_of(*taskpool).run.get();
  if (run == nullptr) {
    parsec_fatal("%s is not running, so it has no number of tasks", taskpool->taskpool_name);
  }
  if (run->graph.ending == FURL_PARSEC_COUNTED) {
    parsec_fatal(
        "%s runs all the tasks that its formulas define. To change their number, it needs "
        "%%option termdet = \"dynamic\" or \"user-triggered\"",
        taskpool->taskpool_name);
  }
  return *run;
}

constexpr parsec_termdet_base_module_t termination{
    .taskpool_set_nb_tasks =
        [](parsec_taskpool_t* taskpool, int count) {
          run_of(taskpool).set_tasks_left(count);
          return count;
        },
    .taskpool_addto_nb_tasks =
        [](parsec_taskpool_t* taskpool, int change) {
          return static_cast<int>(run_of(taskpool).add_tasks_left(change));
        },
};

void construct(parsec_taskpool_t* taskpool) {
  static std::atomic<std::uint32_t> last_id{0};  // Relaxed: it only has to differ.
  const parsec_object_t object = taskpool->super;
  *taskpool = {};
  taskpool->super = object;
  taskpool->taskpool_id = last_id.fetch_add(1, std::memory_order_relaxed) + 1;
  taskpool->taskpool_name = "a composed taskpool";
  taskpool->tdm.module = &termination;
  taskpool->furl_state = new TaskpoolState;
}

void destruct(parsec_taskpool_t* taskpool) { delete &state_of(*taskpool); }

void start_part(parsec_taskpool_t& part, const parsec_taskpool_t& whole, Context& context) {
  part.context = whole.context;
  start(part, context);
}

}  // namespace

void start(parsec_taskpool_t& taskpool, Context& context) {
  TaskpoolState& state = state_of(taskpool);
  if (taskpool.on_enqueue != nullptr) taskpool.on_enqueue(&taskpool, taskpool.on_enqueue_data);
  if (state.graph != nullptr) {
    state.run = std::make_unique<Run>(context, taskpool, *state.graph);
    state.run->start();
  } else if (!state.parts.empty()) {
    start_part(*state.parts[0], taskpool, context);
  }
}

void finish(parsec_taskpool_t& taskpool, Context& context) {
  TaskpoolState& state = state_of(taskpool);
  if (state.run) state.run->wait();
  state.run.reset();
  for (std::size_t i = 0; i < state.parts.size(); ++i) {
    if (i > 0) start_part(*state.parts[i], taskpool, context);
    finish(*state.parts[i], context);
  }
  if (taskpool.on_complete != nullptr) taskpool.on_complete(&taskpool, taskpool.on_complete_data);
}

}  // namespace furl::compat

using furl::compat::state_of;

PARSEC_OBJ_CLASS_INSTANCE(parsec_taskpool_t, parsec_object_t, furl::compat::construct,
                          furl::compat::destruct);

parsec_taskpool_t* furl_parsec_taskpool_new(const parsec_class_t* type,
                                            const furl_parsec_graph* graph) {
  auto* const taskpool = reinterpret_cast<parsec_taskpool_t*>(furl_parsec_object_new(type));
  taskpool->taskpool_name = graph->name;
  state_of(*taskpool).graph = graph;
  return taskpool;
}

void parsec_taskpool_free(parsec_taskpool_t* taskpool) {
  if (taskpool != nullptr) furl_parsec_object_release(&taskpool->super);
}

parsec_taskpool_t* parsec_compose(parsec_taskpool_t* first, parsec_taskpool_t* second) {
  if (first == nullptr || second == nullptr) return first != nullptr ? first : second;
  if (state_of(*first).graph == nullptr) {
    state_of(*first).parts.push_back(second);
    return first;
  }
  auto* const whole = PARSEC_OBJ_NEW(parsec_taskpool_t);
  state_of(*whole).parts = {first, second};
  return whole;
}

int32_t parsec_taskpool_set_priority(parsec_taskpool_t* taskpool, int32_t priority) {
  return std::exchange(taskpool->priority, priority);
}

int parsec_taskpool_set_enqueue_callback(parsec_taskpool_t* taskpool, parsec_event_cb_t callback,
                                         void* argument) {
  taskpool->on_enqueue = callback;
  taskpool->on_enqueue_data = argument;
  return PARSEC_SUCCESS;
}

int parsec_taskpool_set_complete_callback(parsec_taskpool_t* taskpool, parsec_event_cb_t callback,
                                          void* argument) {
  taskpool->on_complete = callback;
  taskpool->on_complete_data = argument;
  return PARSEC_SUCCESS;
}
