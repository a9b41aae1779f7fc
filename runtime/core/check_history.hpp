// The uses of some data, taken in an order that the edges allow.
#pragma once

#include <vector>

#include "core/check_keys.hpp"
#include "core/formulas.hpp"

namespace furl::core::check {

/// All uses are ordered as they must be if each comes after the last write, and each write after
/// the reads since then. So a use has two conflicts to check on average, however many it has.
class History {
 public:
  struct Access {
    Id task = none;
    int flow = 0;
  };

  /// Without regions, one half stands for the whole.
  explicit History(bool has_regions) : halves_(has_regions ? 2 : 1) {}

  /// Calls `conflict(earlier, it_wrote)` for the uses that must come before this one.
  template <typename Conflict>
  void add(Id datum, Access access, bool writes, Region region, const Conflict& conflict) {
    if (region == Region::disjoint) return;
    if (states_.size() <= datum * halves_) states_.resize((datum + 1) * halves_);
    for (std::size_t half = 0; half < halves_; ++half) {
      if (region == (half == 0 ? Region::lower : Region::upper)) continue;
      State& state = states_[datum * halves_ + half];
      if (state.writer.task != none) conflict(state.writer, true);
      if (!writes) {
        reads_.push_back({access, state.last_read});
        state.last_read = static_cast<Id>(reads_.size() - 1);
        continue;
      }
      for (Id read = state.last_read; read != none; read = reads_[read].previous) {
        conflict(reads_[read].access, false);
      }
      state = {access, none};
    }
  }

 private:
  struct State {
    Access writer;
    Id last_read = none;
  };
  struct Read {
    Access access;
    Id previous;
  };

  std::size_t halves_;
  std::vector<State> states_;
  std::vector<Read> reads_;
};

}  // namespace furl::core::check
