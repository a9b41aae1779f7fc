// What the compiler has to say about a .jdf file.
#pragma once

#include <string>
#include <vector>

#include "syntax/ast.hpp"
#include "syntax/source.hpp"

namespace furl::compiler {

enum class Severity { note, warning, error };

struct Diagnostic {
  Severity severity = Severity::error;
  Location location;  ///< Line 0 stands for the whole file.
  std::string message;
};

class Diagnostics {
 public:
  /// Borrows `source`.
  explicit Diagnostics(const Source& source) : source_(&source) {}
  explicit Diagnostics(Source&&) = delete;

  void error(Location location, std::string message);
  void warning(Location location, std::string message);
  /// A note is printed after the error or warning that was reported last, if there is one.
  void note(Location location, std::string message);

  [[nodiscard]] bool has_errors() const { return has_errors_; }

  /// In the order in which they were reported.
  [[nodiscard]] const std::vector<Diagnostic>& entries() const { return entries_; }

  /// Each as `file:line:column: error: message`, the source line and a caret, in the order of
  /// the file. After 50 errors, or 50 warnings, the rest of that kind are only counted.
  [[nodiscard]] std::string text() const;

 private:
  const Source* source_;
  std::vector<Diagnostic> entries_;
  bool has_errors_ = false;
};

}  // namespace furl::compiler
