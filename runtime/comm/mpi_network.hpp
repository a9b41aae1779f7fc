// A context's network over an MPI communicator.
#pragma once

#include <atomic>
#include <condition_variable>
#include <map>
#include <memory>
#include <optional>
#include <thread>

#include "comm/exchange.hpp"
#include "comm/mpi_library.hpp"
#include "comm/transport.hpp"
#include "comm/turns.hpp"
#include "core/network.hpp"

namespace furl::comm {

/// Progress is a role that any thread takes by try-locking mpi_lock(). Workers take it between
/// tasks and when idle. A helper thread steps in when none has lately, since one long task on every
/// core would stall all transfers. MPI is left alone while no pool is open, so that the program
/// may then call it.
class MpiNetwork final : public core::Network {
 public:
  /// Collective. Works on a duplicate of `comm`.
  explicit MpiNetwork(MPI_Comm comm);
  ~MpiNetwork() override;

  [[nodiscard]] int rank() const override { return transport_->rank(); }
  [[nodiscard]] int ranks() const override { return transport_->ranks(); }

  void open(core::Pool& pool) override;
  bool progress(int worker) override;
  [[nodiscard]] bool wants_polling() const override;
  void attend(core::Pool& pool, const std::function<bool()>& done) override;
  core::Lane open_lane(core::Pool& announcement) override;
  void close_lane(core::Lane lane) override;
  [[nodiscard]] bool any_thread_may_call() const override { return mpi_.any_thread_may_call(); }
  void all_reduce(std::span<std::byte> values, core::Combine combine) override;
  void broadcast(std::span<std::byte> bytes, int root) override;
  void send_to_first(std::span<std::byte> bytes, int from) override;
  void on_shutdown(const std::function<void()>& leave) override;
  void close() override;

 private:
  static void leave_world() noexcept;
  [[nodiscard]] bool this_thread_may_call() const;
  void require_calling_thread() const;
  bool drive(int worker) noexcept;
  void dispatch(int rank, std::span<const std::byte> message);
  void poll_until(const std::function<bool()>& done, bool may_spin);
  void collective(const char* call, const std::function<int(MPI_Request*)>& start);
  void help();

  MpiUse mpi_;
  const std::thread::id maker_ = std::this_thread::get_id();
  bool is_closed_ = false;

  // Guarded by mpi_lock().
  std::function<void()> leave_;
  std::optional<FinalizeHook> finalize_hook_;
  std::unique_ptr<Transport> transport_;
  Traffic traffic_;
  Turns turns_;
  std::map<core::Lane, Index> pools_opened_{{core::Lane::main, 0}};  ///< Of the open lanes.
  core::Engine* engine_ = nullptr;
  std::map<PoolId, std::unique_ptr<Exchange>> exchanges_;
  std::multimap<PoolId, std::pair<int, Bytes>> early_;  ///< For pools that are not yet open.

  // Relaxed: they only say when to poll, and a poll looks under the lock.
  std::atomic<std::size_t> open_pools_{0};
  std::atomic<bool> worker_polled_{false};

  std::mutex helper_lock_;
  std::condition_variable helper_wake_;
  bool helper_stops_ = false;
  std::thread helper_;
};

}  // namespace furl::comm
