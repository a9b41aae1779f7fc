#include "bodies.hpp"

#include <atomic>
#include <chrono>
#include <thread>

#ifndef FURL_NO_CUDA
#include <furl/cuda.hpp>
#endif

#include "blend_parts.jdf.hpp"

namespace random_graphs {
namespace {

Index now() { return std::chrono::steady_clock::now().time_since_epoch().count(); }

}  // namespace

Visit::Visit(Diary& diary, Index task_class, Index i, Index j, bool may_wait)
    : diary_(diary), task_((task_class * side + i) * side + j) {
  ++std::atomic_ref(diary.runs.at(task_));
  diary.began.at(task_) = now();
  const Word luck = (diary.delay_seed + task_) * 0x9e3779b97f4a7c15U >> 52;
  if (may_wait && diary.delay_seed != 0 && luck % 8 == 0) {
    std::this_thread::sleep_for(std::chrono::microseconds(luck / 8));
  }
}

Visit::~Visit() { diary_.ended.at(task_) = now(); }

void blend(Host /*where*/, Target target, bool has_value, Source source, Word salt) {
  Blend{target, has_value, source, salt}.on_host();
}

#ifndef FURL_NO_CUDA
void blend(furl::CudaStream& where, Target target, bool has_value, Source source, Word salt) {
  furl::launch(where, target.size(), Blend{target, has_value, source, salt});
}
#endif

void blend(furl::Nested& where, Target target, bool has_value, Source source, Word salt) {
  where.run(blend_parts_graph(where.split(target), has_value, where.split(source), salt));
}

}  // namespace random_graphs
