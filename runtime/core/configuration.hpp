// Settings, with the environment and the defaults applied.
#pragma once

#include <optional>
#include <string>

#include <furl/settings.hpp>

namespace furl::core {

inline constexpr int most_gpus = 64;

struct Configuration {
  std::optional<int> threads;  ///< Its default depends on the placement.
  std::string scheduler;
  Broadcast broadcast{};
  int send_window = 0;
  std::optional<Index> message_bytes;  ///< Its default depends on the threads.
  bool stats = false;
  bool trust_blas = false;
  std::optional<int> gpus;  ///< Its default depends on the machine, as does that of `gpu_bytes`.
  int gpu_streams = 0;
  std::optional<Index> gpu_bytes;
  bool gpu_only = false;
  Index inner_tile = 0;
  Splitting splitting{};
  bool check = false;
  std::string trace;  ///< Empty for none, as is `simulate`.
  bool calibrate = false;
  std::string simulate;
};

Configuration configure(const Settings& settings);

}  // namespace furl::core
