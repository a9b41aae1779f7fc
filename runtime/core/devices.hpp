// All that the core knows of GPUs.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include <furl/context.hpp>
#include <furl/detail/task.hpp>

#include "data/temporary.hpp"

namespace furl::core {

class Engine;
class Pool;

/// Any thread may call it. Whatever it takes on counts as the pool's activity until it is done.
class Devices {
 public:
  virtual ~Devices() = default;

  [[nodiscard]] virtual int count() const = 0;
  virtual void add_to(Statistics& statistics) = 0;

  /// Memory for temporary data, from which GPUs copy asynchronously.
  virtual data::HostMemory& pinned_memory() = 0;
  /// Makes `bytes` such memory for as long as the result lives, which may outlive us.
  virtual std::shared_ptr<void> pin(std::span<std::byte> bytes) = 0;

  // For the program's memory on GPUs. These leave the thread's current device alone.
  [[nodiscard]] virtual int cuda_device(int gpu) const = 0;
  /// CUDA's number of the device whose memory that is, if any.
  virtual std::optional<int> cuda_device_at(const void* address) = 0;
  /// Copies to or from a resident element, after the program's work on the default stream.
  virtual void copy_now(const detail::Element& element, const detail::Copy& host, bool to_gpu) = 0;
  /// Waits for the program's work on the GPUs' default streams. A failure fails the open pools.
  virtual void wait_for_program() noexcept = 0;
  /// A task of an open pool names a resident element. If the pool places no tasks, this gives the
  /// element memory and its value on the host. Throws if the GPU has failed.
  virtual void reach(Pool& pool, detail::Element& element, detail::Intent intent) = 0;

  /// May be repeated.
  virtual void open(Pool& pool) = 0;
  /// Takes ready tasks, with their activity. Those that are to run on a core come back through the
  /// policy as Task::staged, with their data on the host.
  virtual void place(detail::TaskList tasks) = 0;
  /// The body of a staged task has run, or never will.
  virtual void leave_host(detail::Task& task) = 0;
  /// Calls `action` from another thread once the host has the datum's value, unless the pool fails.
  virtual void when_on_host(Pool& pool, detail::Handle data, Index priority,
                            std::function<void(const detail::Handle&)> action) = 0;
  /// Queues the pool's next start-up tasks when few enough tasks are left waiting for GPUs.
  virtual void queue_startup_later(Pool& pool) = 0;
  /// After the pool's last task: brings the results back and drops the GPUs' copies, since the
  /// program may now change or destroy its collections.
  virtual void drain(Pool& pool) = 0;
  /// For an idle pool. If it failed, this drains it as well as can be, and waits for that.
  /// Returns the failure, if any, that may have kept results from its resident elements.
  virtual std::optional<std::string> close(Pool& pool) = 0;
};

/// Null if this rank uses no GPU. Collective. See device/.
std::unique_ptr<Devices> open_devices(Engine& engine);

}  // namespace furl::core
