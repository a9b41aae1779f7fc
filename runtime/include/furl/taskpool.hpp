// A graph that has been started.
#pragma once

#include <memory>

namespace furl {

namespace core {
class Pool;
}

/// Made by Context::start. It must not outlive its context, and the graph's collections must
/// outlive it.
class [[nodiscard]] Taskpool {
 public:
  explicit Taskpool(std::unique_ptr<core::Pool> pool);
  Taskpool(Taskpool&& other) noexcept;
  Taskpool& operator=(Taskpool&& other) noexcept;
  /// Waits if nobody has. A failure that can no longer be thrown then ends the program.
  ~Taskpool();

  /// Returns once every rank has run its tasks, or throws Error on every rank. Collective.
  void wait();

 private:
  std::unique_ptr<core::Pool> pool_;
};

}  // namespace furl
