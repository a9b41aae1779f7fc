#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

#include <furl/error.hpp>
#include <furl/taskpool.hpp>

#include "core/engine.hpp"
#include "core/pool.hpp"

namespace furl {

Taskpool::Taskpool(std::unique_ptr<core::Pool> pool) : pool_(std::move(pool)) {}
Taskpool::Taskpool(Taskpool&& other) noexcept = default;

Taskpool& Taskpool::operator=(Taskpool&& other) noexcept {
  const Taskpool replaced(std::exchange(pool_, std::move(other.pool_)));
  return *this;
}

Taskpool::~Taskpool() {
  if (!pool_) return;
  const bool unwinding = std::uncaught_exceptions() > 0;
  if (unwinding) {
    pool_->fail({core::Failure::Kind::tasks_missing,
                 fmt::format("rank {} gave up {} because of an exception",
                             pool_->engine.network().rank(), pool_->signature)});
  }
  try {
    wait();
  } catch (const Error& error) {
    if (unwinding) return;
    fmt::print(stderr, "furl: error in a taskpool that nobody waited for: {}\n", error.what());
    std::fflush(nullptr);
    std::_Exit(1);
  }
}

void Taskpool::wait() {
  if (!pool_) return;
  pool_->engine.refuse_to_block_a_worker();
  pool_->wait();
  const std::unique_ptr<core::Pool> pool = std::move(pool_);
  pool->throw_if_failed();
}

}  // namespace furl
