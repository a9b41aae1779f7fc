// The routines that furl-la can run. Adding one takes a driver and a row in routines.cpp.
#pragma once

#include <span>
#include <string_view>

namespace furl::la::tool {

class Job;

struct Routine {
  std::string_view name;
  std::string_view summary;
  bool solves;  ///< Whether it has right-hand sides.
  /// Collective. A failure of any kind is thrown, on every rank.
  void (*run)(Job& job);
};

std::span<const Routine> routines();

}  // namespace furl::la::tool
