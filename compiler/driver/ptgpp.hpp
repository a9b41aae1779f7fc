// The command line of PaRSEC's compiler, for build systems that call it.
#pragma once

#include "driver/command.hpp"

namespace furl::compiler {

/// Whether the arguments have an option of ptgpp's that furlc's own commands lack.
bool is_for_ptgpp(const Command& arguments);

/// False if furlc or a compiler has reported an error.
bool run_as_ptgpp(const Command& arguments);

}  // namespace furl::compiler
