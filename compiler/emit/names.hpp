// Names for the generated code that collide with nothing the user wrote.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "syntax/ast.hpp"

namespace furl::compiler {

/// The runs of letters, digits and underscores.
std::vector<std::string> words_of(std::string_view text);

class Names {
 public:
  /// No name of ours will be a word of `source`, so none hides one that a body uses.
  Names(const Program& program, std::string_view source);

  /// A JDF name in C++: itself, or with an underscore added if it is a keyword.
  std::string user(const std::string& name);

  /// What bodies call a thing that Furl gives them, such as `stream`: that, with underscores added
  /// while the file declares the name.
  [[nodiscard]] std::string provided(std::string name) const;

  /// Our name for the thing that `hint` stands for: the same each time.
  std::string own(const std::string& hint) { return own(hint, hint); }
  /// The same for a part of a task class, such as `update_run`.
  std::string part(const std::string& owner, const std::string& what) {
    return own(owner + " " + what, owner + "_" + what);
  }
  /// Another name for the same hint each time, until forget_variables().
  std::string variable(const std::string& hint);
  void forget_variables() { variables_.clear(); }

  /// Those of the names given to user() that a header might have defined as macros.
  [[nodiscard]] const std::set<std::string>& possible_macros() const { return possible_macros_; }

 private:
  std::string own(const std::string& key, std::string wanted);

  std::set<std::string> taken_;
  std::set<std::string> declared_;  ///< The globals, locals and flows.
  std::set<std::string> defined_;   ///< The macros.
  std::string graph_name_;
  std::map<std::string, std::string> own_;
  std::map<std::string, int> variables_;
  std::set<std::string> possible_macros_;
};

}  // namespace furl::compiler
