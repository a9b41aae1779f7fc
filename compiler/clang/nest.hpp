// A C++ function of loops around calls, as the reader describes it to `furlc from-loops`.
//
// Formulas are affine in the loop variables, and have C++'s value as long as the limits hold. A
// loop variable is a local in them, and a parameter a global. No name hides another, and none is
// reserved in JDF.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "syntax/ast.hpp"

namespace furl::compiler {

struct Nest {
  struct Parameter {
    std::string name;
    std::string type;
    /// Of a matrix or a vector: the members that count its tiles, as ".mt", for each index.
    std::vector<std::string> extents{};
  };

  /// A loop or a condition that encloses something.
  struct Level {
    Expr condition;
    std::string variable{};  ///< Empty for a condition.
    Expr first{};
    std::int64_t step = 0;
    int place = 0;  ///< Loops and calls are numbered in the order of the text.
    Location location{};

    [[nodiscard]] bool is_loop() const { return !variable.empty(); }
  };
  using Levels = std::vector<Level>;  ///< Outermost first.

  /// A tile, or else C++ that means the same in a task's body.
  struct Argument {
    std::string cpp{};
    int collection = -1;  ///< Among the parameters.
    std::vector<Expr> indices{};
    bool is_written = false;
    std::string name{};  ///< Of the callee's parameter, if it has one.
    std::string type{};  ///< The same.
    Location location{};

    [[nodiscard]] bool is_tile() const { return collection >= 0; }
  };

  struct Declaration {
    std::string name;  ///< Empty for `using namespace`.
    std::string cpp;
  };

  struct Call {
    std::string name;
    std::string callee;  ///< As C++.
    Levels levels{};
    std::vector<Argument> arguments{};
    std::vector<Declaration> in_sight{};  ///< The function's own, but for loop variables.
    int place = 0;
    Location location{};
  };

  /// What must hold within `levels`, or else a value wraps around in `type`.
  struct Limit {
    Levels levels;
    Expr condition;
    std::string type;
    Location location;
  };

  struct Refusal {
    Location location;
    std::string reason;
  };

  std::string name;  ///< With its namespaces.
  std::vector<Parameter> parameters;
  std::vector<Expr> natural_sizes;  ///< Those that their type or meaning keeps from being negative.
  std::vector<Expr> unsigned_sizes;
  std::vector<Expr> boolean_sizes;
  std::vector<Call> calls;
  std::vector<Limit> limits;
  std::string prologue;
  /// If there are any, the rest is incomplete.
  std::vector<Refusal> refusals;
  /// Why there is no such function to read, or what Clang has against the file.
  std::string failure;
};

/// Whether `word` can name something anywhere in a .jdf file.
bool is_free_in_jdf(const std::string& word);

std::string encode(Nest nest);

/// Nothing if `text` was cut short.
std::optional<Nest> decode_nest(const std::string& text);

}  // namespace furl::compiler
