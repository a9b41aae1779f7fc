#include "compat/run.hpp"

#include <fmt/core.h>

#include <array>

#include <furl/error.hpp>

#include "compat/platform.hpp"
#include "core/worker.hpp"

namespace furl::compat {
namespace {

struct Instantiated {
  detail::Graph& graph;
};

// What Context::start() asks of a graph.
detail::Graph furl_instantiate(const Instantiated& made) { return std::move(made.graph); }

std::string code_name(int code) {
  constexpr std::array names{"NEXT, but the class has no other body that Furl can run", "DISABLE",
                             "ASYNC, but only Furl can complete a task", "ERROR"};
  const int place = PARSEC_HOOK_RETURN_NEXT - code;
  if (place < 0 || place >= std::ssize(names)) return std::to_string(code);
  return fmt::format("PARSEC_HOOK_RETURN_{}", names.at(place));
}

// The records that a body sees as `_f_X`. Only an element has one of its own.
class Copies {
 public:
  Copies(const Run& run, std::span<detail::Handle> slots) : slots_(slots) {
    // A body cannot run another on its thread.
    thread_local std::vector<parsec_data_copy_t> records;
    thread_local std::vector<parsec_data_copy_t*> pointers;
    if (records.size() < slots.size()) {
      records.resize(slots.size());
      pointers.resize(slots.size());
    }
    list = pointers.data();
    for (std::size_t i = 0; i < slots.size(); ++i) {
      list[i] = slots[i] ? record_for(run, *slots[i], records[i]) : nullptr;
    }
  }

  parsec_data_copy_t** list;

  void check_untouched() const {
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      if (list[i] == nullptr || slots_[i]->is_element) continue;
      if (list[i]->super.obj_reference_count != 1 ||
          list[i]->device_private != slots_[i]->host.data) {
        throw Error("its body retains or changes the record of a copy, which belongs to Furl");
      }
    }
  }

 private:
  static parsec_data_copy_t* record_for(const Run& run, detail::Datum& datum,
                                        parsec_data_copy_t& spare) {
    if (Data* const element = as_element(datum)) return element->copy();
    const Region* const region = region_of_buffer(datum);
    spare = {{&parsec_object_t_class, 1},
             nullptr,
             datum.host.data,
             region != nullptr ? region->datatype : run.slots[0].opaque_dtt,
             PARSEC_DATA_COHERENCY_OWNED};
    return &spare;
  }

  std::span<detail::Handle> slots_;
};

}  // namespace

Run::Run(Context& owner, parsec_taskpool_t& users, const furl_parsec_graph& compiled)
    : context(owner),
      taskpool(users),
      graph(compiled),
      slots(reinterpret_cast<parsec_arena_datatype_t*>(reinterpret_cast<std::byte*>(&users) +
                                                       compiled.slots_offset),
            compiled.slots) {
  for (const parsec_arena_datatype_t& slot : slots) {
    auto& known = slot_regions_.emplace_back();
    if (slot.arena != nullptr || !is_null(slot.opaque_dtt)) {
      known = region(slot.arena, slot.opaque_dtt, 1, false);
    }
  }
}

void Run::start() {
  detail::Graph made;
  graph.instantiate(this, &made);
  if (graph.ending == FURL_PARSEC_ADJUSTED) {
    detail::Scan scan(context.rank());
    for (const detail::ClassInfo& info : made.info->classes) {
      add_tasks_left(info.count(made.object.get(), scan));
    }
  }
  running_ = context.start(Instantiated{made}, taskpool.priority);
}

void Run::wait() {
  running_->wait();
  check_ending();
}

// Where PaRSEC would wait for ever.
void Run::check_ending() {
  if (graph.ending == FURL_PARSEC_COUNTED || graph.ending == FURL_PARSEC_DYNAMIC) return;
  const Index left = tasks_left_.load(std::memory_order_relaxed);
  std::array<Index, 2> most{is_triggered_.load(std::memory_order_relaxed) ? 1 : 0, left};
  context.all_reduce(most, Reduction::max);
  if (most[0] != 0 || (graph.ending == FURL_PARSEC_ADJUSTED && most[1] <= 0)) return;
  throw Error(fmt::format("{}: no task is left to run, but {}", graph.name,
                          graph.ending == FURL_PARSEC_TRIGGERED
                              ? "none has set the number of tasks to 0"
                              : fmt::format("a rank still counts {}", most[1])));
}

void Run::set_tasks_left(int count) {
  if (count == 0) is_triggered_.store(true, std::memory_order_relaxed);
  tasks_left_.store(count, std::memory_order_relaxed);
}

Index Run::add_tasks_left(Index change) {
  return tasks_left_.fetch_add(change, std::memory_order_relaxed) + change;
}

parsec_taskpool_s* taskpool_of(const Run& run) { return &run.taskpool; }

Index slot(const Run& run, int number) { return reinterpret_cast<Index>(&run.slots[number]); }

bool execute(Run& run, detail::Worker& worker, detail::Task& task, int (*body)(furl_parsec_call*),
             int* locals) {
  const Copies copies(run, task.slots());
  const int thread = static_cast<core::Worker&>(worker).index();
  furl_parsec_call call{.taskpool = &run.taskpool,
                        .es = run.taskpool.context->virtual_processes[0]->execution_streams[thread],
                        .priority = static_cast<int32_t>(task.priority),
                        .locals = locals,
                        .copies = copies.list,
                        .refusal = nullptr};
  const int code = body(&call);
  if (call.refusal != nullptr) throw Error(call.refusal);
  copies.check_untouched();
  if (code == PARSEC_HOOK_RETURN_AGAIN) {
    --task.priority;
    task.type->pool->postpone(&task);
    return false;
  }
  if (code != PARSEC_HOOK_RETURN_DONE) throw Error("its body returned " + code_name(code));
  if (run.graph.ending == FURL_PARSEC_ADJUSTED) run.add_tasks_left(-1);
  return true;
}

}  // namespace furl::compat
