// The command line of furl-la.
#pragma once

#include <complex>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>

#include <furl/la/auxiliary.hpp>
#include <furl/la/lu.hpp>
#include <furl/la/qr.hpp>
#include <furl/matrix_spec.hpp>
#include <furl/settings.hpp>

#include "../common/usage.hpp"
#include "routines.hpp"

namespace furl::la::tool {

using tools::UsageError;

/// What the user asked for. A field is empty where its default depends on the routine, the files or
/// the ranks.
struct Options {
  bool help = false;
  bool tunes = false;
  double seconds = 100;              ///< That tuning may take.
  const Routine* routine = nullptr;  ///< Null only with `help` or `tunes`.
  Family family = Family::blas;
  std::string name;  ///< The routine's, or the other name under which it was asked for.

  std::optional<Index> m;
  std::optional<Index> n;
  std::optional<Index> k;
  std::optional<char> precision;
  std::uint64_t seed = 1;

  std::optional<Uplo> uplo;
  Side side = Side::left;
  std::optional<Op> op;
  Op op_b = Op::none;
  Diag diag = Diag::non_unit;
  std::optional<std::complex<double>> alpha;
  std::optional<std::complex<double>> beta;
  Norm norm = Norm::frobenius;
  Direction direction = Direction::forward;
  QrOptions qr;
  bool whole_panels = false;

  /// Where lacpy's copy differs from the original.
  std::optional<Index> to_tile;
  std::optional<int> to_grid_rows;
  Layout to_layout = Layout::tile;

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
