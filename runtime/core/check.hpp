// FURL_CHECK: unrolls the actual graph before it runs, and looks for what furlc tries to prove.
#pragma once

#include <mutex>
#include <set>
#include <string>

#include <furl/detail/graph.hpp>

namespace furl::core {

class Pool;

/// Every rank checks the whole graph by itself. Paths cross ranks anyway, and so starting a graph
/// still waits for nobody.
class Checker {
 public:
  /// Fails a pool that has not begun if its graph is wrong. Any thread may call it.
  void check(Pool& pool);

 private:
  void examine(const Pool& pool);
  void warn_once(const Pool& pool, const std::string& text, bool is_ours_to_print);

  std::mutex lock_;
  std::set<const detail::GraphInfo*> warned_of_;  ///< Guarded by the lock.
};

}  // namespace furl::core
