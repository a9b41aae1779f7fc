#include "contest.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <sstream>
#include <stdexcept>

namespace furl::bench {
namespace {

std::map<std::string, Figures> last_figures;  // By command.

double seconds_in(const Figures& figures, const std::string& command) {
  const auto seconds = figures.find("seconds");
  if (seconds != figures.end() && seconds->second > 0) return seconds->second;
  throw std::runtime_error("no positive 'seconds' came from: " + command);
}

}  // namespace

std::string output_of(const std::string& command) {
  FILE* const child = popen(command.c_str(), "r");
  if (child == nullptr) throw std::runtime_error("cannot run: " + command);
  std::string output;
  for (std::array<char, 256> part{}; std::fgets(part.data(), part.size(), child) != nullptr;) {
    output += part.data();
  }
  if (pclose(child) == 0) return output;
  if (output.ends_with('\n')) output.pop_back();
  throw std::runtime_error("this failed: " + command + (output.empty() ? "" : "\n" + output));
}

Figures measure(const std::string& command) {
  std::istringstream lines(output_of(command));
  Figures figures;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string name;
    if (double value = 0; words >> name >> value) figures[name] = value;
  }
  return last_figures[command] = figures;
}

Figures recall_or_measure(const std::string& command) {
  return last_figures.contains(command) ? last_figures[command] : measure(command);
}

double time_of(const std::string& command) { return seconds_in(measure(command), command); }

std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

std::vector<Result> hold_contest(const std::vector<Contestant>& contestants, int runs) {
  std::vector<Result> results(contestants.size());
  std::vector<std::vector<double>> costs(contestants.size());
  for (int run = 0; run < runs; ++run) {
    for (std::size_t i = 0; i < contestants.size(); ++i) {
      const auto& [name, setting, command, work] = contestants[i];
      const Figures figures = measure(command);
      costs[i].push_back(seconds_in(figures, command) / work);
      const auto [lowest, highest] = std::ranges::minmax(costs[i]);
      results[i] = {name, setting, {median(costs[i]), lowest, highest}, figures};
    }
  }
  return results;
}

}  // namespace furl::bench
