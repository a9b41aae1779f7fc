#include "device/job.hpp"

#include <algorithm>

#include "data/gpu_copies.hpp"

namespace furl::device {
namespace {

// In this order: once GPUs have it, its host memory may be provided at any time.
bool is_new(const detail::Datum& datum) {
  return !data::may_be_on_a_gpu(datum) && datum.host.data == nullptr && !datum.is_element;
}

}  // namespace

std::vector<Use> uses_of(detail::Task& task) {
  std::vector<Use> uses;
  const detail::FlowInfo* flow = task.type->info->flows.data();
  for (const detail::Handle& slot : task.slots()) {
    const bool writes = (flow++)->writes;
    if (!slot) continue;
    const auto same = std::ranges::find(uses, slot.get(), &Use::datum);
    if (same == uses.end()) {
      uses.push_back({slot.get(), writes || is_new(*slot)});
    } else {
      same->writes |= writes;
    }
  }
  return uses;
}

std::vector<Use> shared_uses_of(detail::Task& task) {
  std::vector<Use> uses = uses_of(task);
  std::erase_if(uses, [](const Use& use) { return is_new(*use.datum); });
  return uses;
}

}  // namespace furl::device
