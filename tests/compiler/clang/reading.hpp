// Runs read_cpp on a .jdf that a test holds in a string, as if the file stood in this folder.
#pragma once

#include <string>
#include <vector>

#include "syntax/ast.hpp"
#include "syntax/diagnostics.hpp"

namespace furl::compiler::test {

struct Reading {
  Program program;
  std::vector<Diagnostic> warnings;  ///< Only read_cpp's.
  std::string remarks;               ///< One a line.
};

Reading read(const std::string& jdf, const std::vector<std::string>& flags = {});

std::string prologue(const std::string& code);

/// A class in which each piece of inline C defines a local, after the parameters `k` and `j`.
std::string class_with(const std::vector<std::string>& inline_c);

/// What became of the piece with that number in class_with().
const Expr& lifted_local(const Reading& reading, std::size_t number);

/// In full parentheses. C++ that is constant stands in braces, and other C++ in square brackets.
std::string shown(const Expr& formula);

}  // namespace furl::compiler::test
