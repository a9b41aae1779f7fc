// Runs probes as child processes, in turn.
#pragma once

#include <string>
#include <vector>

#include "probes.hpp"

namespace furl::bench {

/// Runs a shell command that prints lines of a name and a number. Throws if it fails.
Figures measure(const std::string& command);

/// `text` as one word for the shell.
std::string shell_word(const std::string& text);

struct Contestant {
  std::string name;
  std::vector<std::string> settings;  ///< A word about each command.
  std::vector<std::string> commands;  ///< It competes with the fastest.

  void add(std::string setting, std::string command) {
    settings.push_back(std::move(setting));
    commands.push_back(std::move(command));
  }
};

struct Result {
  std::string name;
  std::string setting;
  double seconds = 0;  ///< The median.
  double spread = 0;   ///< From the fastest run to the slowest, over the median.
};

/// The contestants take turns, so that a change in the machine's speed hits them alike.
std::vector<Result> hold_contest(const std::vector<Contestant>& contestants, int runs);

}  // namespace furl::bench
