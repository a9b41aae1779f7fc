#include "comm/exchange.hpp"

#include <algorithm>

#include <furl/error.hpp>

#include "core/broadcast_tree.hpp"
#include "core/stall.hpp"
#include "core/worker.hpp"

namespace furl::comm {
namespace {

using detail::Task;

// A rank with tasks left joins a wave only after this long without news, so that waves do not
// run beside every message of a graph whose ranks take turns.
constexpr std::chrono::milliseconds patience{2};

Activation activation_of(const Task& task, int output) {
  const auto task_class = task.type - task.type->pool->classes.data();
  return {.task_class = static_cast<std::int32_t>(task_class),
          .output = output,
          .priority = task.priority};
}

std::span<const Index> key_of(const Task& task) {
  return {task.key(), static_cast<std::size_t>(task.type->info->parameters)};
}

}  // namespace

Exchange::Exchange(core::Pool& pool, PoolId id, Transport& transport, Traffic& context_traffic)
    : pool_(pool),
      channel_(pool, id, transport, context_traffic),
      outbox_(channel_),
      inbox_(channel_, outbox_),
      waves_(channel_) {}

// For steps that can find no memory for a tile. Where not even a few bytes are left for our own
// accounts, those are left half done and the ranks might never agree, so that ends the job.
template <typename F>
void Exchange::failing_the_pool(F action) {
  try {
    action();
  } catch (const Error&) {
    pool_.fail_with_current("cannot move a tile");
  }
}

void Exchange::send(const Task& task, int flow, const detail::Handle& data, std::span<int> ranks) {
  core::order_from(channel_.transport.rank(), ranks);
  outbox_.add(activation_of(task, flow), key_of(task), data, ranks);
  if (outbox_.backlog_bytes() > channel_.budget_bytes) pool_.hold_back(*task.type);
}

void Exchange::write_back(Task& task, int output, const detail::Handle& data, int rank) noexcept
    try {
  Activation activation = activation_of(task, output);
  activation.write_back_token = reinterpret_cast<Index>(&task);
  detail::TaskClass& type = *task.type;  // Once the last is queued, the task may run elsewhere.
  {
    const std::lock_guard lock(suspended_lock_);
    suspended_.emplace(activation.write_back_token, &task);
    outbox_.add(activation, key_of(task), data, std::span(&rank, 1));
  }
  if (outbox_.backlog_bytes() > channel_.budget_bytes) pool_.hold_back(type);
} catch (...) {
  core::end_the_job();
}

void Exchange::landed(Index token) {
  std::unique_lock lock(suspended_lock_);
  Task* const task = suspended_.at(token);
  if (--task->missing > 0) return;
  suspended_.erase(token);
  lock.unlock();
  task->missing = Task::resumed;
  detail::TaskList resumed;
  resumed.append(task);
  pool_.engine.guest().requeue(pool_, resumed);
}

void Exchange::handle(int rank, std::span<const std::byte> message) {
  Reader reader(message);
  const auto header = reader.read<Header>();
  if (brings_work(header.kind)) ++channel_.traffic.received;
  switch (header.kind) {
    case Kind::activations:
      // Another graph's would be misread. The hellos are about to fail the pool.
      if (header.fingerprint != channel_.fingerprint) return;
      return failing_the_pool([&] { inbox_.batch_arrived(rank, reader.rest()); });
    case Kind::accept:
      return outbox_.accepted(reader.read<Accept>());
    case Kind::credit:
      return outbox_.credited(rank, reader.read<Index>());
    case Kind::landed:
      return landed(reader.read<Index>());
    case Kind::abort:
      failure_is_known_ = true;
      return pool_.fail({});
    case Kind::stop:
      stop_is_known_ = true;
      return pool_.stop(false);
    case Kind::hello:
      return waves_.hello_arrived(rank, header, reader);
    case Kind::report:
      return waves_.report_arrived(reader);
    case Kind::verdict:
      return waves_.verdict_arrived(reader);
  }
}

void Exchange::tell_all(Kind kind) {
  for (int rank = 0; rank < channel_.transport.ranks(); ++rank) {
    if (rank != channel_.transport.rank()) channel_.post(rank, channel_.message(kind));
  }
}

void Exchange::spread_endings() {
  if (pool_.has_failed() && !std::exchange(failure_is_known_, true)) tell_all(Kind::abort);
  if (pool_.stops_all_ranks() && !std::exchange(stop_is_known_, true)) tell_all(Kind::stop);
}

bool Exchange::is_idle() const {
  return pool_.is_idle() && !inbox_.is_receiving() && !outbox_.is_sending();
}

bool Exchange::advance(bool is_last) {
  bool any = false;
  failing_the_pool([&] { any = inbox_.take_in(); });
  if (pool_.is_holding_back() && outbox_.backlog_bytes() <= channel_.budget_bytes / 2) {
    pool_.let_go(pool_.engine.guest());
  }
  pool_.engine.guest().leave();
  if (pool_.feeder != nullptr && pool_.has_failed()) pool_.feeder->note_failure();
  // In this order: what the last worker queued before the pool fell idle must be counted as sent.
  const bool was_idle = pool_.is_idle();
  any |= outbox_.flush();
  if (const auto verdict = waves_.take_verdict()) {
    obey(*verdict);
    return any || ending_;
  }
  if (ending_) return any;
  spread_endings();
  const bool may_report = is_last || pool_.purpose != core::Pool::Purpose::last_meeting;
  if (was_idle && is_idle() && may_report && waves_.waits_for_own_report()) report_if_due();
  return any;
}

// An offer that is not expected waits for the program, and not for memory.
bool Exchange::is_withholding() const {
  if (pool_.feeder != nullptr) return outbox_.waits_for_credit();
  return inbox_.is_withholding() || outbox_.backlog_bytes() > 0 || pool_.is_holding_back();
}

void Exchange::report_if_due() {
  const bool failed = pool_.has_failed();
  const bool complete = pool_.is_complete();
  if (!failed && !complete) {
    const Index change = channel_.traffic.received + pool_.tasks_done();
    const Clock::time_point now = Clock::now();
    if (std::exchange(last_change_, change) != change) unchanged_since_ = now;
    if (now - unchanged_since_ < patience) return;
    unchanged_since_ = now;
  }
  // The communicator can be freed only when no pool's stray message is on its way.
  const bool is_closing = pool_.purpose == core::Pool::Purpose::last_meeting;
  const core::Failure failure = failed ? pool_.failure() : core::Failure{};
  waves_.report({.traffic = is_closing ? channel_.context_traffic : channel_.traffic,
                 .tasks_done = pool_.tasks_done(),
                 .all_complete = complete,
                 .any_withholding = is_withholding(),
                 .any_failed = failed,
                 .all_failed = failed,
                 .failure = failure.kind,
                 .failed_rank = channel_.transport.rank()},
                failure.text);
}

void Exchange::obey(Verdict verdict) {
  switch (verdict) {
    case Verdict::ask_again:
      return;
    case Verdict::relieve:
      return inbox_.relieve();
    case Verdict::stalled:
      if (pool_.ends_when_stuck()) {
        ending_ = Verdict::success;
        return;
      }
      failure_is_known_ = true;
      return core::explain_stall(pool_);
    case Verdict::success:
    case Verdict::failure:
      ending_ = verdict;
      return;
  }
}

bool Exchange::has_ended() const { return ending_ && is_idle() && !waves_.is_sending(); }

void Exchange::finish(std::unique_ptr<Exchange> exchange) {
  core::Pool& pool = exchange->pool_;
  std::optional<std::string> failure;
  if (exchange->ending_ == Verdict::failure) failure = exchange->waves_.failure_text();
  for (const auto& [token, task] : exchange->suspended_) pool.engine.guest().discard(task);
  exchange->outbox_.count_sent();
  exchange.reset();  // Its offers hold tiles of collections that the waiter may destroy.
  pool.finish(pool.engine.guest(), failure);
}

}  // namespace furl::comm
