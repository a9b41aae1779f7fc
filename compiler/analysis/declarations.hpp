// Checks that several kinds of declaration share: their names and their properties.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "syntax/ast.hpp"
#include "syntax/diagnostics.hpp"
#include "syntax/spelling.hpp"

namespace furl::compiler {

/// `what` is the kind of thing that `name` names, such as "global".
void report_duplicate(std::string_view what, const Name& name, const Name& first,
                      Diagnostics& diagnostics);

/// C++ lets nothing inside a template take the name of one of its parameters.
void check_not_template_parameter(std::string_view what, const Name& name, const Program& program,
                                  Diagnostics& diagnostics);

/// Warns of a property that is nearly one of `known`. Any other is the user's own.
void warn_of_misspelt(const Properties& properties, const Words& known, Diagnostics& diagnostics);

/// The text of a value that is a string or a plain name.
std::optional<std::string> word_of(const Expr& value);

/// The value of the on/off property `name`, if it is there. Any other value is an error.
std::optional<bool> read_switch(const Properties& properties, std::string_view name,
                                Diagnostics& diagnostics);

/// The C++ type in the property `type`, if it is there and sound.
std::optional<std::string> read_type(const Properties& properties, Diagnostics& diagnostics);

/// Whether `type` is a template parameter that is declared as a furl::Scalar.
bool is_scalar_parameter(const std::string& type, const Program& program);

/// Whether `%option infer_outputs` is on.
bool infers_outputs(const Program& program);

}  // namespace furl::compiler
