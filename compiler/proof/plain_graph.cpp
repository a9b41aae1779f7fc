#include "proof/plain_graph.hpp"

#include <algorithm>
#include <array>

#include "analysis/cpp_type.hpp"
#include "analysis/expression.hpp"
#include "analysis/jdf_text.hpp"
#include "analysis/tree.hpp"
#include "proof/roles.hpp"

namespace furl::compiler {
namespace {

using Role = Size::Role;
using InSight = std::vector<std::string>;

bool is_constant(const Expr& expr) {
  return expr.kind != Expr::Kind::name && !is_cpp(expr) &&
         std::ranges::all_of(expr.operands, is_constant);
}

class Simplifier {
 public:
  explicit Simplifier(PlainGraph& graph) : graph_(graph) {}

  void simplify(Expr& expr, const InSight& names) {
    if (expr.lifted) expr = located(*expr.lifted, expr.location);
    if (is_cpp(expr) && (expr.scope == Scope::global || names.empty())) {
      expr = size_called(formula_text(expr), expr.location);
      graph_.sizes[expr.value].role = Role::computed;
    } else if (is_size(expr)) {
      expr = size_called(expr.text + expr.members, expr.location);
    } else if (expr.kind == Expr::Kind::name) {
      expr.value = std::find(names.rbegin(), names.rend(), expr.text).base() - names.begin() - 1;
    }
    for (Expr& operand : expr.operands) simplify(operand, names);
  }

  void simplify(TaskClass& task_class) {
    InSight names;
    for (Definition& definition : task_class.definitions) {
      simplify(definition.values, with(definition.indices, names));
      names.push_back(definition.name.text);
    }
    simplify(task_class.affinity, names);
    for (Flow& flow : task_class.flows) {
      for (Dependency& dependency : flow.dependencies) {
        const InSight inner = with(dependency.indices, names);
        if (dependency.guard) simplify(*dependency.guard, inner);
        for (Endpoint* endpoint : endpoints_of(dependency)) simplify(*endpoint, inner);
      }
    }
  }

  // A constant default says nothing: it is often a placeholder that the caller overwrites.
  void read_declaration(std::size_t index) {
    const int place = index_of(graph_.program.globals, graph_.sizes[index].name);
    if (place < 0) return;
    const Global& global = graph_.program.globals[place];

    if (!global.initial) return;
    Expr initial = global.initial->lifted ? *global.initial->lifted : *global.initial;
    const bool stands = (global.hidden || graph_.program.is_c) && !is_constant(initial);
    const bool is_opaque = is_cpp(initial) && !is_identifier(initial.text);
    if (stands) graph_.sizes[index].role = is_opaque ? Role::computed : Role::derived;
    if (is_opaque) return;
    simplify(initial, {});
    (stands ? graph_.sizes[index].formula : graph_.sizes[index].initial) = initial;
  }

 private:
  static Expr located(Expr expr, const Location& location) {
    expr.location = location;
    for (Expr& operand : expr.operands) operand = located(operand, location);
    return expr;
  }

  Expr size_called(const std::string& name, const Location& location) {
    const auto found = std::ranges::find(graph_.sizes, name, &Size::name);
    const auto index = static_cast<int>(found - graph_.sizes.begin());
    if (found == graph_.sizes.end()) graph_.sizes.push_back({name});
    return located(graph_.size(index), location);
  }

  InSight with(BracketIndices& indices, InSight names) {
    for (BracketIndex& index : indices) {
      simplify(index.values, names);
      names.push_back(index.name.text);
    }
    return names;
  }

  void simplify(Endpoint& endpoint, const InSight& names) {
    const InSight inner = with(endpoint.indices, names);
    for (Expr& argument : endpoint.arguments) simplify(argument, inner);
  }

