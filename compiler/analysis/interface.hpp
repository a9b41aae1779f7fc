// Whether a file is written for Furl's C++ interface or for PaRSEC's C one, and the parts of the
// language that only the second has.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "syntax/ast.hpp"
#include "syntax/source.hpp"
#include "syntax/spelling.hpp"

namespace furl::compiler {

/// Program::is_c and Program::ending. It needs nothing else to be resolved.
void resolve_interface(Program& program, const Source& source);

/// What the text of any source shows of the interface by which it calls the graph in `jdf_name`.
Interface interface_of_caller(std::string_view text, const std::string& jdf_name);

/// Whether a file for PaRSEC's interface is one of the few that are compiled as C++.
bool has_cpp_code(const Program& program);

/// Whether a body, whose type is resolved, is one that only PaRSEC could run.
bool is_for_parsec_devices(const Body& body, const Program& program);

/// The properties of a class whose functions could only be written with PaRSEC's insides.
Words hooks_with_internals();

/// `type`, `layout`, `count` and `displ`, and the same with `_remote` and `_data`.
bool is_of_shape(std::string_view property);
bool has_shapes(const Dependency& dependency);
/// Whether the property would do anything to one of Furl's tiles, which travel whole.
bool reshapes(const Property& property, const Dependency& dependency);

/// Whether the data may be copied even within a rank, or only a part of it be touched.
bool may_convert(const Dependency& dependency);

/// The types that dependencies name, DEFAULT first. Each has a slot in the taskpool.
std::vector<std::string> slot_names(const Program& program);

}  // namespace furl::compiler
