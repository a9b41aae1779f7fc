#include "insert/steps.hpp"

#include <furl/detail/flows.hpp>

#include "core/worker.hpp"
#include "data/gpu_copies.hpp"
#include "insert/execution.hpp"
#include "insert/transfers.hpp"

namespace furl::insert::steps {
namespace {

using detail::Handle;
using detail::Intent;
using detail::Mode;
using detail::Task;

Execution& execution_of(void* graph) { return *static_cast<Execution*>(graph); }

// The word after the flows.
Node*& node_of(Task& task) {
  const std::span<Handle> slots = task.slots();
  return *reinterpret_cast<Node**>(slots.data() + slots.size());
}

void hold(Handle& slot, const Operand& operand, Mode mode, core::Worker& worker) {
  if (operand.element == nullptr) {
    slot = operand.cell->value.share();
  } else {
    detail::read(slot,
                 worker.reach(*operand.element, mode == Mode::read ? Intent::read : Intent::write));
  }
  if (mode != Mode::read) detail::will_write(slot.get());
}

// A partial tile gets its memory only now, so that tasks which are merely ready take none.
void acquire(void* /*graph*/, detail::Worker& /*worker*/, Task& task) {
  const Node& node = *node_of(task);
  for (int i = 0; node.kind->reduces && i < node.operand_count; ++i) {
    detail::Datum& datum = *task.slots()[i];
    if (!is_partial(node.kind->body_type->modes[i])) continue;
    if (data::may_be_on_a_gpu(datum) || datum.host.data != nullptr) continue;
    data::provide_memory(datum, task.type->pool->host_memory());
    data::fill_entries(datum, static_cast<const Partials&>(*node.operands[i].cell).identity);
  }
}

void cpu_body(void* /*graph*/, Task& task) {
  const Node& node = *node_of(task);
  node.kind->body_type->on_core(node.body, task.slots().data());
}

void cuda_body(void* /*graph*/, Task& task, CudaStream& stream, const detail::Copy* copies) {
  const Node& node = *node_of(task);
  node.kind->body_type->on_gpu(node.body, stream, task.slots().data(), copies);
}

Index device(void* /*graph*/, const Task& task) { return node_of(const_cast<Task&>(task))->gpu; }

bool release(void* graph, detail::Worker& worker, Task& task) {
  execution_of(graph).finish(*node_of(task), task.slots(), static_cast<core::Worker&>(worker));
  return true;
}

}  // namespace

std::uint32_t frame_lines(const detail::ClassInfo& info) {
  return detail::frame_lines(info.parameters, info.flows.size() + 1);
}

Task& make_frame(Node& node, core::Worker& worker) {
  Task& task = *worker.add_inserted_task(*node.kind->type, node.priority);
  if (task.type->info->parameters == 1) {
    *task.key() = node.number;
  } else {
    std::ranges::copy(Send::of(node).key, task.key());
  }
  const std::span<Handle> slots = task.slots();
  std::ranges::uninitialized_value_construct(slots);
  node_of(task) = &node;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const Mode mode = node.kind->body_type->modes[i];
    if (!is_partial(mode)) hold(slots[i], node.operands[i], mode, worker);
  }
  return task;
}

detail::Steps of(const detail::BodyType& body_type) {
  return {.acquire = acquire,
          .cpu_body = body_type.on_core != nullptr ? cpu_body : nullptr,
          .cuda_body = body_type.on_gpu != nullptr ? cuda_body : nullptr,
          .recursive_body = nullptr,
          .release = release,
          .stores = nullptr,
          .device = device,
          .parallelism = detail::Parallelism::none};
}

bool run(void* graph, detail::Worker& worker, Task& task) {
  acquire(graph, worker, task);
  for (const Handle& slot : task.slots()) {
    if (!slot->is_element) data::provide_memory(*slot, nullptr);
  }
  cpu_body(graph, task);
  return release(graph, worker, task);
}

// It ends when the tile has landed, so the window also bounds what waits to be sent.
bool release_send(void* graph, detail::Worker& worker, Task& task) {
  if (task.missing == Task::resumed) return release(graph, worker, task);
  const Send& send = Send::of(*node_of(task));
  const Handle& tile = task.slots().front();
  const Handle payload = send.copies ? data::clone(*tile) : tile.share();
  static_cast<core::Worker&>(worker).note_sent();
  task.missing = 1;
  task.type->pool->link->write_back(task, 0, payload, send.rank);
  return false;
}

void receive(void* graph, detail::Worker& worker, const Index* key, int /*output*/, Handle& data) {
  execution_of(graph).transfers().arrive(key, std::move(data), static_cast<core::Worker&>(worker));
}

}  // namespace furl::insert::steps
