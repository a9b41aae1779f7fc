// The text of a .jdf file.
#pragma once

#include <string>

#include "syntax/ast.hpp"

namespace furl::compiler {

struct Source {
  std::string path;
  std::string text;
};

/// Strips a byte-order mark and turns line ends into LF, so that later passes see one kind of text.
Source make_source(std::string path, std::string text);

/// Throws std::runtime_error, naming the file and the cause, if it cannot be read as text.
Source read_source(const std::string& path);

std::string text_at(const Source& source, const Location& location);

}  // namespace furl::compiler
