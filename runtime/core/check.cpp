#include "core/check.hpp"

#include <fmt/core.h>

#include <cstdio>

#include "core/check_races.hpp"
#include "core/engine.hpp"
#include "core/pool.hpp"

namespace furl::core {

void Checker::check(Pool& pool) {
  if (pool.has_failed()) return;  // Its formulas may rely on an assumption that is false.
  const char* const file = pool.graph.info->file;
  try {
    examine(pool);
  } catch (const check::Fault& fault) {
    pool.fail({Failure::Kind::broken_edge,
               fmt::format("{}:{}: the graph is wrong: {}", file, fault.line, fault.text)});
  } catch (const check::Unchecked& unchecked) {
    warn_once(pool, fmt::format("{}: the graph runs unchecked, since {}", file, unchecked.reason),
              pool.nest != nullptr || pool.engine.network().rank() == 0);
  } catch (...) {
    pool.fail_with_current(fmt::format("{}: cannot check the graph", file));
  }
}

void Checker::examine(const Pool& pool) {
  // Its formulas may read what its bodies write, and need not hold for tasks that never run.
  if (pool.is_open_ended()) throw check::Unchecked{"its tasks are known only as it runs"};
  const int rank = pool.engine.network().rank();
  const check::Tasks tasks(pool.graph);
  const check::Edges edges(tasks);
  check::Order order(tasks, edges);
  const auto race = check::find_race(tasks, edges, order, rank);
  if (!race) return;
  if (!race->is_untyped) throw check::Fault(race->fault);
  warn_once(pool,
            fmt::format("{}:{}: {}", pool.graph.info->file, race->fault.line, race->fault.text),
            race->rank == rank);
}

void Checker::warn_once(const Pool& pool, const std::string& text, bool is_ours_to_print) {
  const std::lock_guard lock(lock_);
  if (!warned_of_.insert(pool.graph.info).second || !is_ours_to_print) return;
  fmt::print(stderr, "furl: warning: {}\n", text);
}

}  // namespace furl::core
