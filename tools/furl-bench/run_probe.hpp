// `furl-bench probe NAME ...`, by which the suites start each measurement.
#pragma once

#include "command_line.hpp"

namespace furl::bench {

Figures run_probe(Words words);

}  // namespace furl::bench
