#include "scalapack/call.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdio>

namespace furl::scalapack {
namespace {

// ScaLAPACK's other routines call these for every panel, in shapes for which it is tuned.
constexpr Index least_step_served = 1024;

// Below this share of the ideal tile, the kernels lose more than re-tiling costs.
constexpr double least_share_in_place = 0.7;
constexpr double most_share_in_place = 2;

bool are_in_one_library(const void* one, const void* other) {
  Dl_info first{};
  Dl_info second{};
  return dladdr(one, &first) != 0 && dladdr(other, &second) != 0 &&
         first.dli_fbase == second.dli_fbase;
}

}  // namespace

Judge::Judge(const Entry& entry, Level level, Int descriptor)
    : entry_(entry),
      level_(level),
      context_(descriptor[1]),
      place_(place_in(context_, entry.caller)) {
  require(place_.rows > 0);
}

Window Judge::window(const Submatrix<std::byte>& matrix, int rows, int columns, Index entry_bytes,
                     bool is_written) {
  const Descriptor descriptor(matrix.descriptor);
  std::optional<Window> window =
      descriptor.window(place_, *matrix.row - Index{1}, *matrix.column - Index{1}, rows, columns);
  is_replicated_ |= descriptor.is_replicated();
  require(window && descriptor.context == context_ &&
          (descriptor.type == 1 || level_ == Level::pblas));
  if (!window) return {{0, 1, 1, 1, 0, 0}, {0, 1, 1, 1, 0, 0}, nullptr, 1, entry_bytes};
  window->array = matrix.array;
  window->entry_bytes = entry_bytes;
  for (const Axis& axis : {window->rows, window->columns}) {
    for (const Index word : {axis.size, axis.first_block, axis.block, Index{axis.first_owner}}) {
      hash_ = (hash_ ^ static_cast<std::size_t>(word)) * 0x100000001b3U;
    }
  }
  for (const Window& earlier : windows_)
    may_work_in_place_ &= !is_written || !window->may_overlap(earlier);
  return windows_.emplace_back(*window);
}

bool Judge::is_small_step(Index least_size) const {
  if (least_size >= least_step_served) return false;
  // dladdr() searches a library's symbols, which takes longer than many a step.
  static std::map<const void*, bool> is_inside;
  const auto [known, is_new] = is_inside.emplace(entry_.caller, false);
  if (is_new) known->second = are_in_one_library(entry_.caller, entry_.real);
  return known->second;
}

std::optional<Outcome> Judge::judge(Index least_size) {
  static const Index threshold = drop_in::threshold_from("FURL_SCALAPACK_THRESHOLD", 0);
  if (is_small_step(least_size)) return Outcome::ignored;
  const Outcome refusal = is_right_ || is_replicated_ ? Outcome::forwarded : Outcome::wrong;
  // The real PBLAS return at once from an empty call, so some processes may not make it at all.
  if (place_.rows < 1 || (level_ == Level::pblas && least_size == 0)) return refusal;
  processes_ = Processes::of(context_, place_, entry_.caller);
  if (processes_ == nullptr) return refusal;
  const bool is_willing = is_right_ && least_size >= threshold &&
                          processes_->rank() == place_.row * place_.columns + place_.column;
  const auto hash = static_cast<Index>(hash_ >> 1);
  std::array votes{Index{is_willing}, Index{may_work_in_place_}, hash, -hash};
  processes_->reduce(votes, MPI_MIN);
  may_work_in_place_ = votes[1] != 0;
  return votes[0] != 0 && votes[2] == -votes[3] ? std::nullopt : std::optional(refusal);
}

// The nearest to the ideal of the tiles with which it can stay where it is.
std::optional<Index> Judge::tile_in_place(const Window& main, Index ideal) {
  const auto share_of = [&](double share) {
    return static_cast<Index>(share * static_cast<double>(ideal));
  };
  for (Index distance = 0; ideal + distance <= share_of(most_share_in_place); ++distance) {
    for (const Index tile : {ideal + distance, ideal - distance}) {
      if (tile > share_of(least_share_in_place) && main.spec_with(tile)) return tile;
    }
  }
  return std::nullopt;
}

// Beside a whole copy there is less room for panels, which grow with the tile. These keep the peak
// within 2.1 times ScaLAPACK's in furl-bench's drop-in. Cholesky copies only a triangle.
Index Judge::order_for_copy(la::Family family, Index order) {
  if (family == la::Family::qr) return order / 3;
  return family == la::Family::lu ? order / 2 : order;
}

// An Error is thrown on all processes. Anything else may have left the others waiting.
Outcome Judge::attempt(const std::function<void()>& work) noexcept {
  const auto abort = [&](const char* reason) {
    fmt::print(stderr, "furl: error in {}: {}\n", entry_.name, reason);
    MPI_Abort(processes_->comm(), 1);
  };
  try {
    work();
    return Outcome::served;
  } catch (const Error& error) {
    if (may_have_written_) abort(error.what());
    if (processes_->rank() == 0) drop_in::warn_of_fallback(entry_.name, error.what());
  } catch (const std::exception& error) {
    abort(error.what());
  }
  return Outcome::forwarded;
}

}  // namespace furl::scalapack
