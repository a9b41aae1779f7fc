// The one exception type that Furl throws.
#pragma once

#include <stdexcept>

namespace furl {

/// Misuse, a wrong graph, a failure of MPI, or an exception that left a task body. In the last
/// case the original is nested inside it (std::rethrow_if_nested) on the rank that ran the body.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace furl
