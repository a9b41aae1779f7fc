// A parsec_context_t: a furl::Context, and the taskpools that have been added to it.
#include <algorithm>
#include <deque>
#include <optional>

#include <furl/error.hpp>

#include "compat/fatal.hpp"
#include "compat/platform.hpp"
#include "compat/taskpool.hpp"
#include "core/engine.hpp"
#include "core/worker_thread.hpp"

namespace furl::compat {
namespace {

bool includes(const parsec_taskpool_t& whole, const parsec_taskpool_t& taskpool) {
  return &whole == &taskpool || std::ranges::any_of(state_of(whole).parts, [&](const auto* part) {
    return includes(*part, taskpool);
  });
}

class ContextState : public parsec_context_t {
 public:
  explicit ContextState(int cores) : parsec_context_t{} {
    if (cores > 0) settings_.threads = cores;
    context_.emplace(settings_);
    describe();
  }

  void move_to(Communicator communicator) {
    if (!added_.empty()) throw Error("a context with taskpools cannot change its communicator");
    context_.reset();
    context_.emplace(communicator, settings_);
    describe();
  }

  void add(parsec_taskpool_t& taskpool) {
    if (core::is_worker_thread_of(context_->engine())) {
      throw Error(
          "a task body cannot add a taskpool, since all ranks must add theirs in the same order; "
          "a completion callback can");
    }
    if (std::exchange(state_of(taskpool).was_added, true)) {
      throw Error(std::string(taskpool.taskpool_name) + " cannot be added to a context twice");
    }
    adopt(taskpool);
    PARSEC_OBJ_RETAIN(&taskpool);
    added_.push_back(&taskpool);
    if (is_started_) compat::start(taskpool, *context_);
  }

  // On a copy of the list, to which a callback may add.
  void start() {
    if (std::exchange(is_started_, true)) return;
    for (parsec_taskpool_t* const taskpool : std::deque(added_)) {
      compat::start(*taskpool, *context_);
    }
  }

  void wait_for(parsec_taskpool_t& taskpool) {
    context_->engine().refuse_to_block_a_worker();
    start();
    const auto found = std::ranges::find_if(
        added_, [&](const parsec_taskpool_t* whole) { return includes(*whole, taskpool); });
    if (found == added_.end()) return;
    parsec_taskpool_t* const whole = *found;
    added_.erase(found);
    finish(*whole, *context_);
    parsec_taskpool_free(whole);
  }

  void wait() {
    while (!added_.empty()) wait_for(*added_.front());
    is_started_ = false;
  }

 private:
  void adopt(parsec_taskpool_t& taskpool) {
    taskpool.context = this;
    for (parsec_taskpool_t* const part : state_of(taskpool).parts) adopt(*part);
  }

  void describe() {
    my_rank = context_->rank();
    nb_nodes = context_->ranks();
    nb_vp = 1;
    virtual_processes[0] = &process_;
    streams_.resize(context_->threads());
    stream_list_.clear();
    for (parsec_execution_stream_t& stream : streams_) {
      stream = {static_cast<int32_t>(stream_list_.size()), &process_};
      stream_list_.push_back(&stream);
    }
    process_ = {this, 0, context_->threads(), stream_list_.data()};
  }

  Settings settings_;
  std::optional<Context> context_;
  parsec_vp_t process_{};
  std::vector<parsec_execution_stream_t> streams_;
  std::vector<parsec_execution_stream_t*> stream_list_;
  std::deque<parsec_taskpool_t*> added_;  ///< We hold a reference to each until it has ended.
  bool is_started_ = false;
};

ContextState& state_of(parsec_context_t* context) {
  if (context == nullptr) throw Error("a context is a null pointer");
  return *static_cast<ContextState*>(context);
}

}  // namespace
}  // namespace furl::compat

using namespace furl::compat;

parsec_context_t* parsec_init(int cores, int* /*argc*/, char** /*argv*/[]) {
  parsec_context_t* context = nullptr;
  or_exit([&] { context = new ContextState(cores); });
  return context;
}

int parsec_fini(parsec_context_t** context) {
  return or_exit([&] {
    state_of(*context).wait();
    delete &state_of(std::exchange(*context, nullptr));
  });
}

int parsec_remote_dep_set_ctx(parsec_context_t* context, intptr_t communicator) {
  return or_exit([&] { state_of(context).move_to(communicator_of(communicator)); });
}

int parsec_context_add_taskpool(parsec_context_t* context, parsec_taskpool_t* taskpool) {
  if (taskpool == nullptr) parsec_fatal("a taskpool is a null pointer");
  return or_exit([&] { state_of(context).add(*taskpool); });
}

int parsec_context_start(parsec_context_t* context) {
  return or_exit([&] { state_of(context).start(); });
}

int parsec_context_wait(parsec_context_t* context) {
  return or_exit([&] { state_of(context).wait(); });
}

int parsec_taskpool_wait(parsec_taskpool_t* taskpool) {
  if (taskpool->context == nullptr) parsec_fatal("%s is in no context", taskpool->taskpool_name);
  return or_exit([&] { state_of(taskpool->context).wait_for(*taskpool); });
}

int parsec_context_query(parsec_context_t* context, parsec_context_query_cmd_t question, ...) {
  if (question == PARSEC_CONTEXT_QUERY_NODES) return context->nb_nodes;
  if (question == PARSEC_CONTEXT_QUERY_RANK) return context->my_rank;
  if (question == PARSEC_CONTEXT_QUERY_CORES) return context->virtual_processes[0]->nb_cores;
  if (question != PARSEC_CONTEXT_QUERY_DEVICES) return PARSEC_ERR_NOT_SUPPORTED;
  va_list arguments;
  va_start(arguments, question);
  const int kind = va_arg(arguments, int);
  va_end(arguments);
  return (kind & PARSEC_DEV_CPU) != 0 ? 1 : 0;
}
