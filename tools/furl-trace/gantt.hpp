// A trace as a picture: a row for each track, with time running to the right.
#pragma once

#include <string>
#include <vector>

#include "critical_path.hpp"

namespace furl::trace_tool {

/// An SVG of the time from `first` to `last`. Its size does not grow with the number of events.
std::string gantt(const Trace& trace, Nanoseconds first, Nanoseconds last,
                  const std::vector<Step>& path);

}  // namespace furl::trace_tool
