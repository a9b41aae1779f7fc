// What a program may choose about a Context.
#pragma once

#include <optional>
#include <string>

#include <furl/tile.hpp>

namespace furl {

/// The tree along which a tile reaches several ranks.
enum class Broadcast { star, chain, binomial };

/// When a task with a RECURSIVE body and a tile above the inner size is split.
enum class Splitting { when_idle, always, never };

/// A field that is left empty is taken from the environment variable named beside it, and
/// otherwise has the default given there. A bad value is an Error that lists the good ones.
struct Settings {
  /// Workers of this rank. FURL_THREADS; one per core of the rank's share.
  std::optional<int> threads{};
  /// The scheduling policy. FURL_SCHEDULER; "auto", which suits the machine.
  std::optional<std::string> scheduler{};
  /// FURL_BROADCAST; binomial.
  std::optional<Broadcast> broadcast{};
  /// Tiles that a taskpool sends at one time. FURL_SEND_WINDOW; 16.
  std::optional<int> send_window{};
  /// Memory that a taskpool may fill with received data, and again with data waiting to be sent,
  /// before it holds the producers back. FURL_MESSAGE_BYTES; 64 MiB per worker.
  std::optional<Index> message_bytes{};
  /// Print the workers' cores and, at the end, where the time went. FURL_STATS; off.
  std::optional<bool> stats{};
  /// Run several workers on a serial OpenBLAS, known to be built with locks. FURL_TRUST_BLAS; off.
  std::optional<bool> trust_blas{};
  /// GPUs of this rank. FURL_GPUS; its share of those present, if the program has a CUDA body.
  std::optional<int> gpus{};
  /// Streams for kernels on each GPU. FURL_GPU_STREAMS; 4.
  std::optional<int> gpu_streams{};
  /// The pool for tiles on each GPU. FURL_GPU_BYTES; the rank's share of 95% of what is free.
  std::optional<Index> gpu_bytes{};
  /// Give the cores no task that a GPU can run. FURL_GPU_ONLY; off.
  std::optional<bool> gpu_only{};
  /// The rows and columns of a tile that is not worth splitting. FURL_INNER_TILE; 512.
  std::optional<Index> inner_tile{};
  /// FURL_SPLITTING; when_idle, that is, when cores would otherwise idle.
  std::optional<Splitting> splitting{};
  /// Check each graph's edges and races before it runs, if any rank says so. FURL_CHECK; off.
  std::optional<bool> check{};
  /// The file that gets a trace of all ranks, if any rank names one. FURL_TRACE; none.
  std::optional<std::string> trace{};
  /// Feed the performance models even if the policy needs none. FURL_CALIBRATE; off.
  std::optional<bool> calibrate{};
  /// Run no body, and time the graphs on the machine that this file describes, or on "this" one.
  /// FURL_SIMULATE; none.
  std::optional<std::string> simulate{};
};

}  // namespace furl
