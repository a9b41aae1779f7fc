#include "routines.hpp"

#include <array>

#include "cholesky_drivers.hpp"

namespace furl::la::tool {

std::span<const Routine> routines() {
  static constexpr std::array table{
      Routine{"potrf", "Cholesky factorisation of a positive definite matrix", false, run_potrf},
      Routine{"potrs", "Solve with the Cholesky factor, which is computed untimed", true,
              run_potrs},
      Routine{"posv", "Factor a positive definite matrix and solve", true, run_posv},
  };
  return table;
}

}  // namespace furl::la::tool
