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

  /// Between lower() and restore().
  void set(Count threads) const {
    if (set_ != nullptr) set_(threads);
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

void set_blas_threads(int threads, bool for_the_process) {
  if (auto* const set = find<int(int)>("MKL_Set_Num_Threads_Local")) set(threads);
  if (!for_the_process) return;
  ProcessSettings& settings = process_settings();
  const std::lock_guard lock(settings.lock);
  settings.openblas.set(threads);
  settings.blis.set(threads);
}

// OpenMP keeps a worker's threads from one region to the next, wherever they were first bound. So
// we run a region that binds them, by the entry point that compilers use.
void bind_openmp_threads(const Processors& processors, int threads) {
  using Region = void(void*);
  auto* const run = find<void(Region*, void*, unsigned, unsigned)>("GOMP_parallel");
  if (run == nullptr) return;
  run([](void* wanted) { bind_this_thread(*static_cast<const Processors*>(wanted)); },
      const_cast<Processors*>(&processors), threads, 0);
}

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

ForkedThreads::ForkedThreads(std::span<const Processors> members, int own, bool has_all)
    : own_(members[own]), size_(static_cast<int>(members.size())), has_all_(has_all) {
  if (auto* const get = find<int()>("omp_get_max_threads")) openmp_before_ = get();
  if (auto* const set = find<void(int)>("omp_set_num_threads")) set(size_);
  if (size_ == 1) return;
  Processors all;
  for (const Processors& member : members) all.insert(all.end(), member.begin(), member.end());
  bind_this_thread(all);
  bind_openmp_threads(all, size_);
  set_blas_threads(size_, has_all_);
}

ForkedThreads::~ForkedThreads() {
  if (size_ > 1) {
    set_blas_threads(1, has_all_);
    bind_this_thread(own_);
  }
  if (auto* const set = find<void(int)>("omp_set_num_threads")) set(openmp_before_);
}

bool blas_may_be_unsafe() { return openblas_parallelism() == openblas_serial; }

}  // namespace furl::core
