// Settings, with the environment and the defaults applied.
#pragma once

#include <optional>
#include <string>

#include <furl/settings.hpp>

namespace furl::core {

struct Configuration {
  std::optional<int> threads;  ///< Its default depends on the placement.
  std::string scheduler;
  Broadcast broadcast{};
  int send_window = 0;
  std::optional<Index> message_bytes;  ///< Its default depends on the threads.
  bool stats = false;
  bool trust_blas = false;
};

Configuration configure(const Settings& settings);

}  // namespace furl::core
