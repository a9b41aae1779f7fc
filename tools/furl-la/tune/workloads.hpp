// What `furl-la tune` times: the library's own work, under the profile that is in use.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include <furl/la/tuning.hpp>

#include "tuning/profile.hpp"

namespace furl::la::tool {

/// Gives the library a profile, and a context with that profile's settings.
class Bench {
 public:
  explicit Bench(Settings settings) : settings_(std::move(settings)) {}

  /// The context is replaced if its settings must change, so no matrix may be left of it then.
  Context& under(const tuning::Profile& profile, bool with_gpus = false);

 private:
  Settings settings_;
  std::optional<tuning::Profile> profile_;
  bool with_gpus_ = false;
  std::optional<Context> context_;
};

/// A trailing update of `tiles` x `tiles` tiles, on matrices that it keeps.
struct Update {
  Update(Context& context, char precision, Index tile, Index tiles);

  double flops;
  std::function<double()> seconds;
};

/// Whether a ragged update comes out as it does with the vendor's BLAS.
bool updates_correctly(Bench& bench, const tuning::Profile& profile, char precision, Index tile);

/// potrf, getrf or geqrf of a random matrix.
struct Factorisation {
  char precision;
  Family family;
  Index order;

  [[nodiscard]] std::string_view routine() const;
  [[nodiscard]] double flops() const;
  [[nodiscard]] Index tile(Context& context) const;
  [[nodiscard]] Index qr_inner_block(Context& context) const;
  /// Without making the matrix.
  [[nodiscard]] double seconds(Context& context) const;
};

}  // namespace furl::la::tool
