// Lets a program made by `furlc build` end with a message and status 1, rather than an abort and
// a stack dump, when its main() lets an exception go.
#include <cstdlib>
#include <exception>

#include "core/failure.hpp"

namespace furl::detail {

bool exit_on_uncaught_exceptions() {
  std::set_terminate([] {
    if (!std::current_exception()) std::abort();
    core::exit_with("error: " + core::current_exception_text());
  });
  return true;
}

}  // namespace furl::detail
