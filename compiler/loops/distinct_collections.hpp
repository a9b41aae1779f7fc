// Makes a derived graph refuse one collection as two of its arguments.
#pragma once

#include "loops/statements.hpp"

namespace furl::compiler::loops {

/// Adds a hidden global whose initialiser throws, if two parameters could be one collection and a
/// call writes it. The dataflow takes their tiles to be different ones.
void require_distinct_collections(const Nest& nest, const std::vector<Statement>& statements,
                                  Program& program);

}  // namespace furl::compiler::loops
