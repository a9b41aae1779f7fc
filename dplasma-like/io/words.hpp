// The words and numbers on one line of a text file.
#pragma once

#include <string>
#include <string_view>

#include "io/line_reader.hpp"

namespace furl::la::io {

enum class Precision { single, full };

/// Takes a line apart from the left. What is missing or malformed is refused with the line's
/// number; `what` names it, as in "the row".
class Words {
 public:
  Words(const LineReader& source, std::string_view line);

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] bool at_comment() const { return rest_.starts_with('%'); }

  std::string_view word(std::string_view what);
  Index count(std::string_view what);
  /// A number as C or Fortran prints it, rounded once to `precision`.
  double real(std::string_view what, Precision precision);
  /// Allows only a comment after `what`.
  void finish(std::string_view what) const;

 private:
  void skip_blanks();

  const LineReader* source_;
  std::string_view rest_;
};

/// In quotes, short, and with bytes that are not printable ASCII written out.
std::string quoted(std::string_view text);

}  // namespace furl::la::io
