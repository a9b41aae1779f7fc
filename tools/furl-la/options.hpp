// The command line of furl-la.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>

#include <furl/la/types.hpp>
#include <furl/matrix_spec.hpp>
#include <furl/settings.hpp>

namespace furl::la::tool {

struct Routine;

/// The command line is wrong: exit status 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What the user asked for. A field is empty where its default depends on the files or the ranks.
struct Options {
  bool help = false;
  const Routine* routine = nullptr;  ///< Null only with `help`.

  std::optional<Index> rows;
  std::optional<Index> columns;
  std::optional<Index> right_hand_sides;
  std::optional<char> precision;
  std::optional<Uplo> uplo;
  std::uint64_t seed = 1;

  std::optional<std::string> input;
  std::optional<std::string> rhs;
  std::optional<std::string> output;

  std::optional<Index> tile_rows;
  std::optional<Index> tile_columns;
  Grid grid;
  Settings settings;

  Index runs = 1;
  bool check = false;
  bool json = false;
};

/// Throws UsageError.
Options parse_options(int argc, const char* const* argv);

std::string help_text();

}  // namespace furl::la::tool
