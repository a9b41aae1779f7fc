// What furlc and its reader, the program that holds Clang, say to each other. furlc sends one
// translation unit, laid out with the names below, and the reader answers with its findings.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "syntax/ast.hpp"

namespace furl::compiler {

namespace unit_names {
/// The type of whatever a missing header would declare.
inline constexpr const char* unknown_type = "furl_unknown";
/// A namespace that is searched for each undeclared name.
inline constexpr const char* library = "furl_library";
/// The namespace of the template parameters.
inline constexpr const char* parameters = "furl_parameters";
/// The namespace of the globals, formulas and bodies.
inline constexpr const char* graph = "furl_graph";
/// With a number, a function whose parameters are the locals and indices in sight.
inline constexpr const char* formula = "furl_formula_";
/// With a number, a function whose `void*` parameters are the flows that it must not write.
inline constexpr const char* body = "furl_body_";
}  // namespace unit_names

struct Findings {
  struct Write {
    std::size_t body = 0;
    std::string flow;
    std::size_t begin = 0;  ///< An offset into the unit.
    std::size_t end = 0;
  };

  /// Names are as C++ spells them, and an index counts as a local. A `string` without text stands
  /// for the whole formula.
  std::map<std::size_t, Expr> formulas;
  /// The names in each body, once its macros are expanded.
  std::map<std::size_t, std::set<std::string>> mentions;
  std::vector<Write> writes;
  /// What the formulas use without a declaration.
  std::set<std::string> guessed_extremes;
  std::set<std::string> guessed_members;
  std::set<std::string> undeclared;
};

void write_formula(std::ostream& out, const Expr& expr);
Expr read_formula(std::istream& in);

std::string encode(const Findings& findings);

/// Nothing if `text` was cut short.
std::optional<Findings> decode(const std::string& text);

}  // namespace furl::compiler
