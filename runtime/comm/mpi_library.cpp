#include "comm/mpi_library.hpp"

#include <fmt/core.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <thread>
#include <utility>

#include <furl/error.hpp>

namespace furl::comm {
namespace {

constexpr std::chrono::seconds time_for_the_others{3};

std::atomic<int> uses{0};
std::atomic<int> unmade_contexts{0};
std::atomic<bool> is_finalising{false};

// A rank that exits with an error while it has a context would wait in MPI_Finalize for ranks that
// are waiting for it. Without that call the launcher ends the job. One that could not make a
// context may have failed alone, or with all the others, which should then have time to say so.
void finalise_at_exit(int status, void* /*argument*/) {
  if (mpi_is_finalised() || (status != 0 && uses.load(std::memory_order_relaxed) > 0)) return;
  if (status == 0 || unmade_contexts.load(std::memory_order_relaxed) == 0) {
    MPI_Finalize();
    return;
  }
  std::promise<void> finalised;
  std::thread watchdog([status, done = finalised.get_future()] {
    if (done.wait_for(time_for_the_others) == std::future_status::ready) return;
    std::fflush(nullptr);
    std::_Exit(status);
  });
  MPI_Finalize();
  finalised.set_value();
  watchdog.join();
}

}  // namespace

std::recursive_mutex& mpi_lock() {
  static std::recursive_mutex lock;
  return lock;
}

void check(int status, const char* call) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw Error(fmt::format("{} failed: {}", call, text.data()));
}

bool has_completed(MPI_Request& request, const char* call) {
  int done = 0;
  check(MPI_Test(&request, &done, MPI_STATUS_IGNORE), call);
  return done != 0;
}

bool mpi_is_initialised() {
  int initialised = 0;
  MPI_Initialized(&initialised);
  return initialised != 0;
}

bool mpi_is_finalised() {
  int finalised = 0;
  MPI_Finalized(&finalised);
  return finalised != 0;
}

void count_unmade_contexts(int change) {
  unmade_contexts.fetch_add(change, std::memory_order_relaxed);
}

// MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF.
FinalizeHook::FinalizeHook(Action action) : action_(std::make_shared<Action>(std::move(action))) {
  const auto deleted = [](MPI_Comm /*comm*/, int /*key*/, void* value, void* /*state*/) {
    const std::unique_ptr<std::shared_ptr<Action>> own(
        static_cast<std::shared_ptr<Action>*>(value));
    const Action run = std::exchange(**own, nullptr);
    if (run == nullptr) return MPI_SUCCESS;
    is_finalising.store(true, std::memory_order_relaxed);
    run();
    return MPI_SUCCESS;
  };
  auto value = std::make_unique<std::shared_ptr<Action>>(action_);
  const std::lock_guard lock(mpi_lock());
  check(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, deleted, &key_, nullptr),
        "MPI_Comm_create_keyval");
  check(MPI_Comm_set_attr(MPI_COMM_SELF, key_, value.release()), "MPI_Comm_set_attr");
}

FinalizeHook::~FinalizeHook() {
  const std::lock_guard lock(mpi_lock());
  *action_ = nullptr;
  // Open MPI goes by a list of the attributes that it made beforehand.
  if (is_finalising.load(std::memory_order_relaxed)) return;
  MPI_Comm_delete_attr(MPI_COMM_SELF, key_);
  MPI_Comm_free_keyval(&key_);
}

MpiUse::MpiUse() {
  const std::lock_guard lock(mpi_lock());
  if (mpi_is_finalised()) throw Error("a context cannot be made after MPI_Finalize");
  int level = 0;
  if (!mpi_is_initialised()) {
    check(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level), "MPI_Init_thread");
    on_exit(finalise_at_exit, nullptr);
  }
  check(MPI_Query_thread(&level), "MPI_Query_thread");
  any_thread_ = level >= MPI_THREAD_SERIALIZED;
  int is_main = 0;
  check(MPI_Is_thread_main(&is_main), "MPI_Is_thread_main");
  if (!any_thread_ && is_main == 0) {
    throw Error(
        "below MPI_THREAD_SERIALIZED, only the thread that initialised MPI may make a context");
  }
  uses.fetch_add(1, std::memory_order_relaxed);
}

MpiUse::~MpiUse() { uses.fetch_sub(1, std::memory_order_relaxed); }

}  // namespace furl::comm
