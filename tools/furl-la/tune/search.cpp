#include "tune/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include <furl/error.hpp>

#include <furl/detail/processor.hpp>

#include "matrix.hpp"
#include "tune/candidates.hpp"
#include "tune/race.hpp"
#include "tuning/location.hpp"

namespace furl::la::tool {
namespace {

using tuning::Profile;

constexpr std::array families{Family::cholesky, Family::lu, Family::qr};

// A multiple of every variant's band, so that no variant is favoured.
constexpr Index update_multiple = 96;
// The default tile of a large matrix, and one near the largest, where the cache blocks tell.
constexpr Index usual_update_tile = 3 * update_multiple;
constexpr Index large_update_tile = 5 * update_multiple;

// The share of a search's time for its heats. The duel gets the rest.
constexpr double heats_share = 0.5;
// A trial is made small enough for this many to fit a search, or else a comparison.
constexpr double trials_per_search = 60;
constexpr double trials_per_comparison = 14;
// A winner must also win at an order this much larger, since it is to serve other orders.
constexpr double duel_order_ratio = 1.25;
constexpr Index least_order = 128;
constexpr double most_matrix_bytes = 1 << 30;

class Search {
 public:
  Search(const Settings& settings, const std::function<void(const Finding&)>& found)
      : bench_(settings), found_(&found) {}

  // Time that a step leaves unused goes to the later ones.
  Findings run(double seconds) {
    const double start = wall_clock();
    const Context& context = bench_.under(best_, true);
    findings_.threads = context.threads();
    findings_.gpus = context.gpus();
    const std::vector<Step> steps = plan();
    double weights = 0;
    for (const Step& step : steps) weights += step.weight;
    for (const Step& step : steps) {
      share_ = (start + seconds - wall_clock()) * step.weight / weights;
      deadline_ = wall_clock() + share_;
      weights -= step.weight;
      step.run();
    }
    findings_.profile = best_;
    findings_.profile.processor = detail::processor_name();
    findings_.seconds = wall_clock() - start;
    return findings_;
  }

 private:
  struct Step {
    double weight;
    std::function<void()> run;
  };
  using List = std::function<Candidates(const Factorisation&)>;

  // Double precision is the most used, and gets the most time.
  std::vector<Step> plan() {
    std::vector<Step> steps;
    const auto add = [&](double weight, auto step, auto... arguments) {
      steps.push_back({weight, [=, this] { (this->*step)(arguments...); }});
    };
    for (const char precision : tuning::precision_letters) {
      add(5, &Search::tune_kernels, precision);
      add(3, &Search::tune_blocks, precision);
    }
    for (const char precision : tuning::precision_letters) {
      const double weight = precision == 'd' ? 6 : 2;
      for (const Family family : families)
        add(weight, &Search::tune_tile, precision, family, false);
      add(weight, &Search::tune_qr_block, precision);
    }
    add(3, &Search::tune_lookahead, Family::cholesky);
    add(3, &Search::tune_lookahead, Family::lu);
    const bool has_gpus = findings_.gpus > 0;
    if (has_gpus) {
      add(15, &Search::tune_tile, 'd', Family::cholesky, true);
      add(15, &Search::tune_streams);
    }
    add(has_gpus ? 15 : 3, &Search::tune_inner_tile, has_gpus);
    if (has_gpus) add(6, &Search::compare, 'd', Family::cholesky, true);
    for (const char precision : tuning::precision_letters) {
      for (const Family family : families) {
        add(precision == 'd' ? 3 : 1, &Search::compare, precision, family, false);
      }
    }
    return steps;
  }

  void tune_kernels(char precision) {
    settle_update(precision, "kernels", kernel_candidates(best_, precision), {usual_update_tile});
  }

  void tune_blocks(char precision) {
    settle_update(precision, "cache blocks", block_candidates(best_, precision),
                  {usual_update_tile, large_update_tile});
  }

  void tune_tile(char precision, Family family, bool on_gpus) {
    settle_factorisation(precision, family, on_gpus, on_gpus ? "tile on GPUs" : "tile",
                         [&](auto& work) { return tile_candidates(best_, work, bench_, on_gpus); });
  }

  void tune_qr_block(char precision) {
    settle_factorisation(precision, Family::qr, false, "inner block",
                         [&](auto& work) { return qr_block_candidates(best_, work, bench_); });
  }

