// What a derived graph asks of its arguments.
#pragma once

#include "loops/statements.hpp"

namespace furl::compiler::loops {

/// Comparisons without which the sequential program would name a tile that does not exist, or an
/// unsigned size would not fit an index. Throws Nest::Refusal for a tile that can never exist.
std::vector<Assumption> assumptions_of(const Nest& nest, const std::vector<Statement>& statements,
                                       NestModel& model);

}  // namespace furl::compiler::loops
