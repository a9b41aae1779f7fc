#include "routines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

#include "options.hpp"

namespace furl::la::tool {
namespace {

bool find(std::string_view name, Options& options) {
  // LAPACK calls a real unitary matrix orthogonal.
  const std::string ours = name.starts_with("or") ? "un" + std::string(name.substr(2)) : "";
  for (const Chapter& chapter : chapters()) {
    for (const Routine& routine : chapter.routines) {
      if (routine.name != name && routine.name != ours) continue;
      options.routine = &routine;
      options.family = chapter.family;
      options.name = name;
      return true;
    }
  }
  return false;
}

// As LAPACK names them: dsgesv, zcposv.
bool find_mixed(const std::string& name, Options& options) {
  if (!name.starts_with("ds") && !name.starts_with("zc")) return false;
  return find(name.substr(2) + "_mixed", options);
}

}  // namespace

std::span<const Chapter> chapters() {
  static const std::array table{
      Chapter{Family::blas, "BLAS 3", blas_routines()},
      Chapter{Family::auxiliary, "Norms, copies and sums", auxiliary_routines()},
      Chapter{Family::cholesky, "Cholesky", cholesky_routines()},
      Chapter{Family::lu, "LU", lu_routines()},
      Chapter{Family::qr, "QR and least squares", qr_routines()},
      Chapter{Family::mixed, "Mixed precision", mixed_routines()},
  };
  return table;
}

void choose_routine(std::string_view word, Options& options) {
  std::string name(word);
  for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  if (find(name, options)) return;
  if (name.find_first_of("sdcz") != 0 ||
      !(find(name.substr(1), options) || find_mixed(name, options))) {
    throw UsageError(fmt::format("there is no routine '{}'", word));
  }
  options.precision = name[0];
}

}  // namespace furl::la::tool
