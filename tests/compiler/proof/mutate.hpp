// Makes one slip in a guard, a bound or an index.
#pragma once

#include <random>
#include <string>
#include <vector>

#include "analysis/tree.hpp"

namespace furl::compiler::test {

inline void add_nodes(Expr& expr, std::vector<Expr*>& nodes) {
  nodes.push_back(&expr);
  for (Expr& operand : expr.operands) add_nodes(operand, nodes);
}

/// Every part of every formula that shapes the graph.
inline std::vector<Expr*> formula_nodes(Program& program) {
  std::vector<Expr*> nodes;
  for (TaskClass& task_class : program.classes) {
    for (Definition& definition : task_class.definitions) add_nodes(definition.values, nodes);
    for (Flow& flow : task_class.flows) {
      for (Dependency& dependency : flow.dependencies) {
        for (BracketIndex& index : dependency.indices) add_nodes(index.values, nodes);
        if (dependency.guard) add_nodes(*dependency.guard, nodes);
        for (Endpoint* endpoint : endpoints_of(dependency)) {
          for (Expr& argument : endpoint->arguments) add_nodes(argument, nodes);
        }
      }
    }
  }
  return nodes;
}

/// Changes a comparison, or adds or subtracts 1. Returns the part that it changed.
inline const Expr& mutate(Program& program, std::mt19937& random) {
  std::vector<Expr*> nodes = formula_nodes(program);
  const auto compares = [](const Expr* node) {
    return node->kind == Expr::Kind::binary && node->op >= Operator::less &&
           node->op <= Operator::not_equal;
  };
  std::erase_if(nodes,
                [&](const Expr* node) { return !node->operands.empty() && !compares(node); });
  Expr& node = *nodes[random() % nodes.size()];
  if (compares(&node)) {
    constexpr int comparisons = 6;
    const int first = static_cast<int>(Operator::less);
    const int shift = 1 + static_cast<int>(random() % (comparisons - 1));
    node.op =
        static_cast<Operator>(first + (static_cast<int>(node.op) - first + shift) % comparisons);
    return node;
  }
  Expr sum;
  sum.kind = Expr::Kind::binary;
  sum.location = node.location;
  sum.op = random() % 2 == 0 ? Operator::add : Operator::subtract;
  sum.operands = {node, {}};
  sum.operands[1].value = 1;
  return node = sum;
}

}  // namespace furl::compiler::test
