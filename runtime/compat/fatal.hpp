// C cannot take an exception, and PaRSEC's programs seldom look at a status: errors end the
// program.
#pragma once

#include <parsec.h>

#include "core/failure.hpp"

namespace furl::compat {

/// Runs `action` on behalf of a C caller.
template <typename F>
int or_exit(const F& action) noexcept {
  try {
    action();
    return PARSEC_SUCCESS;
  } catch (...) {
    parsec_fatal("%s", core::current_exception_text().c_str());
  }
}

}  // namespace furl::compat
