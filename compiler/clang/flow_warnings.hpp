// Warns of bodies that write to a READ flow, or that never use a flow.
#pragma once

#include <vector>

#include "clang/findings.hpp"
#include "clang/unit.hpp"
#include "syntax/diagnostics.hpp"

namespace furl::compiler {

/// The bodies whose text alone does not rule a warning out.
std::vector<ClassBody> bodies_to_read(const Program& program);

/// `findings` are those of `unit`, which holds `bodies`.
void warn_of_flows(const Program& program, const std::vector<ClassBody>& bodies, const Unit& unit,
                   const Findings& findings, Diagnostics& diagnostics);

}  // namespace furl::compiler
