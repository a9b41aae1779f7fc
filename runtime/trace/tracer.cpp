#include "trace/tracer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <system_error>

#include "core/engine.hpp"
#include "core/exit_status.hpp"
#include "core/failure.hpp"
#include "core/launcher.hpp"

namespace furl::trace {
namespace {

constexpr int clock_rounds = 16;

template <typename T>
std::span<std::byte> bytes_of(T& value) {
  return std::as_writable_bytes(std::span(&value, 1));
}

// Time 0 of all traces whose first rank is this process.
std::int64_t epoch() {
  static const std::int64_t nanoseconds = steady_nanoseconds();
  return nanoseconds;
}

// Contexts on different parts of the world would otherwise write over each other.
std::string own_path(const std::string& path) {
  return core::is_first_process() ? path : fmt::format("{}.{}", path, *core::launched_rank());
}

}  // namespace

std::unique_ptr<Tracer> Tracer::open(core::Engine& engine) {
  const std::string& wanted = engine.configuration().trace;
  const auto path = engine.first_given(wanted.empty() ? std::nullopt : std::optional(wanted));
  if (!path && !engine.configuration().stats) return nullptr;
  return std::make_unique<Tracer>(engine, path.value_or(""));
}

Tracer::Tracer(core::Engine& engine, const std::string& path) : engine_(engine), path_(path) {
  if (!path.empty()) {
    engine.share_error(core::error_of([&] {
      if (engine.network().rank() == 0) first_track_ = file_.emplace(own_path(path)).first_track();
      spool_.emplace(TraceFile::folder_of(path), [&engine, path](const std::string& cause) {
        engine.fail_running_graphs(fmt::format("rank {} cannot record the trace for {}: {}",
                                               engine.network().rank(), path, cause));
      });
    }));
    engine.network().broadcast(bytes_of(first_track_), 0);
    opened_ = synchronise();
  }
  recorder_.emplace(spool_ ? &*spool_ : nullptr, engine.threads());
}

// The first rank reads its clock after all have entered a round, and before any leaves it. That
// bounds each rank's offset from both sides. Where 0 fits, the clock is probably the same.
Tracer::Moment Tracer::synchronise() const {
  core::Network& network = engine_.network();
  std::int64_t zero = epoch();
  network.broadcast(bytes_of(zero), 0);
  auto least = std::numeric_limits<std::int64_t>::min();
  auto most = std::numeric_limits<std::int64_t>::max();
  for (int round = 0; round < clock_rounds; ++round) {
    const std::int64_t before = steady_nanoseconds();
    Index entered = 0;
    network.all_reduce(bytes_of(entered), core::Combine::max_index);
    std::int64_t theirs = steady_nanoseconds();
    network.broadcast(bytes_of(theirs), 0);
    least = std::max(least, theirs - steady_nanoseconds());
    most = std::min(most, theirs - before);
  }
  const std::int64_t offset = least <= 0 && 0 <= most ? 0 : least + (most - least) / 2;
  return {now(), steady_nanoseconds() + offset - zero};
}

// An empty piece ends them, whatever has gone wrong. Returns what has.
std::optional<std::string> Tracer::send_events(const Timeline& timeline,
                                               TraceFile::Addition* output) {
  core::Network& network = engine_.network();
  const auto send = [&](std::string_view piece) {
    if (output != nullptr) return output->add(piece);
    std::string text(piece);
    std::size_t size = text.size();
    network.broadcast(bytes_of(size), network.rank());
    network.send_to_first(std::as_writable_bytes(std::span(text)), network.rank());
  };
  std::optional<std::string> error = core::error_of([&] {
    recorder_->write_json(network.rank(), first_track_, timeline, [&](std::string_view piece) {
      if (!piece.empty()) send(piece);
    });
  });
  if (output == nullptr) send("");
  if (spool_->error() != 0) error = std::generic_category().message(spool_->error());
  if (!error) return std::nullopt;
  return fmt::format("the events of rank {} are lost: {}", network.rank(), *error);
}

void Tracer::relay_events_of(int rank, TraceFile::Addition* output) const {
  core::Network& network = engine_.network();
  for (std::size_t size = 1; size > 0;) {
    network.broadcast(bytes_of(size), rank);
    std::string text(output != nullptr ? size : 0, '\0');
    network.send_to_first(std::as_writable_bytes(std::span(text)), rank);
    if (output != nullptr) output->add(text);
  }
}

void Tracer::write() {
  if (!spool_) return;
  const Moment closed = synchronise();
  const Timeline timeline{
      opened_.ticks, opened_.nanoseconds,
      static_cast<double>(closed.nanoseconds - opened_.nanoseconds) /
          static_cast<double>(std::max<Ticks>(closed.ticks - opened_.ticks, 1))};
  std::optional<TraceFile::Addition> addition;
  TraceFile::Addition* const output = file_ ? &addition.emplace(*file_) : nullptr;
  std::optional<std::string> error;
  for (int rank = 0; rank < engine_.network().ranks(); ++rank) {
    if (rank == engine_.network().rank()) {
      error = send_events(timeline, output);
    } else if (rank > 0) {
      relay_events_of(rank, output);
    }
  }
  error = engine_.first_given(error);
  if (!error && output != nullptr) error = core::error_of([&] { output->commit(); });
  // On the first rank alone. The launcher kills the job at the first bad status, and that rank is
  // the one that may have results to write after MPI_Finalize.
  if (error && output != nullptr)
    core::fail_at_exit(fmt::format("cannot write a trace to {}: {}", path_, *error));
}

std::string Tracer::summary() const {
  const double seconds_per_tick = 1e-9 *
                                  static_cast<double>(steady_nanoseconds() - made_.nanoseconds) /
                                  static_cast<double>(now() - made_.ticks);
  const double seconds = static_cast<double>(busy_ticks_) * seconds_per_tick;
  return fmt::format("furl: rank {} had graphs running for {:.4f} seconds\n{}",
                     engine_.network().rank(), seconds,
                     recorder_->summary(seconds, seconds_per_tick));
}

}  // namespace furl::trace
