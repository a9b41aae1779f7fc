// Builds C++ text: indentation, our own names, and #line.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <vector>

#include "emit/names.hpp"
#include "syntax/ast.hpp"

namespace furl::compiler {

/// Patterns are fmt's, and `$word` in one stands for our own name for `word`. Arguments are left as
/// they are, so the user's text stays text.
class CodeWriter {
 public:
  CodeWriter(Names& names, const std::string& source_path, int depth = 0);

  template <typename... Arguments>
  std::string format(std::string_view pattern, const Arguments&... arguments) {
    return fmt::format(fmt::runtime(with_names(pattern)), arguments...);
  }

  template <typename... Arguments>
  void line(std::string_view pattern, const Arguments&... arguments) {
    add(format(pattern, arguments...));
  }

  /// A line that ends in an opening brace.
  template <typename... Arguments>
  void open(std::string_view pattern, const Arguments&... arguments) {
    add(format(pattern, arguments...) + " {");
    ++depth_;
  }

  void open_block();
  void close(std::string_view after = "");
  void otherwise();
  [[nodiscard]] int depth() const { return depth_; }
  void close_to(int depth);
  void blank() { lines_.emplace_back(); }
  void comment(std::string_view text);

  /// The C++ compiler blames the next line on that line of the .jdf.
  void blame(const Location& location);
  void stop_blaming();
  /// The user's code, at its own line and column.
  void user_code(const std::string& text, const Location& location);

  /// An #endif. If the block was skipped then so were its #line directives, so one follows.
  void end_conditional();

  void append(const CodeWriter& other);
  [[nodiscard]] std::string text(const std::string& own_path) const;

 private:
  std::string with_names(std::string_view pattern);
  void add(const std::string& text);
  void add_lines(const std::string& text);

  Names& names_;
  std::string source_literal_;
  int depth_;
  std::vector<std::string> lines_;
  std::vector<std::size_t> returns_;  ///< The lines that give the blame back to the generated file.
};

std::string string_literal(std::string_view text);
std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");

}  // namespace furl::compiler
