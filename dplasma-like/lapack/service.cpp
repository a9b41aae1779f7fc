#include "lapack/service.hpp"

#include <fmt/core.h>
#include <pthread.h>

#include <cstdio>
#include <cstdlib>
#include <mutex>

#include <furl/detail/drop_in.hpp>

#include "lapack/turnstile.hpp"

namespace furl::lapack {
namespace {

using drop_in::Outcome;

// Furl draws level with OpenBLAS at about 256 on two cores. More cores need more tiles.
constexpr Index usual_threshold = 512;

// A program that has limited its LAPACK's threads wants no more from us.
Settings settings_for_this_process() {
  Settings settings = la::tuned();
  if (std::getenv("FURL_THREADS") != nullptr) return settings;
  for (const char* const name : {"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"}) {
    const char* const given = std::getenv(name);
    const long threads = given != nullptr ? std::strtol(given, nullptr, 10) : 0;
    if (threads > 0) settings.threads = static_cast<int>(threads);
  }
  return settings;
}

class Shared {
 public:
  // It is never destroyed, since other threads may still call while the program exits.
  static Shared& get() {
    static Shared* const shared = make();
    return *shared;
  }

  Turnstile lock;
  /// The program is exiting, and calls are forwarded.
  bool has_ended = false;

  Context& context() {
    if (!context_) {
      Settings settings = settings_for_this_process();
      if (is_forked_from_gpus_) settings.gpus = 0;  // CUDA does not survive a fork.
      context_ = detail::make_lone_context(settings);
    }
    return *context_;
  }

 private:
  static Shared* make() {
    auto* const shared = new Shared;
    pthread_atfork([] { get().lock.before_fork(); }, [] { get().lock.after_fork_in_parent(); },
                   [] { get().start_afresh(); });
    // Its end writes the trace and the models.
    std::atexit([] {
      const std::unique_lock lock(get().lock, std::try_to_lock);
      if (!lock) return;
      get().has_ended = true;
      get().context_.reset();
    });
    return shared;
  }

  // The child has none of the context's threads, so that cannot even be destroyed.
  void start_afresh() {
    is_forked_from_gpus_ |= context_ && context_->gpus() > 0;
    static_cast<void>(context_.release());
    drop_in::forget_counts();
    lock.after_fork_in_child();
  }

  std::unique_ptr<Context> context_;
  bool is_forked_from_gpus_ = false;
};

}  // namespace

std::optional<Outcome> turn_away(bool has_right_arguments, Index order) {
  static const Index threshold = drop_in::threshold_from("FURL_LAPACK_THRESHOLD", usual_threshold);
  if (detail::is_furls_thread()) return Outcome::ignored;
  if (!has_right_arguments) return Outcome::wrong;
  return order < threshold ? std::optional(Outcome::forwarded) : std::nullopt;
}

Outcome Service::run(const drop_in::Entry& entry,
                     const std::function<void(Service&)>& work) noexcept {
  const std::unique_lock lock(Shared::get().lock, std::try_to_lock);
  if (!lock || Shared::get().has_ended) return Outcome::forwarded;
  std::optional<Service> service;
  try {
    work(service.emplace(Service(Shared::get().context())));
    return Outcome::served;
  } catch (const std::exception& error) {
    if (service && service->has_begun_) {
      fmt::print(stderr, "furl: error in {}: {}\n", entry.name, error.what());
      std::fflush(nullptr);
      std::_Exit(1);
    }
    drop_in::warn_of_fallback(entry.name, error.what());
    return Outcome::forwarded;
  }
}

}  // namespace furl::lapack
