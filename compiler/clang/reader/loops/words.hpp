// The names in the C++ that a graph takes from its loops. The text tells them better than the tree
// does: it has those inside types and template arguments, and none that a macro or a formula hid.
#pragma once

#include <cctype>
#include <set>

#include "analysis/c_text.hpp"
#include "clang/nest.hpp"

namespace furl::compiler::reader {

struct UsedWords {
  std::set<std::string> all;
  std::set<std::string> unqualified;  ///< Those that no `.`, `->` or `::` comes before.

  /// The words in `own` are not looked up outside the function, and so not `unqualified`.
  void add(const std::string& cpp, const std::set<std::string>& own = {}) {
    const std::string code = only_code(cpp);
    const auto is_letter = [](unsigned char c) { return std::isalnum(c) || c == '_' || c > 127; };
    for (auto at = code.begin(); (at = std::find_if(at, code.end(), is_letter)) != code.end();) {
      const std::string_view before(code.begin(), at);
      const std::string word(at, std::find_if_not(at, code.end(), is_letter));
      at += std::ssize(word);
      all.insert(word);
      if (before.ends_with('.') || before.ends_with("->") || before.ends_with("::")) continue;
      if (!own.contains(word)) unqualified.insert(word);
    }
  }
};

inline UsedWords words_of(const Nest& nest) {
  UsedWords words;
  std::set<std::string> parameters;
  for (const Nest::Parameter& parameter : nest.parameters) {
    words.add(parameter.type);
    parameters.insert(parameter.name);
  }
  for (const Nest::Call& call : nest.calls) {
    std::set<std::string> own = parameters;
    for (const Nest::Level& level : call.levels) own.insert(level.variable);
    for (const Nest::Declaration& declaration : call.in_sight) {
      own.insert(declaration.name);
      words.add(declaration.cpp, own);
    }
    words.add(call.callee, own);
    for (const Nest::Argument& argument : call.arguments) {
      words.add(argument.cpp + " " + argument.type, own);
    }
  }
  return words;
}

}  // namespace furl::compiler::reader
