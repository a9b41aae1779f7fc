// The chain of tasks, each made ready by the one before, that ended last.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "trace.hpp"

namespace furl::trace_tool {

struct Step {
  TrackId track;
  const Slice* slice;
};

/// The longest run of a graph, perhaps of one name. Null if there is none.
const Slice* longest_graph(const Trace& trace, const std::optional<std::string>& name);

/// From a start-up task to the last task that ended while `graph` ran.
std::vector<Step> critical_path(const Trace& trace, const Slice& graph);

/// Where its time went. With `lists_tasks`, each of them as well.
std::string describe(const Slice& graph, const std::vector<Step>& path, bool lists_tasks);

}  // namespace furl::trace_tool
