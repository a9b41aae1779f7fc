// A .jdf file as a tree. The parser fills in what is written; the fields marked "resolved" are
// filled in by analysis/check.hpp and are valid only once it has reported no error.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace furl::compiler {

/// A stretch of source text. Lines and columns count from 1, in bytes; the end is exclusive.
struct Location {
  int line = 0;
  int column = 0;
  int end_line = 0;
  int end_column = 0;
};

/// From the start of `first` to the end of `last`.
inline Location spanning(const Location& first, const Location& last) {
  return {first.line, first.column, last.end_line, last.end_column};
}

struct Name {
  std::string text;
  Location location;
};

/// C++ text that is passed through. `location` starts at its first character.
struct Code {
  std::string text;
  Location location;
};

/// `&` and `|` are logical in JDF, so they parse as `logical_and` and `logical_or`.
enum class Operator {
  multiply,
  divide,
  remainder,
  add,
  subtract,
  shift_left,
  shift_right,
  less,
  less_equal,
  greater,
  greater_equal,
  equal,
  not_equal,
  bit_xor,
  logical_and,
  logical_or,
};

enum class Scope { unresolved, global, local, index };

struct Expr {
  enum class Kind {
    integer,      ///< `value`, which may be negative: `-1` is one node
    name,         ///< `text`, then `members`
    string,       ///< `text`, without quotes or escapes; in a formula it is pasted as C++
    code,         ///< `text` is the body of a function that returns an integer
    negate,       ///< one operand
    logical_not,  ///< one operand
    binary,       ///< `op` on two operands
    choice,       ///< condition, then, else
    range,        ///< first, last, and perhaps a step
  };

  Kind kind = Kind::integer;
  Location location;
  std::int64_t value = 0;
  std::string text;
  std::string members;  ///< What follows the root of a name: ".mt", "->super.mt" or nothing.
  Operator op = Operator::add;
  std::vector<Expr> operands;
  Scope scope = Scope::unresolved;  ///< Resolved: what the root of a name in a formula refers to.
  int depth = 1;                    ///< Levels of operators and parentheses, as parsed.
  /// Resolved, of C++ that Clang has understood: a formula with the same value. What it cannot
  /// express is a `string` in it, whose `scope` is `global` if it reads no local and no index.
  std::shared_ptr<const Expr> lifted;
};

/// The parser refuses a deeper expression, so that every later pass may recurse.
inline constexpr int max_expression_depth = 256;

/// `name = value` in brackets or after %option. A bare `[name]` has the value 1.
struct Property {
  Name name;
  Expr value;
};
using Properties = std::vector<Property>;

/// The last property called `name`, or null.
inline const Property* find_property(const Properties& properties, std::string_view name) {
  const Property* found = nullptr;
  for (const Property& property : properties) {
    if (property.name.text == name) found = &property;
  }
  return found;
}

/// One entry of `[u = 0 .. 3, v = 0 .. u]`. `values` is a range or a single value.
struct BracketIndex {
  Name name;
  Expr values;
};
using BracketIndices = std::vector<BracketIndex>;

struct Global {
  Name name;
  Properties properties;
  std::optional<Expr> initial;  ///< From `= expr`; resolved: also from `default`.

  std::string type;      ///< Resolved: the C++ type.
  bool hidden = false;   ///< Resolved: not an argument of the graph's constructor.
  int dimensions = 0;    ///< Resolved: the number of indices if used as a collection, else 0.
  bool untyped = false;  ///< Resolved: a PaRSEC collection, whose flows are `void*`.
};

/// `name = [indices] values` in a task class.
struct Definition {
  Name name;
  BracketIndices indices;
  Expr values;
  int parameter = -1;  ///< Resolved: its place in the class's header, or -1 for a derived local.
};

/// The far end of a dependency, or an affinity.
struct Endpoint {
  enum class Kind { task, collection, new_data, null };

  Kind kind = Kind::null;
  Location location;
  BracketIndices indices;
  Name flow;  ///< Of a task.
  Name name;  ///< The task class or the collection.
  std::vector<Expr> arguments;

  int target = -1;       ///< Resolved: an index into Program::classes or Program::globals.
  int target_flow = -1;  ///< Resolved: an index into the target class's flows.
};

struct Dependency {
  bool is_input = false;
  Location location;  ///< Starts at the arrow.
  BracketIndices indices;
  std::optional<Expr> guard;
  Endpoint endpoint;
  std::optional<Endpoint> otherwise;
  Properties properties;
  bool is_inferred = false;  ///< An output made from an input, whose locations it has.
};

enum class Access { read, write, read_write, control };

struct Flow {
  Access access = Access::read_write;
  Name name;
  Properties properties;
  std::vector<Dependency> dependencies;

  std::string element_type;  ///< Resolved: a C++ type; "void" if untyped; empty for CTL.
  bool in_place = false;     ///< Resolved: a writer never gets a copy.
};

enum class BodyType { cpu, cuda, hip, level_zero, recursive };

struct Body {
  Location location;  ///< Of the word BODY.
  Properties properties;
  Code code;
  BodyType type = BodyType::cpu;  ///< Resolved.
  bool is_compiled = false;       ///< Resolved: true of at most one body of each type.
};

struct TaskClass {
  Name name;
  std::vector<Name> parameters;
  Properties properties;
  std::vector<Definition> definitions;
  std::optional<Expr> simulated_cost;
  Endpoint affinity;
  std::vector<Flow> flows;
  std::optional<Expr> priority;
  std::vector<Body> bodies;
  std::optional<Expr> affine_time;  ///< Derived for all classes or none: see proof/schedule.hpp.
};

/// `%assume condition`. `text` is the condition as written.
struct Assumption {
  Expr condition;
  std::string text;
};

/// When a graph ends. All but the first run until no rank has anything left to do.
enum class Ending {
  counted,    ///< All the tasks that the formulas define have run.
  dynamic,    ///< Nothing more is asked.
  adjusted,   ///< Their count, as bodies have changed it, must be used up.
  set,        ///< The same, unless a body has set it to 0.
  triggered,  ///< A body must have set that count to 0, for all ranks.
};

struct Program {
  std::optional<Code> prologue;
  std::optional<Code> epilogue;
  Properties options;
  std::vector<Assumption> assumptions;
  std::vector<Global> globals;  ///< Resolved: undeclared collections are added at the front.
  std::vector<TaskClass> classes;

  /// Resolved: the file is for PaRSEC's interface, so its code is C and a C program calls it.
  bool is_c = false;
  Ending ending = Ending::counted;  ///< Resolved.

  /// Resolved from `%option name` or the file's name: the graph's C++ type, perhaps qualified.
  std::string graph_name;
  /// Resolved from `%option template`: "furl::Scalar T" and {"T"}. Empty if not a template.
  std::string template_head;
  std::vector<std::string> template_parameters;
  /// Resolved: the template arguments to instantiate, one list per entry.
  std::vector<std::string> instantiations;
};

}  // namespace furl::compiler
