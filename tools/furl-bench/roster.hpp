// Which peers can take part.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace furl::bench {

/// From the command line. What is not given is empty.
struct PeerOptions {
  std::string parsec;
  std::string dplasma;
  std::string mkl;
  std::vector<std::string> without;
};

struct Roster {
  /// By name, the path of each peer's program, library or folder.
  std::map<std::string, std::string> present;
  /// By name, the reason.
  std::map<std::string, std::string> absent;
};

/// `self` is this program. Throws a UsageError if an option names something that is not there.
Roster find_peers(const std::filesystem::path& self, const PeerOptions& options);

/// Where libfurl_scalapack is, if it was built: beside libfurl_la.
std::filesystem::path drop_in_library();

}  // namespace furl::bench
