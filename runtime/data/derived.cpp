#include "data/derived.hpp"

namespace furl::detail {
namespace {

std::shared_ptr<Derivative> find_or_add(Datum& datum, const Recipe& recipe) {
  const SpinLock::Guard lock(datum.derived_lock);
  // Acquire pairs with has_written(): it sees the flag, or else we see what was written.
  if (!datum.derived) datum.state.fetch_or(Datum::has_derived, std::memory_order_acquire);
  std::shared_ptr<Derivative>* link = &datum.derived;
  for (; *link; link = &(*link)->next) {
    if ((*link)->variant == recipe.variant && *(*link)->type == *recipe.type) return *link;
  }
  *link = std::make_shared<Derivative>();
  (*link)->type = recipe.type;
  (*link)->variant = recipe.variant;
  return *link;
}

}  // namespace

// A second reader waits for the first, which takes no longer than making its own would.
std::shared_ptr<const void> derive(Datum& datum, const Recipe& recipe) {
  std::shared_ptr<Derivative> node = find_or_add(datum, recipe);
  if (!node->is_made.load(std::memory_order_acquire)) {
    const std::lock_guard lock(node->making);
    if (!node->value) node->value = recipe.make(recipe.maker);
    node->is_made.store(true, std::memory_order_release);
  }
  const void* const value = node->value.get();
  return {std::move(node), value};
}

void forget_derived(Datum& datum) {
  std::shared_ptr<Derivative> outdated;  // Destroyed after the lock.
  const SpinLock::Guard lock(datum.derived_lock);
  datum.state.fetch_and(~Datum::has_derived, std::memory_order_relaxed);
  outdated = std::move(datum.derived);
}

void has_written(Datum* datum) {
  if (datum == nullptr) return;
  if ((datum->state.fetch_or(0, std::memory_order_acq_rel) & Datum::has_derived) != 0) {
    forget_derived(*datum);
  }
}

// A task may come to hold an element meanwhile. It then finds the list whole, or else empty.
std::shared_ptr<Derivative> detach_derived_if_free(Datum& datum) {
  if (!datum.carries_derived()) return nullptr;
  const SpinLock::Guard lock(datum.derived_lock);
  if ((datum.state.load(std::memory_order_acquire) & Datum::holders) != 0) return nullptr;
  datum.state.fetch_and(~Datum::has_derived, std::memory_order_acq_rel);
  return std::move(datum.derived);
}

}  // namespace furl::detail
