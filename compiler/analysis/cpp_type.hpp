// What can be told about a C++ type from its spelling alone. Whatever might be an alias is left
// to the C++ compiler.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "syntax/spelling.hpp"

namespace furl::compiler {

struct CppType {
  enum class Kind { unknown, integer, real, complex, furl_collection, parsec };

  Kind kind = Kind::unknown;  ///< Of `base`.
  std::string base;           ///< Without `const`, `*` and `&`.
  bool is_const = false;
  bool is_reference = false;
  int pointers = 0;

  // Of a furl_collection:
  std::string element;
  int dimensions = 0;  ///< 0 if it is not written as a number.
  Words members;       ///< Those that a formula may use.

  [[nodiscard]] bool is_number() const {
    return kind == Kind::integer || kind == Kind::real || kind == Kind::complex;
  }
};

CppType classify(std::string_view type);

/// True only if no alias could make the two the same.
bool plainly_different(std::string_view a, std::string_view b);

std::string trimmed(std::string_view text);

/// The trimmed parts of `text` between the separators that no bracket encloses.
std::vector<std::string> split_list(std::string_view text, char separator);

bool is_identifier_character(char c);
bool is_identifier(std::string_view text);
bool is_cpp_keyword(std::string_view word);
/// One of the words that make up the built-in types.
bool is_type_keyword(std::string_view word);

}  // namespace furl::compiler
