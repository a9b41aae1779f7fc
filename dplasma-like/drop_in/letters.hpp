// The letters by which Fortran and C name an option, in either case. Any other gives nothing.
#pragma once

#include <cctype>
#include <optional>
#include <string_view>

#include <furl/la/types.hpp>

namespace furl::drop_in {

/// `letters` are in the order of the enumeration.
template <typename Option>
std::optional<Option> option_named(char letter, std::string_view letters) {
  const std::size_t place =
      letters.find(static_cast<char>(std::toupper(static_cast<unsigned char>(letter))));
  return place == std::string_view::npos ? std::nullopt : std::optional(static_cast<Option>(place));
}

inline std::optional<la::Uplo> uplo_named(char letter) {
  return option_named<la::Uplo>(letter, "LU");
}
inline std::optional<la::Op> op_named(char letter) { return option_named<la::Op>(letter, "NTC"); }
inline std::optional<la::Side> side_named(char letter) {
  return option_named<la::Side>(letter, "LR");
}
inline std::optional<la::Diag> diag_named(char letter) {
  return option_named<la::Diag>(letter, "NU");
}

}  // namespace furl::drop_in
