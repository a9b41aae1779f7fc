// Names for what a derived graph adds to the function's own.
#pragma once

#include <string>

#include "analysis/c_text.hpp"
#include "clang/nest.hpp"

namespace furl::compiler::loops {

class FreshNames {
 public:
  /// Avoids the function's parameters.
  explicit FreshNames(const Nest& nest) {
    for (const Nest::Parameter& parameter : nest.parameters) avoid(parameter.name);
  }

  /// For a name that the whole graph sees.
  FreshNames(const Nest& nest, const Program& program) : FreshNames(nest) {
    avoid(program.prologue->text);
    for (const Nest::Call& call : nest.calls) avoid(call);
    for (const TaskClass& task_class : program.classes) {
      avoid(task_class.name.text);
      for (const Flow& flow : task_class.flows) avoid(flow.name.text);
    }
  }

  /// Avoids each word of `cpp`.
  void avoid(const std::string& cpp) { taken_ += only_code(cpp) + "\n"; }

  /// Avoids whatever the body for `call` mentions.
  void avoid(const Nest::Call& call) {
    avoid(call.callee);
    for (const Nest::Level& level : call.levels) avoid(level.variable);
    for (const Nest::Argument& argument : call.arguments) avoid(argument.cpp + " " + argument.type);
    for (const Nest::Declaration& declaration : call.in_sight) avoid(declaration.cpp);
  }

  /// `wanted`, if need be with a number. `fallback` is for a word that JDF cannot spell.
  std::string take(std::string wanted, const std::string& fallback = "name") {
    if (wanted.empty() || !is_free_in_jdf(wanted + "2")) wanted = fallback;
    std::string name = wanted;
    for (int number = 2; !is_free_in_jdf(name) || !places_of(taken_, name).empty(); ++number) {
      name = wanted + (wanted.find_last_of("0123456789") == wanted.size() - 1 ? "_" : "") +
             std::to_string(number);
    }
    avoid(name);
    return name;
  }

 private:
  std::string taken_;
};

}  // namespace furl::compiler::loops
