// The process's one MPI library: who starts it, who may call it, and when.
#pragma once

#include <mpi.h>

#include <functional>
#include <memory>
#include <mutex>

namespace furl::comm {

/// Held for every MPI call, by all contexts, so that MPI_THREAD_SERIALIZED is enough. It is
/// recursive because a message is handled under it, by formulas whose inline C may call us.
std::recursive_mutex& mpi_lock();

/// Throws an Error that names `call` unless `status` is MPI_SUCCESS.
void check(int status, const char* call);

/// Tests a request that `call` made.
bool has_completed(MPI_Request& request, const char* call);

bool mpi_is_initialised();
bool mpi_is_finalised();

/// Those whose making has begun on several ranks, and not succeeded.
void count_unmade_contexts(int change);

/// Has MPI_Finalize begin with `action`, while MPI still works. It calls the youngest hook first,
/// of ours and other libraries', so ranks that make theirs together run them together.
class FinalizeHook {
 public:
  using Action = std::function<void()>;

  explicit FinalizeHook(Action action);
  FinalizeHook(const FinalizeHook&) = delete;
  FinalizeHook& operator=(const FinalizeHook&) = delete;
  /// Any hook's action may call it.
  ~FinalizeHook();

 private:
  std::shared_ptr<Action> action_;  ///< Shared with MPI, which may call back after we are gone.
  int key_ = MPI_KEYVAL_INVALID;
};

/// Keeps MPI available: initialises it if the program has not, and then finalises it at exit.
class MpiUse {
 public:
  MpiUse();
  MpiUse(const MpiUse&) = delete;
  MpiUse& operator=(const MpiUse&) = delete;
  ~MpiUse();

  /// False if the program's MPI allows calls only from the thread that initialised it.
  [[nodiscard]] bool any_thread_may_call() const { return any_thread_; }

 private:
  bool any_thread_ = false;
};

}  // namespace furl::comm
