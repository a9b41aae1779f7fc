#include "compat/run.hpp"

#include <fmt/core.h>

#include <array>

#include <furl/error.hpp>

#include "compat/platform.hpp"
#include "core/pool.hpp"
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

// Only a task knows its pool for sure: the first may run before start() has returned.
void pass_on_trigger(const Run& run, core::Pool& pool) {
  if (run.is_triggered()) pool.stop(run.graph.ending == FURL_PARSEC_TRIGGERED);
}

// The records that a body sees as `_f_X`. Only an element has one of its own.
class Copies {
 public:
  Copies(const Run& run, std::span<detail::Handle> slots) : slots_(slots) {
    // A body cannot run another on its thread.
    thread_local std::vector<Record> records;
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
      if (list[i]->super.obj_reference_count != 1 || list[i]->original == nullptr ||
          list[i]->original->super.obj_reference_count != 1 ||
          list[i]->device_private != slots_[i]->host.data) {
        throw Error("its body retains or changes the record of a copy, which belongs to Furl");
      }
    }
  }

 private:
  struct Record {
    parsec_data_t data;
    parsec_data_copy_t copy;
  };

  static parsec_data_copy_t* record_for(const Run& run, detail::Datum& datum, Record& spare) {
    if (Data* const element = as_element(datum)) return element->copy();
    const Region* const region = region_of_buffer(datum);
    spare.data.super = {&parsec_object_t_class, 1};
    spare.data.nb_elts = datum.extent.bytes();
    spare.data.device_copies[0] = &spare.copy;
    spare.copy = {{&parsec_object_t_class, 1},
                  &spare.data,
                  datum.host.data,
                  region != nullptr ? region->datatype : run.slots[0].opaque_dtt,
                  PARSEC_DATA_COHERENCY_OWNED};
    return &spare.copy;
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
      known = region(slot.arena, slot.opaque_dtt, 1);
    }
  }
}

Index Run::count_tasks() {
  detail::Graph made;
  graph.instantiate(this, &made);
  detail::Scan scan(context.rank());
  Index count = 0;
  for (const detail::ClassInfo& info : made.info->classes) {
    count += info.count(made.object.get(), scan);
  }
  return count;
}

void Run::start() {
  if (graph.ending == FURL_PARSEC_ADJUSTED) add_tasks_left(count_tasks());
  detail::Graph made;
  graph.instantiate(this, &made);
  running_ = context.start(Instantiated{made}, taskpool.priority);
}

void Run::wait() {
  running_->wait();
  check_ending();
}

// Where PaRSEC would wait for ever.
void Run::check_ending() {
  if (graph.ending == FURL_PARSEC_COUNTED || graph.ending == FURL_PARSEC_DYNAMIC) return;
  const auto most = [&](Index own) {
    std::array values{own};
    context.all_reduce(values, Reduction::max);
    return values[0];
  };
  if (most(is_triggered() ? 1 : 0) != 0) return;
  std::string problem = "none has set the number of tasks to 0";
  if (graph.ending != FURL_PARSEC_TRIGGERED) {
    // Only now: a graph that does set its count may have far too many tasks to go through.
    const bool lacks_count =
        graph.ending == FURL_PARSEC_SET && !was_set_.load(std::memory_order_relaxed);
    const Index left = most(add_tasks_left(lacks_count ? count_tasks() : 0));
    if (left <= 0) return;
    problem = fmt::format("a rank still counts {}", left);
  }
  throw Error(fmt::format("{}: no task is left to run, but {}", graph.name, problem));
}

void Run::set_tasks_left(int count) {
  was_set_.store(true, std::memory_order_relaxed);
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
  core::Pool& pool = *task.type->pool;
  pass_on_trigger(run, pool);
  if (pool.is_stopped()) {
    static_cast<core::Worker&>(worker).discard(&task);
    return false;
  }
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
    pool.postpone(&task);
    return false;
  }
  if (code != PARSEC_HOOK_RETURN_DONE) throw Error("its body returned " + code_name(code));
  if (run.graph.ending == FURL_PARSEC_ADJUSTED || run.graph.ending == FURL_PARSEC_SET) {
    run.add_tasks_left(-1);
  }
  pass_on_trigger(run, pool);
  return true;
}

}  // namespace furl::compat
