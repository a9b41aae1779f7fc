// Seeded random nests, both as the reader would describe them and as C++.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "clang/nest.hpp"

namespace furl::compiler::test {

/// A function of a matrix A, a vector V, a const matrix B, and two ints N and M. For N and M from 0
/// to 7, no index reaches 96. Its kernels are those of nests/mix.hpp.
struct RandomNest {
  Nest nest;
  std::string cpp;
};

RandomNest random_nest(const std::string& name, unsigned seed);

using Values = std::map<std::string, std::int64_t>;

std::int64_t evaluate(const Expr& formula, const Values& values);

/// Visits the calls in the order of the sequential program. `values` has the sizes.
void run_in_order(const Nest& nest, Values values,
                  const std::function<void(const Nest::Call&, const Values&)>& visit);

}  // namespace furl::compiler::test
