// The text of a .jdf file.
#pragma once

#include <string>

#include "syntax/ast.hpp"

namespace furl::compiler {

/// How a program calls a graph: by Furl's C++ or by PaRSEC's C.
enum class Interface { unknown, furl, parsec };

struct Source {
  std::string path;
  std::string text;
  Interface caller = Interface::unknown;  ///< What the command line and the other inputs show.
};

/// Strips a byte-order mark and turns line ends into LF, so that later passes see one kind of text.
Source make_source(std::string path, std::string text);

/// Throws std::runtime_error, naming the file and the cause, if it cannot be read as text.
Source read_source(const std::string& path);

std::string text_at(const Source& source, const Location& location);

}  // namespace furl::compiler
