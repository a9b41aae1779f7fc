// Splits C++ into tokens without preprocessing it, for what must also hold of code that is left out
// by #if or that Clang cannot parse.
#pragma once

#include <string_view>

#include "syntax/spelling.hpp"

namespace furl::compiler {

/// Views into `code`, without its comments.
Words cpp_tokens(std::string_view code);

/// Whether every bracket is closed by one of its kind.
bool is_balanced(const Words& tokens);

}  // namespace furl::compiler
