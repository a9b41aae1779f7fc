#include "core/blas_threads.hpp"

#include <dlfcn.h>

#include <cstdint>
#include <mutex>

namespace furl::core {
namespace {

// The runtime links no BLAS, so it looks for the one that the program has loaded.
template <typename Function>
Function* find(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

template <typename Count>
class ThreadSetting {
 public:
  ThreadSetting(const char* getter, const char* setter)
      : get_(find<Count()>(getter)), set_(find<void(Count)>(setter)) {}

  void lower() {
    before_ = get_ != nullptr && set_ != nullptr ? get_() : 1;
    if (before_ > 1) set_(1);
  }

  void restore() const {
    if (before_ > 1) set_(before_);
  }

 private:
  Count (*get_)();
  void (*set_)(Count);
  Count before_ = 1;
};

struct ProcessSettings {
  std::mutex lock;
  int users = 0;
  ThreadSetting<int> openblas{"openblas_get_num_threads", "openblas_set_num_threads"};
  ThreadSetting<std::int64_t> blis{"bli_thread_get_num_threads", "bli_thread_set_num_threads"};
};

ProcessSettings& process_settings() {
  static ProcessSettings settings;
  return settings;
}

int openblas_parallelism() {
  auto* const parallel = find<int()>("openblas_get_parallel");
  return parallel != nullptr ? parallel() : -1;
}

constexpr int openblas_serial = 0;
constexpr int openblas_openmp = 2;

}  // namespace

SingleThreadedBlas::SingleThreadedBlas() {
  ProcessSettings& settings = process_settings();
  const std::lock_guard lock(settings.lock);
  if (settings.users++ > 0) return;
  settings.openblas.lower();
  settings.blis.lower();
}

SingleThreadedBlas::~SingleThreadedBlas() {
  ProcessSettings& settings = process_settings();
  const std::lock_guard lock(settings.lock);
  if (--settings.users > 0) return;
  settings.openblas.restore();
  settings.blis.restore();
}

void use_one_blas_thread_here() {
  if (auto* const set = find<int(int)>("MKL_Set_Num_Threads_Local")) set(1);
  if (openblas_parallelism() != openblas_openmp) return;
  if (auto* const set = find<void(int)>("omp_set_num_threads")) set(1);
}

bool blas_may_be_unsafe() { return openblas_parallelism() == openblas_serial; }

}  // namespace furl::core
