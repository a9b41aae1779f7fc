#include "tuning/in_use.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <filesystem>
#include <set>
#include <vector>

#include <furl/error.hpp>
#include <furl/la/tuning.hpp>

#include "kernels/packed/choice.hpp"
#include "tuning/location.hpp"

namespace furl::la::tuning {
namespace {

void for_each_precision(const auto& visit) {
  visit(float{});
  visit(double{});
  visit(std::complex<float>{});
  visit(std::complex<double>{});
}

template <Scalar T>
std::optional<std::string> full_name(const std::string& name) {
  if (name == vendor_kernels) return name;
  if (const auto* const variant = packed::find_variant<T>(name)) return variant->name;
  return std::nullopt;
}

[[noreturn]] void refuse_kernels(const std::string& name) {
  std::set<std::string> names{std::string(vendor_kernels)};
  for_each_precision([&]<Scalar T>(T /*zero*/) {
    for (const auto& variant : packed::variants<T>()) names.insert(variant.name);
  });
  throw Error(fmt::format(
      "FURL_KERNELS must be one of this processor's, whole or up to a dash, not '{}': {}", name,
      fmt::join(names, ", ")));
}

// A whole name holds the rows of a band, so it may suit only some precisions.
void force_kernels(const std::string& name, Profile& profile) {
  bool is_known = false;
  for_each_precision([&]<Scalar T>(T /*zero*/) {
    const auto found = full_name<T>(name);
    if (!found) return;
    is_known = true;
    KernelChoice& kernels = profile.precisions[precision_index<T>].kernels;
    if (kernels.name != found) kernels = {.name = found};
  });
  if (!is_known) refuse_kernels(name);
}

// Their blocks go with them.
void drop_missing_kernels(InUse& state) {
  std::set<std::string> missing;
  for_each_precision([&]<Scalar T>(T /*zero*/) {
    KernelChoice& kernels = state.profile.precisions[precision_index<T>].kernels;
    if (!kernels.name || full_name<T>(*kernels.name)) return;
    missing.insert(*kernels.name);
    kernels = {};
  });
  if (missing.empty()) return;
  fmt::print(stderr,
             "furl: warning: the profile {} names kernels that this processor or release lacks "
             "({}), so the defaults are used until `furl-la tune` has run again\n",
             *state.path, fmt::join(missing, ", "));
}

InUse load() {
  InUse state;
  const auto location = profile_location();
  // A home that cannot be searched holds no profile.
  if (std::error_code ignored;
      location && (location->is_named || std::filesystem::exists(location->path, ignored))) {
    state = {read_profile(location->path), location->path};
  }
  if (const auto name = variable("FURL_KERNELS")) force_kernels(*name, state.profile);
  drop_missing_kernels(state);
  return state;
}

InUse& state_or(InUse (*first)()) {
  // Never destroyed, since a Context with static storage may outlive it.
  static auto* const state = new InUse(first());
  return *state;
}

}  // namespace

const InUse& in_use() { return state_or(load); }

void use(const Profile& profile) {
  state_or([] { return InUse{}; }) = {profile};
  for_each_precision([&]<Scalar T>(T /*zero*/) {
    packed::choose(packed::kernels_for<T>(profile.of<T>().kernels));
  });
}

}  // namespace furl::la::tuning

namespace furl::la {

Settings tuned(Settings settings) try {
  const tuning::Profile& profile = tuning::in_use().profile;
  if (!settings.inner_tile && !tuning::variable("FURL_INNER_TILE")) {
    settings.inner_tile = profile.inner_tile;
  }
  if (!settings.gpu_streams && !tuning::variable("FURL_GPU_STREAMS") && profile.gpu_streams) {
    settings.gpu_streams = static_cast<int>(*profile.gpu_streams);
  }
  return settings;
} catch (const Error&) {
  return settings;
}

}  // namespace furl::la
