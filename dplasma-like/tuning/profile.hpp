// What `furl-la tune` has found to beat the defaults, and its form in a file. An empty field leaves
// the choice to the library, so an old profile gains from a later release's better defaults.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include <furl/scalar.hpp>
#include <furl/tile.hpp>

namespace furl::la::tuning {

/// The name of the kernels that are not Furl's own.
inline constexpr std::string_view vendor_kernels = "vendor";

/// The letters of the precisions, in the order of Profile::precisions.
inline constexpr std::string_view precision_letters = "sdcz";

template <Scalar T>
inline constexpr std::size_t precision_index =
    (std::same_as<T, Real<T>> ? 0 : 2) + (std::same_as<Real<T>, float> ? 0 : 1);

/// See packed::Kernels.
struct KernelChoice {
  std::optional<std::string> name{};
  std::optional<Index> most_depth{};
  std::optional<Index> block_bytes{};

  bool operator==(const KernelChoice&) const = default;
};

/// A factor on what a rule gives, so that it serves orders other than the one measured.
struct Correction {
  std::optional<double> scale{};
  /// The tile at which it was measured. It fades for larger ones, since the search cannot afford
  /// large matrices, and the rules were fitted to them.
  std::optional<Index> up_to{};

  [[nodiscard]] double for_tile(double tile) const;

  bool operator==(const Correction&) const = default;
};

struct PrecisionChoices {
  KernelChoice kernels{};
  Correction cholesky_tile{};
  Correction lu_tile{};
  Correction qr_tile{};
  Correction qr_block{};

  bool operator==(const PrecisionChoices&) const = default;
};

struct Profile {
  std::optional<std::string> processor{};  ///< Only for whoever reads the file.
  std::array<PrecisionChoices, precision_letters.size()> precisions{};
  std::optional<Index> cholesky_lookahead{};
  std::optional<Index> lu_lookahead{};
  std::optional<Index> inner_tile{};
  Correction gpu_tile{};
  std::optional<Index> gpu_streams{};

  template <Scalar T>
  [[nodiscard]] const PrecisionChoices& of() const {
    return precisions[precision_index<T>];
  }

  bool operator==(const Profile&) const = default;
};

/// These throw an Error that names the file and what is wrong with it.
Profile parse_profile(std::string_view text, const std::string& path);
Profile read_profile(const std::string& path);

/// The contents of a file.
std::string as_json(const Profile& profile);

}  // namespace furl::la::tuning
