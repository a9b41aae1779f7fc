#include "analysis/isl/isl_context.hpp"

#include <isl/options.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <ctime>
#include <limits>
#include <mutex>

namespace furl::compiler {
namespace {

// Loops that need more would be too long to read, and counting gives the same code everywhere.
constexpr unsigned long operation_budget = 150'000;

constexpr std::clock_t never = std::numeric_limits<std::clock_t>::max();
std::clock_t deadline_for_all = never;  // Only the main thread makes contexts.

std::clock_t in(double seconds) {
  return std::clock() + static_cast<std::clock_t>(seconds * CLOCKS_PER_SEC);
}

// The cost of one operation has no bound: eliminating a few divisions can make thousands of
// constraints with huge coefficients. A context is for one thread, but isl_ctx_abort() only sets a
// flag, as it must for signal handlers.
void abort_when_overdue(const std::stop_token& stop, isl_ctx* context, std::clock_t deadline) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any stopping;
  while (std::clock() < deadline) {
    const auto stopped = [&] { return stop.stop_requested(); };
    if (stopping.wait_for(lock, stop, std::chrono::milliseconds(50), stopped)) return;
  }
  isl_ctx_abort(context);
}

}  // namespace

IslDeadline::IslDeadline(double seconds) { deadline_for_all = in(seconds); }

IslDeadline::~IslDeadline() { deadline_for_all = never; }

IslContext::IslContext(double seconds) : context_(isl_ctx_alloc()) {
  isl_options_set_on_error(context_, ISL_ON_ERROR_CONTINUE);
  allow(operation_budget);
  if (std::clock() >= deadline_for_all) isl_ctx_abort(context_);
  watchdog_ = std::jthread(abort_when_overdue, context_, std::min(in(seconds), deadline_for_all));
}

IslContext::~IslContext() {
  watchdog_ = {};
  isl_ctx_free(context_);
}

void IslContext::allow(unsigned long operations) const {
  isl_ctx_reset_error(context_);
  isl_ctx_reset_operations(context_);
  isl_ctx_set_max_operations(context_, operations);
}

isl::set IslContext::universe() const { return isl::set::universe(isl::space::unit(get())); }

isl::pw_aff IslContext::constant(long value) const {
  return universe().pw_aff_on_domain(isl::val(get(), value));
}

isl::pw_aff IslContext::parameter(const std::string& name) const {
  isl_id* const id = isl_id_alloc(context_, name.c_str(), nullptr);
  return isl::manage(isl_pw_aff_param_on_domain_id(universe().release(), id));
}

}  // namespace furl::compiler