  void tune_lookahead(Family family) {
    settle_factorisation('d', family, false, "look-ahead",
                         [&](auto&) { return lookahead_candidates(best_, family, bench_); });
  }

  void tune_inner_tile(bool on_gpus) {
    settle_factorisation('d', Family::cholesky, on_gpus, "inner tile", [&](auto& work) {
      return inner_tile_candidates(best_, work.tile(bench_.under(best_, on_gpus)));
    });
  }

  void tune_streams() {
    settle_factorisation('d', Family::cholesky, true, "streams",
                         [&](auto&) { return stream_candidates(best_); });
  }

  // A trial is an update with each of `tiles`.
  void settle_update(char precision, std::string parameter, Candidates candidates,
                     const std::vector<Index>& tiles) {
    Finding finding{.routine = fmt::format("{} update", precision),
                    .parameter = std::move(parameter)};
    std::vector<Update> updates;
    if (candidates.size() > 1 && has_time()) {
      const Index check_tile = make_updates(precision, tiles, updates);
      reject_wrong(candidates, precision, check_tile, finding);
    }
    const Trial trial = [&](std::size_t one) {
      bench_.under(candidates[one].profile);
      double seconds = 0;
      for (const Update& update : updates) seconds += update.seconds();
      return seconds;
    };
    settle(std::move(finding), candidates, trial, trial);
  }

  // Of a real update's size if the time allows, with enough tiles to keep every worker busy and to
  // leave their caches. Returns the last one's tile.
  Index make_updates(char precision, const std::vector<Index>& tiles,
                     std::vector<Update>& updates) {
    const double flops = rate(precision, false) * share_ / trials_per_search;
    const double workers = std::sqrt(std::clamp(findings_.threads, 2, 32));
    const auto order = static_cast<Index>((is_complex(precision) ? 800 : 1200) * workers);
    Index shrink = 0;
    const auto count = [&](Index tile) { return std::max<Index>(order / tile, 2); };
    const auto cost = [&](Index tile) {
      return (is_complex(precision) ? 8 : 2) * std::pow(count(tiles[0]), 2) * std::pow(tile, 3);
    };
    while (tiles[0] - shrink > update_multiple && cost(tiles[0] - shrink) > flops) {
      shrink += update_multiple;
    }
    for (const Index tile : tiles) {
      updates.emplace_back(bench_.under(best_), precision, tile - shrink, count(tile));
    }
    return tiles.back() - shrink;
  }

  void reject_wrong(Candidates& candidates, char precision, Index tile, Finding& finding) {
    const std::string holder = candidates[0].label;
    std::erase_if(candidates, [&](const Candidate& one) {
      // Nothing is timed after the deadline, so nothing that is unchecked can win.
      if (!has_time() || (passes_self_test(one.profile, precision) &&
                          updates_correctly(bench_, one.profile, precision, tile))) {
        return false;
      }
      finding.rejected.push_back(one.label);
      return true;
    });
    if (finding.rejected.empty() || finding.rejected[0] != holder) return;
    throw Error(
        fmt::format("the library's {} ({}) differs from the vendor's BLAS; "
                    "FURL_KERNELS=vendor avoids those kernels",
                    finding.routine, holder));
  }

  void settle_factorisation(char precision, Family family, bool on_gpus, std::string parameter,
                            const List& list) {
    const Factorisation large = sized(precision, family, on_gpus, share_ / trials_per_search);
    Factorisation small = large;
    small.order = std::llround(static_cast<double>(large.order) / duel_order_ratio);
    const Candidates candidates = list(large);
    const auto trial_of = [&](const Factorisation& work) {
      return on_nearby_orders(work, on_gpus,
                              [&](std::size_t one) { return candidates[one].profile; });
    };
    settle({.routine = fmt::format("{}{}", precision, large.routine()),
            .parameter = std::move(parameter),
            .order = large.order},
           candidates, trial_of(small), trial_of(large));
  }

