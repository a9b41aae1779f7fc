// What a compiled graph has generated for each class, for inserted tasks. The graph's object is the
// Execution.
#pragma once

#include <furl/detail/insertion.hpp>
#include <furl/detail/task.hpp>

#include "insert/node.hpp"

namespace furl::core {
class Worker;
}

namespace furl::insert::steps {

std::uint32_t frame_lines(const detail::ClassInfo& info);
/// Gives the worker a ready task for the node, which holds its tiles but for the partial ones.
detail::Task& make_frame(Node& node, core::Worker& worker);

detail::Steps of(const detail::BodyType& body_type);
bool run(void* graph, detail::Worker& worker, detail::Task& task);
bool release_send(void* graph, detail::Worker& worker, detail::Task& task);
void receive(void* graph, detail::Worker& worker, const Index* key, int output,
             detail::Handle& data);

inline bool is_partial(detail::Mode mode) {
  return mode == detail::Mode::reduce || mode == detail::Mode::reduce_in_order;
}

}  // namespace furl::insert::steps
