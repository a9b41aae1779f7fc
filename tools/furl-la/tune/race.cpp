#include "tune/race.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <map>
#include <numeric>
#include <vector>

namespace furl::la::tool {
namespace {

constexpr double least_speedup = 1.015;
// In standard deviations of a fair coin's wins. Chance alone passes about 1 duel in 100, and it
// takes six pairs at the least.
constexpr double convincing_lead = 2.4;
constexpr double final_lead = 3;
constexpr int least_pairs = 6;
constexpr int most_pairs = 60;

// A challenger is hopeless if even its best of a few rounds was this far behind.
constexpr int rounds_to_give_up = 3;
constexpr double hopeless_speedup = 0.92;
constexpr int most_rounds_per_stage = 12;

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

double lead(const Duel& duel) {
  return duel.pairs == 0 ? 0 : (2 * duel.wins - duel.pairs) / std::sqrt(duel.pairs);
}

// Rounds in which each candidate that is left runs once.
class Rounds {
 public:
  Rounds(const Clock& clock, const Trial& trial, std::vector<std::size_t> entered)
      : challengers(std::move(entered)), clock_(&clock), trial_(&trial) {}

  // False if there was no time for all of it.
  bool run_one(double deadline) {
    std::vector<std::size_t> order = challengers;
    order.push_back(0);
    // Each takes every place in turn, in case it matters which one ran before.
    std::ranges::rotate(order, order.begin() + std::ssize(holder_seconds) % std::ssize(order));
    if ((*clock_)() + trial_seconds_ * static_cast<double>(order.size()) > deadline) return false;
    const double start = (*clock_)();
    std::map<std::size_t, double> seconds;
    for (const std::size_t candidate : order) {
      if ((*clock_)() > deadline) return false;
      seconds[candidate] = (*trial_)(candidate);
    }
    trial_seconds_ = ((*clock_)() - start) / static_cast<double>(order.size());
    holder_seconds.push_back(seconds[0]);
    for (const std::size_t one : challengers) speedups[one].push_back(seconds[0] / seconds[one]);
    return true;
  }

  void drop_hopeless() {
    if (holder_seconds.size() < rounds_to_give_up) return;
    std::erase_if(challengers, [&](std::size_t one) {
      return std::ranges::max(speedups[one]) < hopeless_speedup;
    });
  }

  void drop_slower_half() {
    if (holder_seconds.empty()) return;
    std::ranges::sort(challengers, std::greater{},
                      [&](std::size_t one) { return median(speedups[one]); });
    challengers.resize((challengers.size() + 1) / 2);
  }

  [[nodiscard]] Duel duel_of(std::size_t challenger) const {
    if (holder_seconds.empty()) return {.challenger = challenger};
    const std::vector<double>& all = speedups.at(challenger);
    return {.challenger = challenger,
            .pairs = static_cast<int>(all.size()),
            .wins = static_cast<int>(std::ranges::count_if(all, [](double x) { return x > 1; })),
            .holder_seconds = median(holder_seconds),
            .speedup = median(all)};
  }

  std::vector<std::size_t> challengers;
  std::vector<double> holder_seconds;
  std::map<std::size_t, std::vector<double>> speedups;

 private:
  const Clock* clock_;
  const Trial* trial_;
  double trial_seconds_ = 0;  // With what a trial does besides the part that counts.
};

bool is_clear(const Duel& duel) {
  return duel.pairs >= least_pairs &&
         (lead(duel) < 0 || (lead(duel) >= final_lead && duel.is_won()));
}

}  // namespace

double wall_clock() {
  const auto now = std::chrono::steady_clock::now();
  return std::chrono::duration<double>(now.time_since_epoch()).count();
}

bool Duel::is_won() const { return lead(*this) >= convincing_lead && speedup >= least_speedup; }

// Successive halving: each stage has an equal share of the time, and keeps the faster half.
std::optional<std::size_t> Race::heats(std::size_t candidates, const Trial& trial,
                                       double deadline) const {
  if (candidates <= 2) return candidates == 2 ? std::optional<std::size_t>(1) : std::nullopt;
  std::vector<std::size_t> all(candidates - 1);
  std::iota(all.begin(), all.end(), 1);
  Rounds rounds(clock_, trial, all);
  if (!rounds.run_one(deadline)) return std::nullopt;
  while (rounds.challengers.size() > 1) {
    const auto stages = static_cast<double>(std::bit_width(rounds.challengers.size() - 1));
    const double stage_end = clock_() + (deadline - clock_()) / stages;
    for (int round = 0; round < most_rounds_per_stage && rounds.challengers.size() > 1; ++round) {
      if (!rounds.run_one(stage_end)) break;
      rounds.drop_hopeless();
    }
    rounds.drop_slower_half();
  }
  if (rounds.challengers.empty() || rounds.duel_of(rounds.challengers[0]).speedup <= 1) {
    return std::nullopt;
  }
  return rounds.challengers[0];
}

Duel Race::duel(std::size_t challenger, const Trial& trial, double deadline) const {
  Rounds rounds(clock_, trial, {challenger});
  for (int pair = 0; pair < most_pairs && !is_clear(rounds.duel_of(challenger)); ++pair) {
    if (!rounds.run_one(deadline)) break;
  }
  return rounds.duel_of(challenger);
}

Duel Race::compare(const Trial& trial, double deadline) const {
  Rounds rounds(clock_, trial, {1});
  for (int pair = 0; pair < most_pairs; ++pair) {
    if (!rounds.run_one(deadline)) break;
  }
  return rounds.duel_of(1);
}

}  // namespace furl::la::tool
