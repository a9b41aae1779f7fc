// What `furl-la tune` reports.
#pragma once

#include <string>
#include <vector>

#include "tuning/profile.hpp"

namespace furl::la::tool {

/// The outcome of the search for one parameter.
struct Finding {
  std::string routine{};
  std::string parameter{};
  Index order = 0;  ///< At which a factorisation's values are given; 0 for the update.
  std::string usual{};
  std::string chosen{};
  double speedup = 1;
  Index trials = 0;
  std::vector<std::string> candidates{};
  std::vector<std::string> rejected{};  ///< They failed their checks.
};

/// A routine with the whole profile, against the defaults.
struct Gain {
  std::string routine;
  Index order;
  bool on_gpus;
  double usual_gflops;
  double speedup;
  int pairs;  ///< 0 if the profile changes nothing for it.
};

struct Findings {
  tuning::Profile profile;
  int threads = 0;
  int gpus = 0;
  double seconds = 0;
  std::vector<Finding> searches;
  std::vector<Gain> gains;
};

/// The text comes in three parts, so that each search's row can be printed as it ends. Each ends in
/// a newline.
std::string table_heading();
std::string table_row(const Finding& finding);
std::string summary(const Findings& findings, const std::string& path);

std::string as_json(const Findings& findings, const std::string& path);

}  // namespace furl::la::tool
