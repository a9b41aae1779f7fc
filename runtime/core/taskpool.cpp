#include <exception>
#include <utility>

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
  if (std::uncaught_exceptions() > 0) pool_->give_up();
  core::wait_in_destructor("a taskpool", [&] { wait(); });
}

void Taskpool::wait() {
  if (!pool_) return;
  pool_->engine.refuse_to_block_a_worker();
  pool_->wait();
  const std::unique_ptr<core::Pool> pool = std::move(pool_);
  pool->throw_if_failed();
}

}  // namespace furl
