// What furl-bench and its peers' programs share: the words of a probe, and the exit status.
#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "../common/usage.hpp"
#include "probes.hpp"

namespace furl::bench {

using tools::UsageError;

/// Each call takes the next words, and throws a UsageError that names what is missing or wrong.
class Words {
 public:
  explicit Words(std::vector<std::string> words) : words_(std::move(words)) {}

  std::string text(const std::string& name);
  Index large_number(const std::string& name, Index least, Index most);
  int number(const std::string& name, int least, std::optional<int> fallback = {});
  std::string routine(const std::vector<std::string>& known = {"potrf", "getrf", "geqrf"});
  /// The optional last word.
  int repeats();

  /// SHAPE N THREADS [ITERATIONS [REPEATS]]
  ShapeTrial shape_trial();
  /// N TILE GRID_ROWS [REPEATS]
  Trial trial(const std::string& routine, int least_tile);

 private:
  std::vector<std::string> words_;
  std::size_t next_ = 0;
};

void print_figures(const Figures& figures);

/// Reports what `action` throws. The status is 2 after a UsageError, and 1 after any other.
int exit_status_of(const std::function<void()>& action);

}  // namespace furl::bench
