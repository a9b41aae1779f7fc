#include "pretended_network.hpp"

#include "core/engine.hpp"
#include "core/worker.hpp"

namespace furl::bench {

void PretendedNetwork::open(core::Pool& pool) {
  const std::lock_guard lock(lock_);
  if (pool.purpose != core::Pool::Purpose::graph) return pool.finish(pool.engine.guest(), {});
  pool.link = this;
  pool_ = &pool;
}

void PretendedNetwork::write_back(detail::Task& task, int /*output*/,
                                  const detail::Handle& /*data*/, int /*rank*/) {
  const std::lock_guard lock(news_lock_);
  if (--task.missing > 0) return;
  task.missing = detail::Task::resumed;
  suspended_.append(&task);
}

void PretendedNetwork::expect(std::span<const Index> key) {
  const std::lock_guard lock(news_lock_);
  std::ranges::copy(key, expected_.emplace_back().begin());
}

bool PretendedNetwork::answer(core::Worker& guest) {
  std::unique_lock lock(news_lock_);
  const detail::TaskList suspended = std::exchange(suspended_, {});
  const auto expected = std::exchange(expected_, {});
  lock.unlock();
  if (!suspended.empty()) guest.requeue(*pool_, suspended);
  for (const auto& key : expected) guest.receive(*pool_, 0, key.data(), 0, any_tile());
  return !suspended.empty() || !expected.empty();
}

bool PretendedNetwork::progress(int /*worker*/) {
  const std::lock_guard lock(lock_);
  if (pool_ == nullptr) return false;
  core::Worker& guest = pool_->engine.guest();
  const bool was_idle = pool_->is_idle();
  const bool has_given = answer(guest) || (was_idle && supply_ && supply_(*pool_, guest));
  guest.leave();
  if (has_given || !was_idle) return has_given;
  std::optional<std::string> error;
  if (!pool_->is_complete()) error = "tasks are missing: " + pool_->failure().text;
  std::exchange(pool_, nullptr)->finish(guest, error);
  return true;
}

Context context_on(std::unique_ptr<PretendedNetwork> network) {
  return Context(
      std::make_unique<core::Engine>(std::move(network), Settings{.threads = 1, .gpus = 0}));
}

}  // namespace furl::bench
