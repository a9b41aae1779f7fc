// Shows that a long step is getting on.
#pragma once

#include <string>
#include <thread>

#include <furl/context.hpp>

namespace furl::la::tool {

/// While it exists, and from its first second on, rank 0 keeps one line on the terminal up to date
/// with the share of its tasks that are done. It erases the line at the end. If standard error is
/// not a terminal it does nothing.
class ProgressLine {
 public:
  ProgressLine(const Context& context, const std::string& activity);

 private:
  std::jthread thread_;
};

}  // namespace furl::la::tool
