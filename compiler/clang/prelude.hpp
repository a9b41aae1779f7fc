// What Clang reads in place of the system's headers and Furl's, which would take it seconds.
#pragma once

#include <set>
#include <string>

namespace furl::compiler {

/// The type that stands in for all unknown ones gets `members`, themselves of unknown type but for
/// `integer_members` and the sizes of a tiled matrix.
std::string prelude(std::set<std::string> members, std::set<std::string> integer_members);

}  // namespace furl::compiler
