#include "tune/candidates.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kernels/packed/choice.hpp"
#include "matrix.hpp"
#include "tuning/rules.hpp"

namespace furl::la::tool {
namespace {

using tuning::Profile;

// The runtime's, which it does not publish. Here they only label the holder.
constexpr Index usual_inner_tile = 512;
constexpr Index usual_streams = 4;

auto& choices_of(auto& profile, char precision) {
  return profile.precisions[tuning::precision_letters.find(precision)];
}

// `set(profile, value)` makes a challenger, and `label(profile)` says what it comes to.
template <typename Value>
Candidates varied(const Profile& best, const std::vector<Value>& values, const auto& set,
                  const auto& label) {
  Candidates all{{label(best), best}};
  for (const Value& value : values) {
    Profile profile = best;
    set(profile, value);
    const std::string name = label(profile);
    if (std::ranges::count(all, name, &Candidate::label) == 0) all.push_back({name, profile});
  }
  return all;
}

auto& tile_of(auto& profile, const Factorisation& work, bool on_gpus) {
  if (on_gpus) return profile.gpu_tile;
  auto& choices = choices_of(profile, work.precision);
  if (work.family == Family::cholesky) return choices.cholesky_tile;
  return work.family == Family::lu ? choices.lu_tile : choices.qr_tile;
}

}  // namespace

bool changes(const Profile& profile, const Factorisation& work, bool on_gpus) {
  const tuning::PrecisionChoices& choices = choices_of(profile, work.precision);
  if (choices.kernels.name || profile.inner_tile || tile_of(profile, work, on_gpus).scale) {
    return true;
  }
  if (on_gpus) return profile.gpu_streams.has_value();
  if (work.family == Family::qr) return choices.qr_block.scale.has_value();
  return (work.family == Family::lu ? profile.lu_lookahead : profile.cholesky_lookahead)
      .has_value();
}

Candidates kernel_candidates(const Profile& best, char precision) {
  return with_precision(precision, [&]<Scalar T>(T /*zero*/) {
    const std::string vendor(tuning::vendor_kernels);
    const auto usual = packed::kernels_for<T>({});
    std::vector<std::string> names{vendor};
    for (const auto& variant : packed::variants<T>()) names.push_back(variant.name);
    return varied(
        best, names,
        [&](Profile& profile, const std::string& name) {
          choices_of(profile, precision).kernels = {name};
        },
        [&](const Profile& profile) {
          return profile.of<T>().kernels.name.value_or(usual ? (*usual)->name : vendor);
        });
  });
}

Candidates block_candidates(const Profile& best, char precision) {
  return with_precision(precision, [&]<Scalar T>(T /*zero*/) -> Candidates {
    const auto usual = packed::kernels_for<T>(best.of<T>().kernels);
    if (!usual) return {{"the vendor's", best}};
    const Index depth = usual->most_depth;
    const Index bytes = usual->block_bytes;
    using Blocks = std::pair<Index, Index>;
    return varied<Blocks>(
        best,
        {{depth / 2, bytes},
         {depth / 4, bytes},
         {depth, bytes / 2},
         {depth, bytes * 3 / 2},
         {depth / 2, bytes / 2}},
        [&](Profile& profile, Blocks blocks) {
          choices_of(profile, precision).kernels = {(*usual)->name, blocks.first, blocks.second};
        },
        [&](const Profile& profile) {
          const tuning::KernelChoice& kernels = profile.of<T>().kernels;
          return fmt::format("depth {}, {} KiB", kernels.most_depth.value_or(depth),
                             kernels.block_bytes.value_or(bytes) >> 10);
        });
  });
}

bool passes_self_test(const Profile& profile, char precision) {
  return with_precision(precision, [&]<Scalar T>(T /*zero*/) {
    const tuning::KernelChoice& wanted = profile.of<T>().kernels;
    const auto found = packed::kernels_for<T>(wanted);
    return !wanted.name || *wanted.name == (found ? (*found)->name : tuning::vendor_kernels);
  });
}

Candidates tile_candidates(const Profile& best, const Factorisation& work, Bench& bench,
                           bool on_gpus) {
  const Index usual = work.tile(bench.under(best, on_gpus));
  return varied<double>(
      best, on_gpus ? std::vector{0.5, 1.5, 2.0} : std::vector{0.8, 1.25, 0.65, 1.5},
      [&](Profile& profile, double scale) {
        tile_of(profile, work, on_gpus) = {scale, usual};
      },
      [&](const Profile& profile) {
        return std::to_string(work.tile(bench.under(profile, on_gpus)));
      });
}

Candidates qr_block_candidates(const Profile& best, const Factorisation& work, Bench& bench) {
  const Index tile = work.tile(bench.under(best));
  return varied<double>(
      best, {0.5, 0.67, 1.5, 2},
      [&](Profile& profile, double scale) {
        choices_of(profile, work.precision).qr_block = {scale, tile};
      },
      [&](const Profile& profile) {
        Context& context = bench.under(profile);
        return std::to_string(std::min(work.qr_inner_block(context), work.tile(context)));
      });
}

Candidates lookahead_candidates(const Profile& best, Family family, Bench& bench) {
  const bool is_lu = family == Family::lu;
  return varied<Index>(
      best, {1, 2, 3, 4},
      [&](Profile& profile, Index panels) {
        (is_lu ? profile.lu_lookahead : profile.cholesky_lookahead) = panels;
      },
      [&](const Profile& profile) {
        const auto rule = is_lu ? tuning::lu_lookahead : tuning::cholesky_lookahead;
        return std::to_string(rule(bench.under(profile)));
      });
}

Candidates inner_tile_candidates(const Profile& best, Index tile) {
  std::vector<Index> sizes;
  // Any size from the tile up splits nothing.
  if (tile > usual_inner_tile) sizes.push_back(tile);
  for (const Index size : {128, 192, 256, 384, 768, 1024}) {
    if (size < tile && 8 * size >= tile) sizes.push_back(size);
  }
  return varied(
      best, sizes, [](Profile& profile, Index size) { profile.inner_tile = size; },
      [](const Profile& profile) {
        return std::to_string(profile.inner_tile.value_or(usual_inner_tile));
      });
}

Candidates stream_candidates(const Profile& best) {
  return varied<Index>(
      best, {1, 2, 4, 8}, [](Profile& profile, Index count) { profile.gpu_streams = count; },
      [](const Profile& profile) {
        return std::to_string(profile.gpu_streams.value_or(usual_streams));
      });
}

}  // namespace furl::la::tool
