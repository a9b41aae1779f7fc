#include "contest.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <sstream>
#include <stdexcept>

namespace furl::bench {
namespace {

double time_of(const std::string& command) {
  const Figures figures = measure(command);
  if (!figures.contains("seconds")) throw std::runtime_error("no 'seconds' came from: " + command);
  return figures.at("seconds");
}

std::size_t fastest(const std::vector<std::string>& commands) {
  if (commands.size() == 1) return 0;
  std::vector<double> times(commands.size());
  std::ranges::transform(commands, times.begin(), time_of);
  return static_cast<std::size_t>(std::ranges::min_element(times) - times.begin());
}

}  // namespace

Figures measure(const std::string& command) {
  FILE* const child = popen(command.c_str(), "r");
  if (child == nullptr) throw std::runtime_error("cannot run: " + command);
  Figures figures;
  for (std::array<char, 256> line{}; std::fgets(line.data(), line.size(), child) != nullptr;) {
    std::istringstream words(line.data());
    std::string name;
    if (double value = 0; words >> name >> value) figures[name] = value;
  }
  if (pclose(child) != 0) throw std::runtime_error("this failed: " + command);
  return figures;
}

std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

std::vector<Result> hold_contest(const std::vector<Contestant>& contestants, int runs) {
  std::vector<std::size_t> chosen(contestants.size());
  std::ranges::transform(contestants, chosen.begin(), fastest, &Contestant::commands);
  std::vector<std::vector<double>> times(contestants.size());
  for (int run = 0; run < runs; ++run) {
    for (std::size_t i = 0; i < contestants.size(); ++i) {
      times[i].push_back(time_of(contestants[i].commands[chosen[i]]));
    }
  }
  std::vector<Result> results;
  for (std::size_t i = 0; i < contestants.size(); ++i) {
    std::vector<double>& own = times[i];
    std::ranges::sort(own);
    const double median = (own[own.size() / 2] + own[(own.size() - 1) / 2]) / 2;
    results.push_back({contestants[i].name, contestants[i].settings[chosen[i]], median,
                       (own.back() - own.front()) / median});
  }
  return results;
}

}  // namespace furl::bench
