#include "clang/snippets.hpp"

#include <algorithm>

#include "analysis/cpp_type.hpp"
#include "analysis/tree.hpp"
#include "clang/cpp_tokens.hpp"

namespace furl::compiler {
namespace {

/// Walks as the Resolver does. A copy serves as an inner scope.
class Finder {
 public:
  Finder(Snippets& found, std::size_t visible_globals) : found_(&found) {
    sight_.visible_globals = visible_globals;
  }

  void formula(Expr& expr) const {
    if (is_cpp(expr)) found_->all.emplace_back(sight_).expr = &expr;
    if (!expr.members.empty()) {
      found_->integer_members.insert(expr.members.substr(expr.members.find_last_of(".>") + 1));
    }
    for (Expr& operand : expr.operands) formula(operand);
  }

  void task_class(TaskClass& task_class) {
    for (Definition& definition : task_class.definitions) {
      with(definition.indices).formula(definition.values);
      add(definition.name, Scope::local);
    }
    endpoint(task_class.affinity);
    for (Flow& flow : task_class.flows) {
      for (Dependency& dependency : flow.dependencies) {
        const Finder inner = with(dependency.indices);
        if (dependency.guard) inner.formula(*dependency.guard);
        for (Endpoint* const each : endpoints_of(dependency)) inner.endpoint(*each);
      }
    }
  }

 private:
  void add(const Name& name, Scope scope) {
    std::erase_if(sight_.variables, [&](const auto& outer) { return outer.name == name.text; });
    sight_.variables.push_back({name.text, scope});
  }

  [[nodiscard]] Finder with(BracketIndices& indices) const {
    Finder inner = *this;
    for (BracketIndex& index : indices) {
      inner.formula(index.values);
      inner.add(index.name, Scope::index);
    }
    return inner;
  }

  void endpoint(Endpoint& endpoint) const {
    const Finder inner = with(endpoint.indices);
    for (Expr& argument : endpoint.arguments) inner.formula(argument);
  }

  Snippets* found_;
  Snippet sight_;
};

/// Gives the names their JDF spelling and scope. False if one is out of sight.
bool resolve(Expr& expr, const Snippet& snippet, const Program& program) {
  expr.location = snippet.expr->location;
  if (expr.kind != Expr::Kind::name) {
    return std::ranges::all_of(expr.operands,
                               [&](Expr& operand) { return resolve(operand, snippet, program); });
  }
  const auto take = [&](const std::string& name, Scope scope) {
    if (cpp_name(name) != expr.text) return false;
    expr.text = name;
    expr.scope = scope;
    return true;
  };
  for (const Snippet::Variable& variable : snippet.variables) {
    if (expr.scope == Scope::local && take(variable.name, variable.scope)) return true;
  }
  for (std::size_t i = 0; i < snippet.visible_globals; ++i) {
    if (take(program.globals[i].name.text, Scope::global)) return true;
  }
  return false;
}

/// The snippet as one C++ expression, with a blank between its tokens.
std::string spelling(Words tokens, Expr::Kind kind) {
  const bool only_returns =
      std::ranges::count(tokens, ";") == 1 && tokens.front() == "return" && tokens.back() == ";";
  if (kind == Expr::Kind::code && only_returns) {
    tokens = {tokens.begin() + 1, tokens.end() - 1};
  } else if (kind == Expr::Kind::code) {
    tokens.insert(tokens.begin(), "[&]() -> furl::Index {");
    tokens.emplace_back("}()");
  }
  std::string text;
  for (const std::string_view token : tokens) text.append(text.empty() ? "" : " ").append(token);
  return text;
}

Expr opaque(const Snippet& snippet, bool may_be_constant) {
  const Words tokens = cpp_tokens(snippet.expr->text);
  // The reader has not seen what an #if leaves out.
  const bool names_variable = std::ranges::any_of(
      snippet.variables, [&](const auto& each) { return contains(tokens, cpp_name(each.name)); });
  Expr whole;
  whole.kind = Expr::Kind::string;
  whole.location = snippet.expr->location;
  whole.text = spelling(tokens, snippet.expr->kind);
  whole.scope = may_be_constant && !names_variable ? Scope::global : Scope::unresolved;
  return whole;
}

}  // namespace

Snippets find_snippets(Program& program) {
  Snippets found;
  for (std::size_t i = 0; i < program.globals.size(); ++i) {
    Global& global = program.globals[i];
    const CppType type = classify(global.type);
    if (global.initial && type.kind == CppType::Kind::integer && type.pointers == 0) {
      Finder(found, i).formula(*global.initial);
    }
  }
  const Finder outermost(found, program.globals.size());
  for (Assumption& assumption : program.assumptions) outermost.formula(assumption.condition);
  for (TaskClass& task_class : program.classes) Finder(outermost).task_class(task_class);
  return found;
}

std::string cpp_name(const std::string& name) { return is_cpp_keyword(name) ? name + "_" : name; }

void set_lifted(const Snippet& snippet, const Expr* found, const Program& program) {
  Expr lifted = found != nullptr ? *found : Expr();
  const bool is_whole = lifted.kind == Expr::Kind::string && lifted.text.empty();
  if (found == nullptr || is_whole || !resolve(lifted, snippet, program)) {
    lifted = opaque(snippet, is_whole && lifted.scope == Scope::global);
  }
  snippet.expr->lifted = std::make_shared<const Expr>(std::move(lifted));
}

}  // namespace furl::compiler
