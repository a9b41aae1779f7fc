// Runs probes as child processes, in turn.
#pragma once

#include <string>
#include <vector>

#include "probes.hpp"

namespace furl::bench {

/// What a shell command prints. Throws if it fails.
std::string output_of(const std::string& command);

/// The same for one that prints lines of a name and a number.
Figures measure(const std::string& command);

/// For figures that are not times: those of the last run of `command`, if there was one.
Figures recall_or_measure(const std::string& command);

/// The figure `seconds` of a new run, which must be positive.
double time_of(const std::string& command);

/// `text` as one word for the shell.
std::string shell_word(const std::string& text);

struct Contestant {
  std::string name;
  std::string setting;  ///< A few words on how it is set up, or none.
  std::string command;
  double work = 1;  ///< The tasks, flops or hops that the command times.
};

/// Of the runs of one contestant.
struct Sample {
  double median = 0;
  double lowest = 0;
  double highest = 0;
};

struct Result {
  std::string name;
  std::string setting;
  Sample cost;      ///< Seconds for one unit of work.
  Figures figures;  ///< Of the last run.
};

/// The contestants take turns, so that a change in the machine's speed hits them alike.
std::vector<Result> hold_contest(const std::vector<Contestant>& contestants, int runs);

}  // namespace furl::bench
