#include "comm/mpi_network.hpp"

#include <algorithm>
#include <utility>

#include <furl/error.hpp>

#include "comm/roll_call.hpp"
#include "core/backoff.hpp"
#include "core/worker.hpp"

namespace furl::comm {
namespace {

using core::Combine;

// Guarded by mpi_lock().
std::vector<MpiNetwork*>& all_networks() {
  static auto* const networks = new std::vector<MpiNetwork*>;  // Needed until the very exit.
  return *networks;
}

struct Operation {
  MPI_Op op;
  MPI_Datatype type;
  std::size_t value_bytes = 8;
};

Operation operation(Combine combine) {
  const std::array<Operation, 7> operations{{{MPI_BOR, MPI_BYTE, 1},
                                             {MPI_SUM, MPI_INT64_T},
                                             {MPI_MIN, MPI_INT64_T},
                                             {MPI_MAX, MPI_INT64_T},
                                             {MPI_SUM, MPI_DOUBLE},
                                             {MPI_MIN, MPI_DOUBLE},
                                             {MPI_MAX, MPI_DOUBLE}}};
  return operations.at(static_cast<std::size_t>(combine));
}

// A hash, since actions may nest to any depth and no rank may wait to be told. Only lanes that are
// open at the same time have to differ.
core::Lane lane_begun_by(const PoolId& announcement) {
  const std::string_view bytes(reinterpret_cast<const char*>(&announcement), sizeof(announcement));
  return core::Lane{std::hash<std::string_view>{}(bytes) | 1U};  // Never Lane::main.
}

template <typename F>
void for_each_piece(std::span<std::byte> bytes, F visit) {
  for (std::size_t at = 0; at < bytes.size(); at += Transport::largest_piece_bytes) {
    visit(bytes.subspan(at, std::min(bytes.size() - at, Transport::largest_piece_bytes)));
  }
}

}  // namespace

MpiNetwork::MpiNetwork(MPI_Comm comm) {
  MPI_Comm duplicate = gather_for_context(
      comm, [this](const std::function<bool()>& done) { poll_until(done, true); });
  if (comm == MPI_COMM_WORLD) {
    // Never destroyed, since MPI may be finalised at the very exit.
    static const FinalizeHook* world_hook = nullptr;
    if (world_hook == nullptr) world_hook = new FinalizeHook(leave_world);
  }
  {
    const std::lock_guard lock(mpi_lock());
    transport_ = std::make_unique<Transport>(duplicate);
    all_networks().push_back(this);
  }
  if (mpi_.any_thread_may_call()) helper_ = std::thread([this] { help(); });
}

MpiNetwork::~MpiNetwork() { close(); }

void MpiNetwork::close() {
  if (std::exchange(is_closed_, true)) return;
  {
    const std::lock_guard lock(helper_lock_);
    helper_stops_ = true;
  }
  helper_wake_.notify_all();
  if (helper_.joinable()) helper_.join();
  poll_until(
      [&] {
        transport_->poll([](int /*rank*/, std::span<const std::byte> /*message*/) {});
        return !transport_->is_transferring();
      },
      true);
  const std::lock_guard lock(mpi_lock());
  std::erase(all_networks(), this);
  transport_->close();
  finalize_hook_.reset();
}

// Older contexts go first, the youngest of them at the head, since other ranks may be destroying
// those on their way to MPI_Finalize.
void MpiNetwork::leave_world() noexcept try {
  const auto take_next = []() -> std::function<void()> {
    const std::lock_guard lock(mpi_lock());
    const auto next = std::find_if(all_networks().rbegin(), all_networks().rend(),
                                   [](MpiNetwork* network) { return network->leave_ != nullptr; });
    return next != all_networks().rend() ? std::exchange((*next)->leave_, nullptr) : nullptr;
  };
  while (const std::function<void()> leave = take_next()) leave();
  answer_last_roll_calls();
} catch (...) {
  core::end_the_job();
}

// This lets a program call MPI_Finalize before its context goes out of scope.
void MpiNetwork::on_shutdown(const std::function<void()>& leave) {
  const std::lock_guard lock(mpi_lock());
  leave_ = leave;
  finalize_hook_.emplace(leave);
  count_unmade_contexts(-1);  // This is the last step in making one.
}

bool MpiNetwork::this_thread_may_call() const {
  return mpi_.any_thread_may_call() || std::this_thread::get_id() == maker_;
}

void MpiNetwork::require_calling_thread() const {
  if (this_thread_may_call()) return;
  throw Error(
      "below MPI_THREAD_SERIALIZED, only the thread that initialised MPI may use a context");
}

void MpiNetwork::open(core::Pool& pool) {
  require_calling_thread();
  try {
    const std::lock_guard lock(mpi_lock());
    engine_ = &pool.engine;
    const PoolId id{pool.lane, pools_opened_.at(pool.lane)++};
    auto& exchange = exchanges_[id] = std::make_unique<Exchange>(pool, id, *transport_, traffic_);
    pool.link = exchange.get();
    const auto [first, last] = early_.equal_range(id);
    for (auto early = first; early != last; ++early) {
      exchange->handle(early->second.first, early->second.second);
    }
    early_.erase(first, last);
    engine_->guest().leave();
    open_pools_.store(exchanges_.size(), std::memory_order_relaxed);
  } catch (...) {
    core::end_the_job();
  }
  if (pool.purpose != core::Pool::Purpose::graph) return;  // Its waiter does the polling.
  const std::lock_guard lock(helper_lock_);
  helper_wake_.notify_all();
}

// No rank uses the lane before all have opened the announcement, and with it the lane. So a message
// for a lane that is not open is a late one, never an early one.
core::Lane MpiNetwork::open_lane(core::Pool& announcement) {
  const std::lock_guard lock(mpi_lock());
  const core::Lane lane = lane_begun_by({announcement.lane, pools_opened_.at(announcement.lane)});
  open(announcement);
  pools_opened_.emplace(lane, 0);
  return lane;
}

void MpiNetwork::close_lane(core::Lane lane) {
  const std::lock_guard lock(mpi_lock());
  pools_opened_.erase(lane);
}

void MpiNetwork::dispatch(int rank, std::span<const std::byte> message) {
  const auto header = Reader(message).read<Header>();
  if (!is_of_waves(header.kind)) ++traffic_.received;
  if (const auto open = exchanges_.find(header.pool); open != exchanges_.end()) {
    open->second->handle(rank, message);
    return;
  }
  const auto lane = pools_opened_.find(header.pool.lane);
  if (lane != pools_opened_.end() && header.pool.number >= lane->second) {
    early_.emplace(header.pool, std::pair(rank, Bytes(message.begin(), message.end())));
  }
}

// Under mpi_lock().
bool MpiNetwork::drive(int worker) noexcept try {
  if (exchanges_.empty()) return false;
  engine_->guest().queue_on(worker);
  // Sends go first: somebody is waiting for them.
  bool any = false;
  for (const auto& [id, exchange] : exchanges_) any |= exchange->flush();
  any |= transport_->poll([this](int rank, auto message) { dispatch(rank, message); });
  for (const auto& [id, exchange] : exchanges_) any |= exchange->advance(exchanges_.size() == 1);
  // Last, because the waiter that this wakes may call MPI itself.
  for (auto open = exchanges_.begin(); open != exchanges_.end();) {
    if (!open->second->has_ended()) {
      ++open;
      continue;
    }
    open_pools_.store(exchanges_.size() - 1, std::memory_order_relaxed);
    Exchange::finish(std::move(exchanges_.extract(open++).mapped()));
  }
  return any;
} catch (...) {
  core::end_the_job();
}

bool MpiNetwork::wants_polling() const {
  return mpi_.any_thread_may_call() && open_pools_.load(std::memory_order_relaxed) > 0;
}

bool MpiNetwork::progress(int worker) {
  if (!mpi_.any_thread_may_call()) {
    helper_wake_.notify_all();  // A wake that is lost costs one sleep of the waiter, no more.
    return false;
  }
  if (open_pools_.load(std::memory_order_relaxed) == 0) return false;
  const std::unique_lock lock(mpi_lock(), std::try_to_lock);
  if (!lock) return false;
  worker_polled_.store(true, std::memory_order_relaxed);
  return drive(worker);
}

void MpiNetwork::help() {
  core::Backoff backoff;
  std::unique_lock lock(helper_lock_);
  while (!helper_stops_) {
    if (open_pools_.load(std::memory_order_relaxed) == 0) {
      helper_wake_.wait(lock);
    } else if (worker_polled_.exchange(false, std::memory_order_relaxed)) {
      helper_wake_.wait_for(lock, 2 * core::Backoff::longest_sleep);
    } else {
      lock.unlock();
      if (const std::unique_lock mpi(mpi_lock(), std::try_to_lock); mpi && drive(0)) {
        backoff.something_happened();
      }
      lock.lock();
      if (!helper_stops_) helper_wake_.wait_for(lock, backoff.sleep_time());
    }
  }
}

// `done` is called under mpi_lock(). All contexts are driven, since other ranks may be waiting in
// another one, and this may be the only thread that can serve it.
void MpiNetwork::poll_until(const std::function<bool()>& done, bool may_spin) {
  for (core::Backoff backoff;;) {
    {
      const std::lock_guard lock(mpi_lock());
      if (done()) return;
      for (MpiNetwork* const network : all_networks()) {
        if (network->drive(0)) backoff.something_happened();
      }
    }
    if (may_spin && backoff.quiet_time() < core::Backoff::longest_sleep) {
      std::this_thread::yield();
    } else {
      std::unique_lock lock(helper_lock_);
      helper_wake_.wait_for(lock, backoff.sleep_time());
    }
  }
}

void MpiNetwork::attend(core::Pool& pool, const std::function<bool()>& done) {
  const bool is_graph = pool.purpose == core::Pool::Purpose::graph;
  if (is_graph && mpi_.any_thread_may_call()) return;
  require_calling_thread();
  poll_until(done, !is_graph);
}

// A blocking call would keep the lock from the pools that other ranks are waiting for.
void MpiNetwork::collective(const char* call, const std::function<int(MPI_Request*)>& start) {
  const core::Lane lane = core::lane_of_this_thread(*this);
  MPI_Request request = MPI_REQUEST_NULL;
  poll_until(
      [&] {
        if (!turns_.take(lane, transport_->comm())) return false;
        check(start(&request), call);
        return true;
      },
      true);
  poll_until([&] { return has_completed(request, call); }, true);
}

void MpiNetwork::all_reduce(std::span<std::byte> values, Combine combine) try {
  const Operation how = operation(combine);
  for_each_piece(values, [&](std::span<std::byte> piece) {
    collective("MPI_Iallreduce", [&](MPI_Request* made) {
      return MPI_Iallreduce(MPI_IN_PLACE, piece.data(),
                            static_cast<int>(piece.size() / how.value_bytes), how.type, how.op,
                            transport_->comm(), made);
    });
  });
} catch (...) {
  core::end_the_job();
}

void MpiNetwork::broadcast(std::span<std::byte> bytes, int root) try {
  for_each_piece(bytes, [&](std::span<std::byte> piece) {
    collective("MPI_Ibcast", [&](MPI_Request* made) {
      return MPI_Ibcast(piece.data(), static_cast<int>(piece.size()), MPI_BYTE, root,
                        transport_->comm(), made);
    });
  });
} catch (...) {
  core::end_the_job();
}

// A collective, since the tags of point-to-point messages are the transport's.
void MpiNetwork::send_to_first(std::span<std::byte> bytes, int from) try {
  std::vector<int> counts(ranks());
  const std::vector<int> offsets(ranks());
  counts[from] = static_cast<int>(bytes.size());
  const bool sends = rank() == from;
  collective("MPI_Igatherv", [&](MPI_Request* made) {
    return MPI_Igatherv(sends ? bytes.data() : nullptr, sends ? counts[from] : 0, MPI_BYTE,
                        sends ? nullptr : bytes.data(), counts.data(), offsets.data(), MPI_BYTE, 0,
                        transport_->comm(), made);
  });
} catch (...) {
  core::end_the_job();
}

}  // namespace furl::comm
