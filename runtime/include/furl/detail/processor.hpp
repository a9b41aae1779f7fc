// Tells machines apart, for the files that hold what was measured on one.
#pragma once

#include <string>

namespace furl::detail {

/// "AMD EPYC, model 25 17, 2 threads"
std::string processor_name();
/// The same in small letters, digits and dashes.
std::string processor_file_name();

}  // namespace furl::detail
