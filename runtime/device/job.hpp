// A task on its way through the GPU engine.
#pragma once

#include <vector>

#include <furl/detail/task.hpp>

#include "core/pool.hpp"
#include "device/record.hpp"

namespace furl::device {

/// The task's data. NEW data counts as written even by a READ flow, since it has no other value.
std::vector<Use> uses_of(detail::Task& task);

/// The same without the data that a task on a core has to itself, which is NEW. That needs no
/// claim, and may be replaced by the body.
std::vector<Use> shared_uses_of(detail::Task& task);

inline core::Pool& pool_of(const detail::Task& task) { return *task.type->pool; }
using core::steps_of;
inline void* graph_of(const detail::Task& task) { return pool_of(task).graph.object.get(); }

}  // namespace furl::device