  // Each round has another order, a little under that of `work`. With a single one, a tile could
  // win merely by dividing it.
  Trial on_nearby_orders(const Factorisation& work, bool on_gpus,
                         const std::function<Profile(std::size_t)>& profile_of) {
    return [=, this, runs = std::map<std::size_t, Index>()](std::size_t one) mutable {
      Factorisation nearby = work;
      nearby.order -= runs[one]++ * 3 % 7 * work.order / 60;
      const double seconds = nearby.seconds(bench_.under(profile_of(one), on_gpus));
      return seconds * work.flops() / nearby.flops();
    };
  }

  void settle(Finding finding, const Candidates& candidates, const Trial& heat, const Trial& duel) {
    const auto counted = [&](const Trial& trial) {
      return [&](std::size_t one) {
        ++finding.trials;
        return trial(one);
      };
    };
    for (const Candidate& one : candidates) finding.candidates.push_back(one.label);
    finding.usual = finding.chosen = candidates[0].label;
    const double heats_end = deadline_ - (deadline_ - wall_clock()) * (1 - heats_share);
    const auto challenger =
        has_time() ? race_.heats(candidates.size(), counted(heat), heats_end) : std::nullopt;
    const Duel outcome = challenger ? race_.duel(*challenger, counted(duel), deadline_) : Duel{};
    if (outcome.is_won()) {
      best_ = candidates[outcome.challenger].profile;
      finding.chosen = candidates[outcome.challenger].label;
      finding.speedup = outcome.speedup;
    }
    (*found_)(finding);
    findings_.searches.push_back(std::move(finding));
  }

  // In runs of its own, since those that chose the winners flatter them.
  void compare(char precision, Family family, bool on_gpus) {
    if (!has_time()) return;
    const Factorisation work = sized(precision, family, on_gpus, share_ / trials_per_comparison);
    const bool is_changed = changes(best_, work, on_gpus);
    const Trial trial = on_nearby_orders(
        work, on_gpus, [&](std::size_t one) { return one == 0 ? Profile{} : best_; });
    // Otherwise only the rate is wanted.
    const Duel duel = race_.compare(trial, is_changed ? deadline_ : wall_clock() + share_ / 4);
    if (duel.pairs == 0) return;
    findings_.gains.push_back({.routine = fmt::format("{}{}", precision, work.routine()),
                               .order = work.order,
                               .on_gpus = on_gpus,
                               .usual_gflops = work.flops() / duel.holder_seconds / 1e9,
                               .speedup = is_changed ? duel.speedup : 1,
                               .pairs = is_changed ? duel.pairs : 0});
  }

  // One that takes about `seconds`.
  Factorisation sized(char precision, Family family, bool on_gpus, double seconds) {
    Factorisation work{precision, family, least_order};
    const double flops = seconds > 0 ? rate(precision, on_gpus) * seconds : 0;
    for (Factorisation next = work; next.flops() <= flops && fits_in_memory(next);
         next.order += least_order / 2) {
      work = next;
    }
    return work;
  }

  static bool fits_in_memory(const Factorisation& work) {
    const auto entry_bytes = with_precision(work.precision, [](auto zero) { return sizeof(zero); });
    return std::pow(work.order, 2) * static_cast<double>(entry_bytes) <= most_matrix_bytes;
  }

  // Flops a second, from ever larger Cholesky factorisations. Making the matrices counts too.
  double rate(char precision, bool on_gpus) {
    double& known = rates_[{precision, on_gpus}];
    if (known > 0) return known;
    Context& context = bench_.under(best_, on_gpus);
    for (Factorisation work{precision, Family::cholesky, least_order}; fits_in_memory(work);
         work.order = work.order * 3 / 2) {
      const double start = wall_clock();
      static_cast<void>(work.seconds(context));
      const double seconds = wall_clock() - start;
      known = std::max(known, work.flops() / seconds);
      if (work.flops() / known > share_ / trials_per_search / 2 || !has_time()) break;
    }
    return known;
  }

  [[nodiscard]] bool has_time() const { return wall_clock() < deadline_; }

  Bench bench_;
  Race race_;
  const std::function<void(const Finding&)>* found_;
  Profile best_;
  Findings findings_;
  std::map<std::pair<char, bool>, double> rates_;
  double share_ = 0;  // Of the current step, in seconds.
  double deadline_ = 0;
};

}  // namespace

Findings search(const Settings& settings, double seconds,
                const std::function<void(const Finding&)>& found) {
  return Search(settings, found).run(seconds);
}

}  // namespace furl::la::tool
