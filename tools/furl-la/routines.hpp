// The routines that furl-la can run. Adding one takes a driver and a row in its family's file.
#pragma once

#include <span>
#include <string_view>

#include <furl/la/tuning.hpp>

namespace furl::la::tool {

class Job;
struct Result;

struct Routine {
  std::string_view name;
  std::string_view summary;
  /// Those that it honours of the flags that not every routine does, with spaces between them.
  std::string_view flags;
  /// Makes the operands and times one call. Collective. A failure is thrown, on every rank.
  Result (*run)(Job& job);
};

struct Chapter {
  Family family;
  std::string_view title;
  std::span<const Routine> routines;
};

std::span<const Chapter> chapters();

std::span<const Routine> blas_routines();
std::span<const Routine> auxiliary_routines();
std::span<const Routine> cholesky_routines();
std::span<const Routine> lu_routines();
std::span<const Routine> qr_routines();
std::span<const Routine> mixed_routines();

struct Options;

/// Sets the routine, its family and its name, and the precision if `word` gives one, as dgesv does.
/// Throws UsageError.
void choose_routine(std::string_view word, Options& options);

}  // namespace furl::la::tool
