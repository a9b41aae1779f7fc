// The search's statistics, on a simulated machine whose clock only trials advance.
#include "tune/race.hpp"

#include <catch2/catch.hpp>
#include <random>
#include <vector>

namespace furl::la::tool {
namespace {

// Its speed wanders by up to 30% either way, and every run has some noise of its own.
class NoisyMachine {
 public:
  NoisyMachine(std::vector<double> seconds, unsigned seed)
      : seconds_(std::move(seconds)), random_(seed) {}

  // As the search does it.
  std::size_t winner(double budget) {
    const Race race([this] { return now; });
    const Trial trial = [this](std::size_t one) { return run(one); };
    const auto challenger = race.heats(seconds_.size(), trial, budget / 2);
    return challenger && race.duel(*challenger, trial, budget).is_won() ? *challenger : 0;
  }

  double now = 0;
  std::vector<int> runs = std::vector<int>(16);

 private:
  double run(std::size_t one) {
    slowness_ = std::clamp(slowness_ + 0.03 * noise(), 0.7, 1.3);
    const double seconds = seconds_.at(one) * slowness_ * (1 + 0.05 * noise());
    ++runs.at(one);
    now += seconds;
    return seconds;
  }

  // Not a standard distribution, whose numbers differ between libraries.
  double noise() { return static_cast<double>(random_() % 2001) / 1000 - 1; }

  std::vector<double> seconds_;
  std::mt19937 random_;
  double slowness_ = 1;
};

int wins_in_200(const std::vector<double>& seconds, std::size_t candidate) {
  int wins = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    wins += NoisyMachine(seconds, seed).winner(100) == candidate ? 1 : 0;
  }
  return wins;
}

TEST_CASE("a race finds a challenger that is faster by less than the noise", "[race][alone]") {
  CHECK(wins_in_200({1, 1.02, 1.3, 0.9, 0.99, 1.1}, 3) >= 190);
  CHECK(wins_in_200({1, 0.9}, 1) >= 190);
}

TEST_CASE("a race leaves the holder unless it is beaten", "[race][alone]") {
  CHECK(wins_in_200({1, 1, 1, 1, 1, 1}, 0) >= 190);
  CHECK(wins_in_200({1, 1.03, 1.03, 1.03, 1.03}, 0) == 200);
  CHECK(wins_in_200({1}, 0) == 200);
}

TEST_CASE("a race drops hopeless challengers early", "[race][alone]") {
  NoisyMachine machine({1, 2, 2, 2, 0.9, 0.9}, 1);
  machine.winner(1000);
  CHECK(machine.runs[1] == 3);
  CHECK(machine.runs[4] > 3);
}

TEST_CASE("a race keeps to its time, and a short one decides nothing", "[race][alone]") {
  for (const double budget : {0.0, 0.5, 3.0, 10.0, 20.0, 50.0}) {
    NoisyMachine machine({1, 0.5, 1, 1, 1, 1}, 1);
    const std::size_t winner = machine.winner(budget);
    CHECK(machine.now <= budget + 1.4);
    if (budget <= 10) CHECK(winner == 0);
  }
}

}  // namespace
}  // namespace furl::la::tool