  PlainGraph& graph_;
};

/// No size of a collection is negative, and equal lengths in equal tiles make equally many tiles.
void add_laws_of_tiling(PlainGraph& graph) {
  std::vector<std::array<Expr, 3>> dimensions;
  for (const Global& global : graph.program.globals) {
    if (classify(global.type).kind != CppType::Kind::furl_collection) continue;
    for (const char* const side : {".m", ".n"}) {
      std::vector<Expr> found;
      for (const char* const suffix : {"", "b", "t"}) {
        const int index = graph.find_size(global.name.text + side + suffix);
        if (index < 0) continue;
        found.push_back(graph.size(index));
        graph.facts.push_back(binary(found.back(), Operator::greater_equal, number(0)));
      }
      if (found.size() == 3) dimensions.push_back({found[0], found[1], found[2]});
    }
  }
  for (std::size_t a = 0; a < dimensions.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const auto compare = [&](int part, Operator op) {
        return binary(dimensions[a][part], op, dimensions[b][part]);
      };
      const Expr differ = binary(compare(0, Operator::not_equal), Operator::logical_or,
                                 compare(1, Operator::not_equal));
      graph.facts.push_back(binary(differ, Operator::logical_or, compare(2, Operator::equal)));
    }
  }
}

void add_facts(PlainGraph& graph) {
  for (const Assumption& assumption : graph.program.assumptions) {
    std::ranges::move(split(assumption.condition, Operator::logical_and),
                      std::back_inserter(graph.facts));
  }
  for (int i = 0; i < std::ssize(graph.sizes); ++i) {
    const int global = index_of(graph.program.globals, graph.sizes[i].name);
    if (global < 0 || graph.program.globals[global].type != "bool") continue;
    graph.facts.push_back(binary(graph.size(i), Operator::greater_equal, number(0)));
    graph.facts.push_back(binary(graph.size(i), Operator::less_equal, number(1)));
  }
  add_laws_of_tiling(graph);
}

bool overlap(const SizeSet& a, const SizeSet& b) {
  return std::ranges::any_of(a, [&](int size) { return b.contains(size); });
}

std::string with_dots(std::string name) {
  for (std::size_t at = 0; (at = name.find("->")) != std::string::npos;) name.replace(at, 2, ".");
  return name;
}

}  // namespace

Expr PlainGraph::size(int index) const {
  Expr name = name_in(Scope::global, sizes[index].name);
  name.value = index;
  return name;
}

int PlainGraph::find_size(const std::string& name) const {
  for (int i = 0; i < std::ssize(sizes); ++i) {
    if (with_dots(sizes[i].name) == with_dots(name)) return i;
  }
  return -1;
}

SizeSet PlainGraph::related(SizeSet some) const {
  for (std::size_t before = 0; before != some.size();) {
    before = some.size();
    for (const Expr& fact : facts) {
      SizeSet mentioned = sizes_in(*this, fact);
      if (overlap(mentioned, some)) some.merge(mentioned);
    }
  }
  return some;
}

std::vector<Expr> PlainGraph::facts_about(const SizeSet& some) const {
  const SizeSet all = related(some);
  std::vector<Expr> found;
  for (const Expr& fact : facts) {
    if (overlap(sizes_in(*this, fact), all)) found.push_back(fact);
  }
  for (const int i : all) {
    if (sizes[i].formula) found.push_back(binary(size(i), Operator::equal, *sizes[i].formula));
  }
  return found;
}

SizeSet sizes_in(const PlainGraph& graph, const Expr& condition) {
  Reads reads;
  reads.add(graph, nullptr, condition);
  return reads.sizes;
}

PlainGraph make_plain(const Program& program) {
  PlainGraph graph{program, {}, {}};
  Simplifier simplifier(graph);
  for (TaskClass& task_class : graph.program.classes) simplifier.simplify(task_class);
  for (Assumption& assumption : graph.program.assumptions) {
    simplifier.simplify(assumption.condition, {});
  }
  for (std::size_t i = 0; i < graph.sizes.size(); ++i) simplifier.read_declaration(i);
  add_facts(graph);
  assign_roles(graph);
  return graph;
}

void Reads::add(const PlainGraph& graph, const TaskClass* task_class, const Expr& expr) {
  if (is_cpp(expr) && !opaque) opaque = expr.location;
  if (is_size(expr)) {
    const Size& size = graph.sizes[expr.value];
    const bool is_new = sizes.insert(static_cast<int>(expr.value)).second;
    if (is_new && size.formula) add(graph, nullptr, *size.formula);
  } else if (expr.kind == Expr::Kind::name && expr.scope == Scope::local) {
    const Definition& definition = task_class->definitions[expr.value];
    if (definition.parameter < 0 && seen_.insert(&definition).second) {
      add(graph, *task_class, definition.indices);
      add(graph, task_class, definition.values);
    }
  }
  for (const Expr& operand : expr.operands) add(graph, task_class, operand);
}

void Reads::add(const PlainGraph& graph, const TaskClass& task_class,
                const BracketIndices& indices) {
  for (const BracketIndex& index : indices) add(graph, &task_class, index.values);
}

}  // namespace furl::compiler
